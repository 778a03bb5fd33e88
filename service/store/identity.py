"""Whose Redis this is: its format, and the time zone and daily secret that it was filled with."""

from typing import Any

from redis import Redis

from service.errors import CannotRun
from service.settings import Settings
from service.store import keys

PLAIN_FORMAT = "1"
CALENDAR_FORMAT = "1+calendar"
"""Release 0.1 knows no calendar, and would deal other dailies. It refuses a Redis with this mark."""

OTHER_SECRET = (
    "the daily secret differs from the one this Redis was filled with, so every daily would change: "
    "set DEALPROOF_DAILY_SECRET to the original (dealproof calendar new-secret replaces one safely)"
)


class ForeignStore(CannotRun):
    """This Redis belongs to another secret, or to a later release."""


def read(client: Redis) -> dict[str, str]:
    """Empty if Redis is unclaimed. Raises ForeignStore if a later release has filled it."""
    found: Any = client.hgetall(keys.IDENTITY)
    held = {name.decode(errors="replace"): value.decode(errors="replace") for name, value in found.items()}
    if held.get("format", PLAIN_FORMAT) not in (PLAIN_FORMAT, CALENDAR_FORMAT):
        raise ForeignStore(
            f"this Redis holds format {held['format']} and this release reads {PLAIN_FORMAT}: upgrade it"
        )
    return held if "secret" in held else {}


def first_fields(settings: Settings) -> dict[str, str]:
    secret = keys.fingerprint(settings.daily_secret)
    return {"secret": secret, "format": PLAIN_FORMAT, "timezone": settings.timezone, "begun": ""}


def check(client: Redis, secret: str) -> str | None:
    """The time zone that Redis was filled under, or None if it is unclaimed. Only reads."""
    held = read(client)
    if held and held["secret"] != keys.fingerprint(secret):
        raise ForeignStore(OTHER_SECRET)
    return held.get("timezone")


def claim(client: Redis, settings: Settings) -> str | None:
    """Mark an empty Redis as this secret's, or raise ForeignStore. Gives the time zone it was filled under."""
    if timezone := check(client, settings.daily_secret):
        return timezone
    pipe = client.pipeline()
    for field, value in first_fields(settings).items():
        pipe.hsetnx(keys.IDENTITY, field, value)
    pipe.execute()
    return check(client, settings.daily_secret)
