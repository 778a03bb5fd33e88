"""One date, one deal: Redis records the calendar in use, and the last day that has begun under it.

A newer calendar replaces the recorded one only if it leaves every such day as it is. A process whose calendar
differs from the recorded one may deal dailies only until the first day on which they differ.
"""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

import msgspec
from redis import Redis, ResponseError
from redis.client import Pipeline

from service import clock
from service.calendar.model import Calendar
from service.games.numbering import FIRST_DAY
from service.settings import Settings
from service.store import identity, keys


class Disagreement(NamedTuple):
    first_day: date
    reason: str


class Comparison(NamedTuple):
    disagreement: Disagreement | None
    updates: dict[str, str]
    """What to write so that Redis records this process's calendar and day."""


def _without_secrets(calendar: Calendar) -> Calendar:
    fingerprints = {day: keys.fingerprint(secret) for day, secret in calendar.secrets.items()}
    return msgspec.structs.replace(calendar, secrets=fingerprints)


def as_stored(calendar: Calendar) -> str:
    return msgspec.json.encode(msgspec.to_builtins(_without_secrets(calendar), str_keys=True), order="sorted").decode()


def last_day_begun(held: dict[str, str], today: date) -> date:
    """Release 0.1 did not record it, so a Redis that it filled may have seen any day up to today."""
    try:
        return date.fromisoformat(held["begun"] or str(date.min))
    except (KeyError, ValueError):
        return today


def _recorded(held: dict[str, str]) -> tuple[Calendar, float] | None:
    """The calendar and when it was modified; None if they are damaged."""
    with suppress(msgspec.DecodeError, ValueError):
        return msgspec.json.decode(held.get("calendar", "{}"), type=Calendar), float(held.get("modified", 0))
    return None


def compare(held: dict[str, str], settings: Settings, calendar: Calendar, modified: float) -> Comparison:
    """`held` is what `identity.read` gave, and `modified` is 0 if there is no calendar file."""
    wanted = dict(held or identity.first_fields(settings))
    if wanted["secret"] != keys.fingerprint(settings.daily_secret):
        return Comparison(Disagreement(FIRST_DAY, identity.OTHER_SECRET), {})
    today, ours, disagreement = clock.today(settings.zone), _without_secrets(calendar), None
    begun = last_day_begun(wanted, today)
    theirs, their_time = _recorded(held) or (ours, modified)
    day = ours.first_difference(theirs)
    if day is None or (day > begun and modified >= their_time):
        if ours or theirs:
            wanted["calendar"] = as_stored(calendar)
            wanted["modified"] = str(max(modified, their_time))
            wanted["format"] = identity.CALENDAR_FORMAT if ours else identity.PLAIN_FORMAT
    else:
        disagreement = Disagreement(day, _reason(day, day <= max(begun, today), modified))
        if day <= today:
            return Comparison(disagreement, {})
    wanted["begun"] = str(max(begun, today))
    return Comparison(disagreement, dict(wanted.items() - held.items()))


def _reason(day: date, has_begun: bool, modified: float) -> str:
    ours = "the calendar differs from the one" if modified else "there is no calendar file, but one is"
    cure = "restore that calendar" if has_begun else "copy that calendar here, or save this one again to replace it"
    return f"{ours} in use on this Redis, from {day}{', which has begun' if has_begun else ' on'}: {cure}"


def record(client: Redis, settings: Settings, calendar: Calendar, modified: float) -> Disagreement | None:
    """Compare and update in one transaction. A Redis that refuses writes is still compared with."""
    comparison = Comparison(None, {})

    def attempt(pipe: Pipeline) -> None:
        nonlocal comparison
        comparison = compare(identity.read(pipe), settings, calendar, modified)
        pipe.multi()
        for field, value in comparison.updates.items():
            pipe.hset(keys.IDENTITY, field, value)

    try:
        client.transaction(attempt, keys.IDENTITY)
    except ResponseError:
        if not comparison.updates:
            raise
    return comparison.disagreement
