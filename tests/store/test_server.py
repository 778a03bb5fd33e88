import pytest
from redis import RedisError
from rq import Worker

from dealproof.calendar.model import Calendar
from service.settings import Settings
from service.store import queues, server
from service.store.connection import connect, run_script
from service.store.overview import survey
from tests.harness import RedisServer
from tests.reference import SECRET
from tests.rented_redis import PASSWORD, Relay, port_of, user_url, with_options

SETTINGS = Settings(daily_secret=SECRET)
WRITES = {
    "a command": lambda client: client.hset("dealproof:x", "a", "b"),
    "a script": lambda client: run_script(client, "redis.call('HSET', KEYS[1], 'a', 'b')", ["dealproof:x"], []),
    "a transaction": lambda client: client.pipeline().hset("dealproof:x", "a", "b").execute(),
    "the trial": server.try_write,
}


def faults_of_writes(url):
    """The names given to the errors of each way of writing. No explanation may show the password."""
    named = set()
    for way, write in WRITES.items():
        with connect(url) as client, pytest.raises(RedisError) as refusal:
            write(client)
        assert PASSWORD not in server.explain(refusal.value), way
        named.add(server.name_fault(refusal.value).partition(" (")[0])
    return named


def register_workers(client, count):
    for _ in range(count):
        Worker([queues.queue(client, queues.WORK)], connection=client).register_birth()


def test_the_survey_makes_as_many_round_trips_with_64_workers_as_with_one(redis, redis_server):
    def workers_and_round_trips():
        survey(client, SETTINGS, Calendar())
        relay.sent.clear()
        return len(survey(client, SETTINGS, Calendar()).workers), len(relay.sent)

    with Relay(port_of(redis_server)) as relay, connect(relay.url) as client:
        register_workers(redis, 1)
        _, round_trips = workers_and_round_trips()
        register_workers(redis, 63)
        redis.sadd(f"rq:workers:{queues.WORK}", "rq:worker:expired")
        # Long commands may be sent in several pieces, but not one for each worker.
        workers, round_trips_with_many = workers_and_round_trips()
        assert workers == 64 and round_trips_with_many <= round_trips + 2 < 20


def test_the_survey_writes_nothing_and_needs_no_info(redis, redis_server):
    with connect(user_url(redis_server, "~* +@all -@dangerous")) as client:
        store = survey(client, SETTINGS, Calendar())
    assert (store.fault, store.server) == (None, (0, 0, None))
    assert redis.keys() == []


def test_each_fault_has_one_name_however_the_write_is_made(tmp_path):
    with RedisServer(tmp_path) as redis:
        assert faults_of_writes(user_url(redis, "~* +@all -@write")) == {server.NO_PERMISSION}
        assert faults_of_writes(user_url(redis, "~other:* +@all")) == {server.NO_PERMISSION}
        assert faults_of_writes(user_url(redis, "~* +@all").replace("tenant", "nobody")) == {server.WRONG_PASSWORD}
        assert faults_of_writes(redis.url.replace("//", f"//:{PASSWORD}@")) == {server.WRONG_PASSWORD}
        redis.client.config_set("maxmemory", 1)
        assert faults_of_writes(redis.url) == {server.OUT_OF_MEMORY}
        redis.client.config_set("maxmemory", 0)
        with RedisServer(tmp_path / "primary") as primary:
            redis.client.replicaof("127.0.0.1", port_of(primary))
            assert faults_of_writes(redis.url) == {server.READ_ONLY}
        redis.client.config_set("requirepass", PASSWORD)
        assert faults_of_writes(redis.url) == {server.WRONG_PASSWORD}
    assert faults_of_writes(redis.url) == {server.NOT_ANSWERING}


def test_a_server_that_quotes_the_password_back_does_not_get_it_into_the_log(tmp_path):
    with with_options(RedisServer(tmp_path), "--rename-command", "AUTH", "") as redis:
        assert faults_of_writes(redis.url.replace("//", f"//:{PASSWORD}@")) == {server.WRONG_PASSWORD}


def test_a_redis_older_than_the_oldest_supported_is_refused_by_its_version(redis, monkeypatch):
    monkeypatch.setattr(server, "OLDEST_VERSION", "99.0")
    with pytest.raises(server.UnsupportedRedis, match=r"Redis is version \d.* Redis 99.0 or later"):
        server.describe(redis)
