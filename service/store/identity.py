"""Which daily secret, time zone and format a Redis was filled with."""

from typing import Any

from redis import Redis

from service.errors import CannotRun
from service.settings import Settings
from service.store import keys
from service.store.seal import FORMAT


class ForeignStore(CannotRun):
    """This Redis belongs to another secret, or to a later release."""


def is_claimed(client: Redis) -> bool:
    return bool(client.exists(keys.IDENTITY))


def check(client: Redis, secret: str) -> str | None:
    """The time zone that Redis was filled under, or None if it is unclaimed. Only reads."""
    held: Any = client.hmget(keys.IDENTITY, ["secret", "format", "timezone"])
    fingerprint, version, timezone = (value and value.decode(errors="replace") for value in held)
    if fingerprint not in (None, keys.fingerprint(secret)):
        raise ForeignStore(
            "the daily secret differs from the one this Redis was filled with, so every daily would change: "
            "set DEALPROOF_DAILY_SECRET to the original, or use an empty Redis"
        )
    if version not in (None, str(FORMAT)):
        raise ForeignStore(f"this Redis holds format {version} and this release reads {FORMAT}: upgrade it")
    return timezone if fingerprint else None


def claim(client: Redis, settings: Settings) -> str | None:
    """Mark an empty Redis as this secret's, or raise ForeignStore. Gives the time zone it was filled under."""
    if timezone := check(client, settings.daily_secret):
        return timezone
    ours = {
        "secret": keys.fingerprint(settings.daily_secret),
        "format": FORMAT,
        "timezone": settings.timezone,
    }
    pipe = client.pipeline()
    for field, value in ours.items():
        pipe.hsetnx(keys.IDENTITY, field, str(value))
    pipe.execute()
    return check(client, settings.daily_secret)
