import pytest

from tests.harness import RedisServer


@pytest.fixture(scope="package")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("store")) as server:
        yield server


@pytest.fixture
def redis(redis_server):
    redis_server.client.flushall()
    return redis_server.client
