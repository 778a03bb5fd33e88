"""Connections to Redis that give up promptly. redis-py's defaults retry, and wait a minute on a frozen server."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from redis import Redis
from redis.backoff import NoBackoff
from redis.commands.core import Script
from redis.retry import Retry
from redis.typing import EncodableT

from dealproof.errors import BadInput

# RESP2 gives the same reply shapes from every version of Redis and Valkey.
_PROTOCOL = 2


def connect(url: str, timeout: float = 10) -> Redis:
    try:
        client = Redis.from_url(
            url,
            protocol=_PROTOCOL,
            socket_timeout=timeout,
            socket_connect_timeout=timeout,
            retry=Retry(NoBackoff(), 0),
        )
        client.connection_pool.connection_class(**client.connection_pool.connection_kwargs)  # It does not connect.
    except (ValueError, TypeError):
        raise BadInput("DEALPROOF_REDIS_URL has an option that the Redis client does not take") from None
    return client


@cache
def _registered(source: str) -> Script:
    # This client never connects: it lends its encoder, and each call names the client to use.
    return Redis().register_script(source)


def run_script(client: Redis, source: str, keys: Sequence[str], args: Sequence[EncodableT]) -> Any:
    """Runs Lua atomically, by its hash, sending the source only if Redis lacks it. `client` may be a pipeline."""
    return _registered(source)(keys, args, client)
