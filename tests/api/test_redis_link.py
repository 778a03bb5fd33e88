import asyncio
import signal
from contextlib import asynccontextmanager

import pytest

from service.api import redis_reader
from service.api.redis_link import RedisLink, RedisUnavailable
from service.store import lua
from service.store.keys import HashField
from tests.harness import RedisServer
from tests.rented_redis import PASSWORD, Relay, TlsRedis, port_of, user_url

FIELD, MISSING = HashField("dealproof:some-deals", "1"), HashField("dealproof:some-deals", "2")


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        server.client.hset(*FIELD, b"record")
        yield server


@pytest.fixture
def patient(monkeypatch):
    """A longer deadline for reads, so that a busy machine does not miss it."""
    monkeypatch.setattr(redis_reader, "READ_SECONDS", 0.7)
    return redis_reader.READ_SECONDS


@asynccontextmanager
async def started(url):
    link = RedisLink(url)
    await link.start()
    try:
        yield link
    finally:
        await link.close()


async def wait_until_read(link):
    async with asyncio.timeout(60):
        while await link.read([FIELD]) != [b"record"]:
            await asyncio.sleep(0.05)


def test_once_a_read_has_failed_no_other_is_sent_to_a_frozen_redis_until_it_answers(redis):
    async def scenario(relay):
        async with started(relay.url) as link:
            await wait_until_read(link)
            redis.process.send_signal(signal.SIGSTOP)
            relay.sent.clear()
            for _ in range(30):
                assert await link.read([FIELD, MISSING]) == [None, None]
                await asyncio.sleep(0.03)
            assert b"".join(relay.sent).count(FIELD.key.encode()) == 2  # The two fields of the first read.
            with pytest.raises(RedisUnavailable) as refusal:
                await link.call(lambda client: client.ping())
            assert (refusal.value.status, refusal.value.detail) == (503, "Redis is not answering")
            redis.process.send_signal(signal.SIGCONT)
            await wait_until_read(link)

    with Relay(port_of(redis)) as relay:
        asyncio.run(scenario(relay))


def test_a_read_is_one_round_trip_on_an_open_connection_even_when_redis_has_lost_its_scripts(redis, patient):
    async def scenario(relay):
        async with started(relay.url) as link:
            await wait_until_read(link)
            redis.client.script_flush()
            relay.sent.clear()
            for _ in range(10):
                assert await asyncio.gather(link.read([FIELD]), link.read([MISSING])) == [[b"record"], [None]]
            assert len([piece for piece in relay.sent if b"dealproof:identity" not in piece]) == 10

    with Relay(port_of(redis)) as relay:
        asyncio.run(scenario(relay))


@pytest.mark.slow
def test_a_distant_redis_behind_tls_answers_the_first_read_a_stream_of_reads_and_a_long_call(tmp_path, patient):
    """The latency is to the deadline as 70 ms is to 0.2 s: one round trip fits, and three do not."""

    async def read_after(link, seconds):
        await asyncio.sleep(seconds)
        return await link.read([FIELD])

    def many_round_trips(client):
        return [lua.run(client, f"return {number}", [], []) for number in range(2)]

    async def scenario(url):
        async with started(url) as link:
            assert await link.read([FIELD, MISSING]) == [b"record", None]
            assert await asyncio.gather(*(read_after(link, n / 100) for n in range(100))) == [[b"record"]] * 100
            assert await link.call(many_round_trips) == [0, 1]

    with TlsRedis(tmp_path) as redis, Relay(redis.tls_port, latency=0.35 * patient) as relay:
        redis.client.hset(*FIELD, b"record")
        asyncio.run(scenario(redis.tls_url(relay.port)))


def test_a_certificate_that_is_not_trusted_is_named(tmp_path):
    async def scenario(url):
        async with started(url) as link:
            with pytest.raises(RedisUnavailable) as refusal:
                await link.call(lambda client: client.ping(), 30)
            assert "TLS certificate" in refusal.value.detail

    with TlsRedis(tmp_path) as redis:
        asyncio.run(scenario(f"rediss://:{PASSWORD}@127.0.0.1:{redis.tls_port}"))


def test_a_read_that_redis_forbids_finds_nothing_rather_than_a_damaged_record(redis):
    async def scenario():
        async with started(user_url(redis, "~* +@all")) as link:
            await wait_until_read(link)
            user_url(redis, "~* +@all -hget")
            assert await link.read([FIELD]) == [None]

    asyncio.run(scenario())
