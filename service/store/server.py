"""What dealproof needs of a Redis server, and whether one provides it. Nothing here changes what is stored."""

from typing import Any, NamedTuple

from redis import Redis, ResponseError

from service.errors import CannotRun
from service.store.faults import OLDEST_VERSION

# Every command that dealproof or RQ needs, with arguments that Redis accepts. `key` stands for a key of ours.
_OPENING = "WATCH key, UNWATCH, MULTI, EXEC, MULTI"
_QUEUED = """
    EVAL 0 0, EVALSHA 0 0, SCRIPT EXISTS 0, SCRIPT LOAD 0, PING, TIME,
    DEL key, EXISTS key rq:trial, EXPIRE key 1, PERSIST key, SCAN 0, SET key 0, TTL key, TYPE key, UNLINK key,
    HDEL key 0, HEXISTS key 0, HGET key 0, HGETALL key, HINCRBY key 0 1, HINCRBYFLOAT key 0 1, HLEN key, HMGET key 0,
    HSET key 0 0, HSETNX key 0 0,
    BLPOP key 1, LLEN key, LRANGE key 0 0, LREM key 0 0, RPUSH key 0,
    SADD key 0, SCARD key, SMEMBERS key, SREM key 0, XADD key * 0 0,
    ZADD key 0 0, ZCARD key, ZRANGE key 0 0, ZRANGEBYSCORE key 0 0, ZREM key 0, ZREMRANGEBYSCORE key 0 0,
    ZREVRANGE key 0 0, ZSCORE key 0,
    DISCARD
"""
TRIAL = [
    [command.replace("key", "dealproof:trial").split() for command in commands.split(",")]
    for commands in (_OPENING, _QUEUED)
]
_TOO_OLD = f"older than {OLDEST_VERSION}"


class UnsupportedRedis(CannotRun):
    """No waiting will help. `fault` completes "Redis is …"."""

    def __init__(self, fault: str) -> None:
        super().__init__(
            f"Redis is {fault}: dealproof needs one plain server, Redis {OLDEST_VERSION} or later or Valkey"
        )
        self.fault = fault


class Server(NamedTuple):
    """What INFO tells. For a user that may not run INFO, the figures are 0 and the policy is empty."""

    used_memory: int
    memory_limit: int
    eviction_policy: str

    def warning(self) -> str | None:
        if self.eviction_policy in ("", "noeviction"):
            return None
        return (
            f"Redis's maxmemory-policy is {self.eviction_policy}, so at its limit it drops batches and deals "
            "without a word: set noeviction"
        )


def describe(client: Redis) -> Server:
    """Raises UnsupportedRedis for a server that is too old, a Sentinel or part of a cluster."""
    try:
        info = client.info()
    except ResponseError:
        if _is_unknown(client, "LMOVE"):  # It came with Redis 6.2.
            raise UnsupportedRedis(f"{_TOO_OLD}, or a Sentinel") from None
        return Server(0, 0, "")
    version = str(info.get("redis_version", OLDEST_VERSION))
    if (mode := info.get("redis_mode") or info.get("server_mode")) in ("sentinel", "cluster"):
        raise UnsupportedRedis(f"in {mode} mode, which is not supported")
    if _numbers(version) < _numbers(OLDEST_VERSION):
        raise UnsupportedRedis(f"version {version}, {_TOO_OLD}")
    used = info.get("used_memory", 0) - info.get("mem_not_counted_for_evict", 0)
    return Server(used, info.get("maxmemory", 0), info.get("maxmemory_policy", ""))


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def _is_unknown(client: Redis, command: str) -> bool:
    """The command is sent without its arguments, so a server that knows it refuses it for that."""
    try:
        client.execute_command(command)  # type: ignore[no-untyped-call]
    except ResponseError as error:
        return "unknown command" in str(error)
    return False


def try_commands(client: Redis) -> None:
    """Raises the error that a needed command would get: for a missing permission, a replica or a lack of memory.

    Redis makes those checks as it queues a transaction's commands. The transaction is then discarded.
    """
    connection: Any = client.connection_pool.get_connection()  # redis-py does not annotate its connections.
    try:
        # The second part is sent only once MULTI has been accepted, or its commands would run.
        for commands in TRIAL:
            connection.send_packed_command(connection.pack_commands(commands))
            for _ in commands:
                connection.read_response()
    except BaseException:
        connection.disconnect()  # It has unread replies.
        raise
    finally:
        client.connection_pool.release(connection)
