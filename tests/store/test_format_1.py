"""What a release stored must open in every later one. Never make store-format-1.json anew: add another."""

import json
from base64 import b64decode

import pytest

from tests.harness import RedisServer
from tests.reference import DATA
from tests.sites import Machine, WorkerMachine

SAVED = json.loads((DATA / "store-format-1.json").read_text())


@pytest.mark.slow
def test_a_redis_in_format_1_opens_whole(tmp_path):
    with RedisServer(tmp_path) as redis:
        for key, fields in SAVED["hashes"].items():
            redis.client.hset(key, mapping={field: b64decode(value) for field, value in fields.items()})
        for key, scores in SAVED["sorted sets"].items():
            redis.client.zadd(key, scores)
        for name, members in SAVED["sets"].items():
            redis.client.sadd(name, *members)
        for name, members in SAVED["lists"].items():
            redis.client.rpush(name, *members)

        with Machine(tmp_path, REDIS_URL=redis.url) as service:
            for path, saved in SAVED["answers"].items():
                answer = service.http.get(path + "?verdict=any" * path.endswith("/seeds"))  # That was the default then.
                assert answer.headers["dealproof-source"] == "redis" and answer.json().items() >= saved.items(), path
            assert service.results(SAVED["finished"]) == SAVED["rows"]
            assert service.run("audit").returncode == 0
            with WorkerMachine(tmp_path / "workers", REDIS_URL=redis.url, DAYS_AHEAD=0) as workers:
                assert [json.loads(row)["par"] for row in service.results(SAVED["queued"]).splitlines()] == [1540, 1870]
                assert '"level": "error"' not in workers.log()
