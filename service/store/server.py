"""Whether a Redis server is fit for use, and if not, why, in words that may be shown to anyone.

Redis's own messages can quote the user's name, a key, or the arguments of a command, which for AUTH are the password.
"""

import re
from typing import NamedTuple

from redis import Redis, RedisError, ResponseError
from redis.exceptions import AuthenticationError, AuthenticationWrongNumberOfArgsError

from dealproof.errors import CannotRun

OLDEST_VERSION = "6.2"
_EVICTS = "Redis's maxmemory-policy is {}, so at its limit it drops batches and deals without a word: set noeviction"


class UnsupportedRedis(CannotRun):
    """No waiting will help. `fault` completes "Redis is …"."""

    def __init__(self, fault: str) -> None:
        super().__init__(
            f"Redis is {fault}: dealproof needs one plain server, Redis {OLDEST_VERSION} or later or Valkey"
        )
        self.fault = fault


class Server(NamedTuple):
    """What INFO tells. For a user that may not run INFO, the figures are 0 and there is no warning."""

    used_memory: int
    memory_limit: int
    warning: str | None


def describe(client: Redis) -> Server:
    """Raises UnsupportedRedis for a server that is too old, a Sentinel or part of a cluster."""
    try:
        info = client.info()
    except ResponseError:
        return Server(0, 0, None)
    version = str(info.get("redis_version", OLDEST_VERSION))
    if (mode := info.get("redis_mode") or info.get("server_mode")) in ("sentinel", "cluster"):
        raise UnsupportedRedis(f"in {mode} mode, which is not supported")
    if _numbers(version) < _numbers(OLDEST_VERSION):
        raise UnsupportedRedis(f"version {version}, older than {OLDEST_VERSION}")
    used = info.get("used_memory", 0) - info.get("mem_not_counted_for_evict", 0)
    policy = info.get("maxmemory_policy") or "noeviction"
    return Server(used, info.get("maxmemory", 0), None if policy == "noeviction" else _EVICTS.format(policy))


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]


def try_write(client: Redis) -> None:
    """Raises the error that a write would get: for a missing permission, a replica, or a lack of memory or disk.

    Redis makes those checks first. It then stores nothing, because the key does not exist.
    """
    client.set("dealproof:trial", "", xx=True)


# Each of these completes "Redis is …".
NOT_ANSWERING = "not answering"
OUT_OF_MEMORY = "out of memory"
WRONG_PASSWORD = "refusing the user name or password"
NO_PERMISSION = "denying this user permission"
READ_ONLY = "a read-only replica"

# An error inside a script or a transaction has no class of its own, so these go by the text.
_BY_TEXT = {
    r"unknown command .AUTH": WRONG_PASSWORD,
    r"NOPERM|no permissions? to|ACL failure|user executing the script": NO_PERMISSION,
    r"READONLY|read only replica|MASTERDOWN": READ_ONLY,
    r"\bOOM\b": OUT_OF_MEMORY,
    r"MISCONF": "refusing writes, because it cannot save to its disk",
    r"CERTIFICATE_VERIFY_FAILED": "showing a TLS certificate that is not trusted",
    r"max number of clients": "at its limit of clients",
    r"unknown command": "lacking a command that dealproof needs",
}


def name_fault(error: RedisError | OSError) -> str:
    """Words that complete "Redis is …"."""
    if isinstance(error, AuthenticationError | AuthenticationWrongNumberOfArgsError):
        return WRONG_PASSWORD
    text = f"{getattr(error, 'status_code', '')} {error}"
    fault = next((fault for pattern, fault in _BY_TEXT.items() if re.search(pattern, text)), NOT_ANSWERING)
    if command := re.search(r"(?:to run the|unknown command) ['`]([\w|]+)['`]", text):
        return fault if fault == WRONG_PASSWORD else f"{fault} ({command[1].upper()})"
    return f"{fault} (to a key)" if fault == NO_PERMISSION and re.search(r"access .*\bkeys?\b", text) else fault


def explain(error: RedisError | OSError) -> str:
    """For the log or the operator's terminal: the fault, then Redis's words without any arguments that they quote."""
    words = str(error).partition(", with args")[0] or "timed out"
    return f"Redis is {name_fault(error)}: {words}"
