"""What dealproof needs of a Redis server, and whether one provides it. Nothing here changes what is stored."""

from typing import NamedTuple

from redis import Redis, ResponseError

from service.errors import CannotRun

OLDEST_VERSION = "6.2"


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
        return Server(0, 0, "")
    version = str(info.get("redis_version", OLDEST_VERSION))
    if (mode := info.get("redis_mode") or info.get("server_mode")) in ("sentinel", "cluster"):
        raise UnsupportedRedis(f"in {mode} mode, which is not supported")
    if _numbers(version) < _numbers(OLDEST_VERSION):
        raise UnsupportedRedis(f"version {version}, older than {OLDEST_VERSION}")
    used = info.get("used_memory", 0) - info.get("mem_not_counted_for_evict", 0)
    return Server(used, info.get("maxmemory", 0), info.get("maxmemory_policy", ""))


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def try_write(client: Redis) -> None:
    """Raises the error that a write would get: for a missing permission, a replica, or a lack of memory or disk.

    Redis makes those checks first. It then stores nothing, because the key does not exist.
    """
    client.set("dealproof:trial", "", xx=True)
