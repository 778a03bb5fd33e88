import asyncio
import signal
import socket
import threading
from contextlib import asynccontextmanager

import pytest

from service.api import redis_link
from service.api.redis_link import RedisLink, RedisUnavailable
from service.store.connection import run_script
from service.store.keys import HashField
from tests.harness import RedisServer
from tests.rented_redis import PASSWORD, Relay, TlsRedis, port_of, user_url, with_options

FIELD, MISSING = HashField("dealproof:some-deals", "1"), HashField("dealproof:some-deals", "2")


@pytest.fixture
def redis(tmp_path):
    with RedisServer(tmp_path) as server:
        server.client.hset(*FIELD, b"record")
        yield server


@asynccontextmanager
async def started(url):
    link = RedisLink(url)
    try:
        yield link
    finally:
        link.close()


async def wait_until_read(link):
    async with asyncio.timeout(60):
        while await link.read([FIELD]) != [b"record"]:
            await asyncio.sleep(0.05)


def test_after_a_timeout_no_request_waits_on_a_frozen_redis_for_a_while(redis, monkeypatch):
    monkeypatch.setattr(redis_link, "REST_SECONDS", 3)

    async def scenario(relay):
        async with started(relay.url) as link:
            await wait_until_read(link)
            redis.process.send_signal(signal.SIGSTOP)
            relay.sent.clear()
            for _ in range(30):
                assert await link.read([FIELD, MISSING]) == [None, None]
            assert b"".join(relay.sent).count(FIELD.key.encode()) == 2  # The two fields of the first read.
            with pytest.raises(RedisUnavailable) as refusal:
                await link.call(lambda client: client.ping())
            assert (refusal.value.status, refusal.value.detail) == (503, "Redis is not answering")
            redis.process.send_signal(signal.SIGCONT)
            await wait_until_read(link)

    with Relay(port_of(redis)) as relay:
        asyncio.run(scenario(relay))


def test_reads_that_arrive_together_each_get_their_own_records(redis):
    async def scenario():
        async with started(redis.url) as link:
            redis.client.script_flush()
            reads = [[FIELD], [MISSING, FIELD], [MISSING]] * 20
            assert await asyncio.gather(*map(link.read, reads)) == [[b"record"], [None, b"record"], [None]] * 20

    asyncio.run(scenario())


def test_a_request_does_not_wait_for_a_slow_resolver_and_its_work_is_never_done(redis, monkeypatch):
    resolved, resolve = threading.Event(), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args: resolved.wait(60) and resolve(*args))

    async def scenario():
        async with started(redis.url) as link:
            with pytest.raises(RedisUnavailable):
                await link.call(lambda client: client.delete(FIELD.key))
            assert await link.read([FIELD]) == [None]
            resolved.set()
            await wait_until_read(link)

    asyncio.run(scenario())


@pytest.mark.slow
def test_a_distant_redis_behind_tls_1_2_connects_and_answers_a_call_of_many_round_trips(tmp_path, monkeypatch):
    """One round trip fits in the timeout, and the handshake's two do not. Both are long, for a busy machine's sake."""
    monkeypatch.setattr(redis_link, "TIMEOUT_SECONDS", 0.9)

    def many_round_trips(client):
        return [run_script(client, f"return {number}", [], []) for number in range(2)]

    async def scenario(url):
        async with started(url) as link:
            assert await link.read([FIELD]) == [None]
            await wait_until_read(link)
            assert await link.call(many_round_trips) == [0, 1]

    with with_options(TlsRedis(tmp_path), "--tls-protocols", "TLSv1.2") as redis, Relay(redis.tls_port, 0.5) as relay:
        redis.client.hset(*FIELD, b"record")
        asyncio.run(scenario(redis.tls_url(relay.port)))


def test_the_manuals_recipe_trusts_a_private_authority_and_without_it_the_certificate_is_named(tmp_path):
    async def scenario(url):
        async with started(redis.tls_url(redis.tls_port)) as link:
            assert await link.call(lambda client: client.ping())
        async with started(url) as link:
            with pytest.raises(RedisUnavailable) as refusal:
                await link.call(lambda client: client.ping())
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
