"""Redis's `identity` hash: the secrets that it has seen, where its pins are, and what was dealt before them."""

import re
import secrets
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

_SECRET = re.compile(r"secret (\d{4}-\d\d-\d\d) (\w+)")
_PINS = re.compile(r"pins (\d{4})")


class Identity(NamedTuple):
    """Every secret in it is a fingerprint."""

    secret: str
    calendar: Calendar = Calendar()
    begun: date = date.min
    """Days up to this one may have been dealt by `calendar` and have no pin, as when Redis has been emptied."""
    epoch: str = ""
    """It changes whenever pins are dropped. Nothing can be pinned while it is empty."""
    seen: frozenset[tuple[date, str]] = frozenset()
    """The `[secret]` entries that are not in `calendar`."""
    pin_counts: tuple[tuple[int, str], ...] = ()
    """Each year that has pins, and a count that rises with each new one."""

    @classmethod
    def of(cls, files: Files, begun: date = date.min) -> "Identity":
        return cls(keys.fingerprint(files.secret), files.fingerprinted, begun)

    @property
    def secrets(self) -> frozenset[tuple[date, str]]:
        return self.seen.union(self.calendar.secrets.items())

    def secrets_lacking(self, files: Files) -> list[date]:
        """The days from which a secret that Redis has seen holds, if the files neither have it nor replaced it."""
        ours, replaced = files.fingerprinted.secrets, set(map(keys.fingerprint, files.replaced))
        return sorted({day for day, each in self.secrets if each != ours.get(day) and each not in replaced})


def read_field(client: Redis, name: str) -> str:
    value: Any = client.hget(keys.IDENTITY, name)
    return str((value or b"").decode(errors="replace"))


def read(client: Redis, today: date) -> Identity | None:
    """In one command. None if no service has claimed this Redis."""
    found: Any = client.hgetall(keys.IDENTITY)
    held = {name.decode(errors="replace"): value.decode(errors="replace") for name, value in found.items()}
    if "secret" not in held:
        return None
    # Where `begun` is missing, any day so far may have been dealt.
    calendar, begun = _decode(held.get("calendar", "{}"), held.get("begun", str(today)) or str(date.min))
    seen = frozenset((date.fromisoformat(match[1]), match[2]) for name in held if (match := _SECRET.fullmatch(name)))
    counts = sorted((int(match[1]), held[name]) for name in held if (match := _PINS.fullmatch(name)))
    return Identity(held["secret"], calendar, begun, held.get("epoch", ""), seen, tuple(counts))


@lru_cache(maxsize=1)
def _decode(calendar: str, begun: str) -> tuple[Calendar, date]:
    """If either is damaged, they hold no day to anything."""
    with suppress(ValueError):
        return msgspec.json.decode(calendar, type=Calendar), date.fromisoformat(begun)
    return Calendar(), date.min


def _in_new_epoch(identity: Identity) -> dict[Any, str]:
    calendar, epoch = msgspec.json.encode(identity.calendar).decode(), secrets.token_hex(8)
    return {"secret": identity.secret, "calendar": calendar, "begun": str(identity.begun), "epoch": epoch}


def _secret_fields(entries: Iterable[tuple[date, str]]) -> list[str]:
    return [f"secret {day} {each}" for day, each in entries]


def claim(client: Redis, identity: Identity, timezone: str) -> None:
    """Fill in the fields that Redis lacks. Of several processes that do so at once, the first decides them all."""
    pipe = client.pipeline()
    for name, value in (_in_new_epoch(identity) | {"timezone": timezone}).items():
        pipe.hsetnx(keys.IDENTITY, name, value)
    pipe.execute()


def add_secrets(client: Redis, entries: Iterable[tuple[date, str]]) -> None:
    client.hset(keys.IDENTITY, mapping=dict.fromkeys(_secret_fields(entries), ""))


def accept(client: Redis, identity: Identity, files: Files, pins: Iterable[HashField]) -> None:
    """Drop these pins, and put the files' secrets and calendar in the place of Redis's."""
    pipe = client.pipeline()
    for field in *pins, *(HashField(keys.IDENTITY, name) for name in _secret_fields(identity.seen)):
        pipe.hdel(*field)
    pipe.hset(keys.IDENTITY, mapping=_in_new_epoch(Identity.of(files, identity.begun)))
    pipe.execute()
