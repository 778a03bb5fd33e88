"""Locks that expire, on the planner's work, so that two workers do not plan the same thing."""

from redis import Redis

from service.store import keys


def take(client: Redis, work: str, seconds: float) -> bool:
    return bool(client.set(keys.lease(work), 1, nx=True, px=int(seconds * 1000)))


def hold(client: Redis, work: str, seconds: float) -> None:
    client.set(keys.lease(work), 1, px=int(seconds * 1000))


def release(client: Redis, work: str) -> None:
    client.delete(keys.lease(work))
