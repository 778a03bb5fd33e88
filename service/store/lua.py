"""Lua scripts, which Redis runs atomically."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from redis import Redis
from redis.commands.core import Script
from redis.typing import EncodableT


@cache
def _registered(source: str) -> Script:
    # This client never connects: it lends its encoder, and each call names the client to use.
    return Redis().register_script(source)


def run(client: Redis, source: str, keys: Sequence[str], args: Sequence[EncodableT]) -> Any:
    """By its hash, sending the source only to a Redis that lacks it. `client` may be a pipeline."""
    return _registered(source)(keys, args, client)
