"""Connections to Redis that give up promptly. redis-py's defaults retry, and wait a minute on a frozen server."""

from collections.abc import Sequence
from typing import Any

from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from redis.typing import EncodableT

from dealproof.errors import BadInput

# RESP2 gives the same reply shapes from every version of Redis and Valkey.
_PROTOCOL = 2
CONNECT_SECONDS = 10


def connect(url: str, timeout: float = 10) -> Redis:
    """`timeout` is for each round trip. Opening the socket takes several, so it has CONNECT_SECONDS."""

    def once_open(connection: Any) -> None:
        connection.update_current_socket_timeout(timeout)
        connection.on_connect()
        connection.update_parser_timeout(timeout)  # `on_connect` gave the parser the longer one again.

    try:
        client = Redis.from_url(
            url,
            protocol=_PROTOCOL,
            socket_connect_timeout=CONNECT_SECONDS,
            socket_timeout=CONNECT_SECONDS,  # redis-py holds the whole TLS handshake to this one.
            redis_connect_func=once_open,
            retry=Retry(NoBackoff(), 0),
        )
        client.connection_pool.connection_class(**client.connection_pool.connection_kwargs)  # It does not connect.
    except (ValueError, TypeError):
        raise BadInput("DEALPROOF_REDIS_URL has an option that the Redis client does not take") from None
    return client


def run_script(client: Redis, source: str, keys: Sequence[str], args: Sequence[EncodableT]) -> Any:
    """Runs Lua atomically, by its hash, sending the source only if Redis lacks it. `client` may be a pipeline."""
    return client.register_script(source)(keys, args)
