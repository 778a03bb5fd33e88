"""Redis's `identity` hash: the secrets that it has seen, where its pins are, and what was dealt before them."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from redis import Redis

from dealproof.calendar.model import Calendar
from service.calendar.files import Files
from service.store import keys
from service.store.keys import HashField

NEVER_ACCEPTED = 1
_SECRET = re.compile(r"secret (\d{4}-\d\d-\d\d) (\w+)")
_PINS = re.compile(r"pins (\d{4})")
_first_difference = lru_cache(maxsize=8)(Calendar.first_difference)


class Identity(NamedTuple):
    """Every secret in it is a fingerprint."""

    secret: str
    calendar: Calendar = Calendar()
    begun: date = date.min
    """Days up to this one may have been dealt by `calendar` and have no pin: by a release before 0.4, which made none,
    or before Redis was emptied. Pins for them all would be 300,000 proofs, some with secrets that a machine lacks."""
    accepted: int = 0
    """When `calendar accept` last dropped pins, in nanoseconds. It is 0, and nothing is pinned, until `claim`."""
    seen: frozenset[tuple[date, str]] = frozenset()
    """The `[secret]` entries that are not in `calendar`."""
    pin_versions: tuple[tuple[int, str], ...] = ()
    """Each year that has pins, and a token that changes with each new one."""

    @classmethod
    def of(cls, files: Files, begun: date = date.min) -> "Identity":
        return cls(keys.fingerprint(files.secret), files.fingerprinted, begun)

    @property
    def secrets(self) -> frozenset[tuple[date, str]]:
        return self.seen.union(self.calendar.secrets.items())

    def first_contradicted(self, files: Files) -> date:
        """The first day up to `begun` that the files would deal otherwise, or `date.max`."""
        day = _first_difference(self.calendar, files.fingerprinted)
        return day if day <= self.begun else date.max

    def secrets_lacking(self, files: Files) -> list[date]:
        """The days from which a secret that Redis has seen holds, if the files neither have it nor replaced it."""
        ours, replaced = files.fingerprinted.secrets, set(map(keys.fingerprint, files.replaced))
        return sorted({day for day, each in self.secrets if each != ours.get(day) and each not in replaced})


def secret_and_timezone(client: Redis) -> list[str]:
    """Empty where Redis lacks one."""
    values: Any = client.hmget(keys.IDENTITY, ["secret", "timezone"])
    return [(value or b"").decode(errors="replace") for value in values]


def read(client: Redis, today: date) -> Identity | None:
    """In one command. None if no service has claimed this Redis."""
    found: Any = client.hgetall(keys.IDENTITY)
    held = {name.decode(errors="replace"): value.decode(errors="replace") for name, value in found.items()}
    if "secret" not in held:
        return None
    # Where `begun` is missing, any day so far may have been dealt.
    calendar, begun = _decode(held.get("calendar", "{}"), held.get("begun", str(today)) or str(date.min))
    seen = frozenset((date.fromisoformat(match[1]), match[2]) for name in held if (match := _SECRET.fullmatch(name)))
    versions = sorted((int(match[1]), held[name]) for name in held if (match := _PINS.fullmatch(name)))
    accepted = int(held["accepted"]) if held.get("accepted", "").isdecimal() else 0
    return Identity(held["secret"], calendar, begun, accepted, seen, tuple(versions))


@lru_cache(maxsize=1)
def _decode(calendar: str, begun: str) -> tuple[Calendar, date]:
    """If either is damaged, they hold no day to anything."""
    with suppress(ValueError):
        return msgspec.json.decode(calendar, type=Calendar), date.fromisoformat(begun)
    return Calendar(), date.min


def _fields(identity: Identity, accepted: int) -> dict[Any, Any]:
    calendar = msgspec.json.encode(identity.calendar)
    return {"secret": identity.secret, "calendar": calendar, "begun": str(identity.begun), "accepted": accepted}


def _secret_fields(entries: Iterable[tuple[date, str]]) -> list[str]:
    return [f"secret {day} {each}" for day, each in entries]


def claim(client: Redis, identity: Identity, timezone: str) -> None:
    """Fill in the fields that Redis lacks. Of several processes that do so at once, the first decides them all."""
    pipe = client.pipeline()
    for name, value in (_fields(identity, NEVER_ACCEPTED) | {"timezone": timezone}).items():
        pipe.hsetnx(keys.IDENTITY, name, value)
    pipe.execute()


def add_secrets(client: Redis, entries: Iterable[tuple[date, str]]) -> None:
    client.hset(keys.IDENTITY, mapping=dict.fromkeys(_secret_fields(entries), ""))


def accept(client: Redis, identity: Identity, files: Files, pins: Iterable[HashField]) -> None:
    """Drop these pins, and put the files' secrets and calendar in the place of Redis's."""
    pipe = client.pipeline()
    for field in *pins, *(HashField(keys.IDENTITY, name) for name in _secret_fields(identity.seen)):
        pipe.hdel(*field)
    pipe.hset(keys.IDENTITY, mapping=_fields(Identity.of(files, identity.begun), time.time_ns()))
    pipe.execute()
