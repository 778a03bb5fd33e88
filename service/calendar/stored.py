"""Where the guard's record is kept: in Redis's `identity` hash, in a form that releases 0.1 and 0.2 read too."""

from datetime import date
from typing import Any

import msgspec
from msgspec.structs import replace
from redis import Redis
from redis.client import Pipeline

from dealproof.calendar.model import Calendar
from service.calendar.guard import FIRST_SECRET_DAY, Record
from service.errors import CannotRun
from service.store import keys

# Each keeps out the releases that would misread the calendar in use, and so deal other dailies.
PLAIN_FORMAT, CALENDAR_FORMAT, GAMES_FORMAT = FORMATS = "1", "1+calendar", "1+calendar+games"
_GAMES_OF_0_2 = "", "neighbour-pile", "accordion"


class LaterRelease(CannotRun):
    """This Redis is in a format that this release does not know."""


def fingerprinted(calendar: Calendar, first_secret: str) -> Calendar:
    """The calendar as the guard sees it."""
    secrets = {FIRST_SECRET_DAY: first_secret, **calendar.secrets}
    return replace(calendar, secrets={day: keys.fingerprint(secret) for day, secret in secrets.items()})


def stamp(client: Redis) -> object:
    """It changes whenever the record does, and is far shorter."""
    return client.hmget(keys.IDENTITY, ["format", "secret", "modified", "begun"])


def read_fields(client: Redis) -> dict[str, str]:
    """Empty if Redis is unclaimed."""
    found: Any = client.hgetall(keys.IDENTITY)
    held = {name.decode(errors="replace"): value.decode(errors="replace") for name, value in found.items()}
    if held.get("format", PLAIN_FORMAT) not in FORMATS:
        raise LaterRelease(f"this Redis holds format {held['format']} and this release reads {FORMATS[-1]}: upgrade it")
    return held if "secret" in held else {}


def read(client: Redis) -> Record | None:
    """None if Redis is unclaimed, or its record is damaged."""
    held = read_fields(client)
    try:
        calendar = msgspec.json.decode(held.get("calendar", "{}"), type=Calendar)
        return Record(
            replace(calendar, secrets={FIRST_SECRET_DAY: held["secret"], **calendar.secrets}),
            float(held.get("modified", 0)),
            date.fromisoformat(held["begun"] or str(date.min)) if "begun" in held else None,
            frozenset(held.get("replaced", "").split()),
        )
    except (KeyError, ValueError):
        return None


def _format(calendar: Calendar) -> str:
    if any(entry.table == "day" or entry.game not in _GAMES_OF_0_2 for entry in calendar.entries):
        return GAMES_FORMAT
    return CALENDAR_FORMAT if calendar else PLAIN_FORMAT


def write(pipe: Pipeline, record: Record, timezone: str) -> None:
    secrets = dict(record.calendar.secrets)
    first_secret = secrets.pop(FIRST_SECRET_DAY)
    calendar = replace(record.calendar, secrets=secrets)
    fields: dict[Any, str] = {
        "secret": first_secret,
        "format": _format(calendar),
        "calendar": msgspec.json.encode(calendar).decode(),
        "modified": repr(record.revision),
        "begun": str(record.begun),
        "replaced": " ".join(sorted(record.replaced)),
    }
    pipe.hset(keys.IDENTITY, mapping=fields)
    pipe.hsetnx(keys.IDENTITY, "timezone", timezone)
