"""Connections to Redis that give up promptly. redis-py's defaults retry, and wait a minute on a frozen server."""

import redis.asyncio
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

# RESP2 gives the same reply shapes from every version of Redis and Valkey.
_PROTOCOL = 2


def connect(url: str, timeout: float = 10) -> Redis:
    return Redis.from_url(
        url,
        protocol=_PROTOCOL,
        socket_timeout=timeout,
        socket_connect_timeout=timeout,
        retry=Retry(NoBackoff(), 0),
    )


def connect_async(url: str) -> redis.asyncio.Redis:
    """It has no timeouts of its own: the caller sets one deadline for all the waiting."""
    retry = redis.asyncio.retry.Retry(NoBackoff(), 0)
    return redis.asyncio.Redis.from_url(url, protocol=_PROTOCOL, socket_timeout=None, retry=retry)
