"""One date, one deal. These are all the rules; they read no file, no Redis and no clock.

Redis holds a record of the calendar in use. Each machine keeps a note of the last record that it saw, and of the last
calendar of its own that matched. A machine deals a daily only if its calendar and the record give the same cards.

A calendar here has fingerprints in place of its secrets, and the first secret as its earliest entry.
"""

from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dealproof.calendar.model import Calendar
from dealproof.numbering import FIRST_DAY

FIRST_SECRET_DAY = FIRST_DAY - timedelta(1)


class Record(Struct, frozen=True):
    calendar: Calendar
    revision: float = 0
    """It rises with every change."""
    begun: date | None = None
    """The last day on which a service ran by this record. Release 0.1 did not say."""
    replaced: frozenset[str] = frozenset()
    """The digests of the calendars that were in use before."""


class Note(Struct, frozen=True):
    record: Record
    matched: str = ""
    """The digest of this machine's calendar when it last matched the record. Empty until it has met Redis."""
    is_accepted: bool = False
    """`calendar accept` made this record, and Redis has yet to take it."""


class Now(NamedTuple):
    """By the later of this machine's clock and Redis's, so that one slow clock cannot reopen a day."""

    today: date
    timestamp: float


@lru_cache(maxsize=8)
def first_difference(one: Calendar, other: Calendar) -> date:
    """`date.max` if there is none. It is remembered, because a machine that differs asks again every second."""
    return max(FIRST_DAY, one.first_difference(other) or date.max)


def same_first_secret(one: Calendar, other: Calendar) -> bool:
    return one.secrets[FIRST_SECRET_DAY] == other.secrets[FIRST_SECRET_DAY]


def _has_entries(calendar: Calendar) -> bool:
    return len(calendar.entries) > 1


def _believable(day: date | None, now: Now) -> date | None:
    """Another time zone can be a day ahead. Any later day was written by a wrong clock, and is forgotten."""
    return day if day and day <= now.today + timedelta(1) else None


def last_begun(record: Record, now: Now) -> date:
    """No day up to this one can change any more."""
    return max(now.today, _believable(record.begun, now) or now.today)


def _succeeded_by(calendar: Calendar, record: Record, now: Now) -> Record:
    """The time only orders changes that machines made while Redis was away. A wrong one does no harm."""
    revision = max(record.revision + 1, now.timestamp)
    return Record(calendar, revision, record.begun, record.replaced | {record.calendar.digest})


def _later(note: Note, shared: Record, now: Now) -> Record:
    """A machine can be ahead of Redis if Redis was away during a change, or was restored from a backup."""
    ours = note.record
    if note.is_accepted:
        return _succeeded_by(ours.calendar, replace(shared, revision=max(ours.revision, shared.revision)), now)
    if ours.revision <= shared.revision or not same_first_secret(ours.calendar, shared.calendar):
        return shared
    here, there = (_believable(each.begun, now) or date.min for each in (ours, shared))
    # If both sides have dealt the first day that differs, the harm is done, and the later change stands.
    if here < first_difference(ours.calendar, shared.calendar) <= there:
        return shared
    return replace(ours, begun=max(here, there))


def _is_a_change(calendar: Calendar, record: Record, matched: str) -> bool:
    """Whether a calendar that is not the record's comes after it, or is only an old copy."""
    if matched:
        return calendar.digest != matched
    return _has_entries(calendar) and calendar.digest not in record.replaced


def settle(calendar: Calendar, note: Note | None, shared: Record | None, now: Now, *, is_redis_away: bool) -> Note:
    """A machine's next note, whose record Redis should hold too. `shared` is None if Redis is empty or away."""
    # A calendar that claims an empty Redis is later than none, which is what an old backup may hold.
    first = Record(calendar, revision=int(_has_entries(calendar) and not is_redis_away))
    record = _later(note, shared, now) if note and shared else note.record if note else shared or first
    matched = note.matched if note else ""
    # A day on which no service ran has been dealt to nobody, so a change made while all were stopped still holds.
    dealt_until = _believable(record.begun, now) or now.today
    if (
        calendar != record.calendar
        and _is_a_change(calendar, record, matched)
        and first_difference(calendar, record.calendar) > dealt_until
    ):
        record = _succeeded_by(calendar, record, now)
    if calendar == record.calendar and (matched or not is_redis_away):
        matched = calendar.digest
    return Note(
        replace(record, begun=last_begun(record, now)), matched, bool(is_redis_away and note and note.is_accepted)
    )


def may_write(calendar: Calendar, note: Note, shared: Record | None, now: Now) -> bool:
    """A machine that is refusing dailies leaves an emptied Redis to the others."""
    return shared is not None or first_difference(calendar, note.record.calendar) > now.today


def accept(calendar: Calendar, record: Record, now: Now) -> Note:
    """The way out of every refusal: this calendar replaces the record's, whatever days that changes."""
    return Note(replace(_succeeded_by(calendar, record, now), begun=now.today), calendar.digest, is_accepted=True)
