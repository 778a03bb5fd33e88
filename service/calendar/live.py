"""The calendar that a process deals by: the guard's rules, applied to the files, Redis and the clock."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct
from redis import Redis, ResponseError
from redis.client import Pipeline

from dealproof.calendar.file import parse_calendar, read_text
from dealproof.calendar.model import Calendar, Recipe
from dealproof.errors import BadInput
from dealproof.games.catalogue import DEFAULT_GAME, GAMES
from dealproof.games.patience import Patience
from service import clock
from service.calendar import guard, stored
from service.calendar.guard import Note, Now, Record
from service.errors import CannotRun
from service.logs import log
from service.private_files import write_private
from service.settings import Settings
from service.store import keys

ACCEPT = "or run dealproof calendar accept"
OTHER_SECRET = (
    "the daily secret differs from the one this Redis was filled with, so dailies would change: "
    f"set DEALPROOF_DAILY_SECRET to the original (calendar new-secret replaces one safely), {ACCEPT}"
)


class DailyRefused(CannotRun):
    """The message says why, and names the way out."""


class CalendarState(Struct):
    """The calendar in force."""

    id: Annotated[str, Meta(description="The same wherever the calendar is the same.")]
    week: Annotated[tuple[str, ...], Meta(description="Neighbour Pile's bands this week, Monday first.")] | None
    upcoming: Annotated[list[str], Meta(description="Changes that have not begun.")]
    problem: Annotated[str, Meta(description="Why the file is not in force, or differs from others'.")] | None


class _Ours(NamedTuple):
    calendar: Calendar
    fingerprinted: Calendar


class Standing(NamedTuple):
    """What the last look found. It is replaced whole, so another thread may read it at any time."""

    ours: _Ours
    record: Record
    differs_from: date
    problem: str | None


@lru_cache(maxsize=2)
def _parse(text: str, name: str, secret: str) -> _Ours:
    calendar = parse_calendar(text, name)
    return _Ours(calendar, stored.fingerprinted(calendar, secret))


@lru_cache(maxsize=1)
def _decode_note(content: bytes) -> Note:
    return msgspec.json.decode(content, type=Note)


class LiveCalendar:
    """Call `sync` before anything else, and again to follow changes."""

    def __init__(self, settings: Settings, now: Callable[[], datetime] = clock.now) -> None:
        self.settings, self._now = settings, now
        whose = f"{settings.daily_secret} {settings.calendar and settings.calendar_path.resolve()}"
        self.note_path = settings.data_dir / f"in-use-{keys.fingerprint(whose)[:8]}.json"
        self.standing: Standing | None = None
        self.fault: BadInput | stored.LaterRelease | None = None
        """Why no daily at all can be dealt."""
        self.looked_on = self.confirmed_on = date.min
        """The last day on which `sync` ran, and on which Redis answered it."""
        self._unsaved: Note | None = None
        self._settled: object = None

    def today(self) -> date:
        return clock.day_at(self._now(), self.settings.zone)

    @property
    def calendar(self) -> Calendar:
        return self.standing.ours.calendar if self.standing else Calendar()

    def recipe(self, game: Patience, day: date, difficulty: str | None = None) -> Recipe:
        """Raises DailyRefused unless the calendar in use gives the same one."""
        if self.fault or (standing := self.standing) is None:
            raise DailyRefused(self.fault)
        ours, theirs = standing.ours, standing.record.calendar
        asked = game, day, difficulty
        if day >= standing.differs_from and ours.fingerprinted.recipe("", *asked) != theirs.recipe("", *asked):
            raise DailyRefused(self._why(ours, standing.record))
        return ours.calendar.recipe(self.settings.daily_secret, *asked)

    def refusal(self) -> str | None:
        """Why some daily of a day that has begun is refused, if any is."""
        if self.fault or (standing := self.standing) is None:
            return str(self.fault) if self.fault else None
        return self._why(standing.ours, standing.record) if standing.differs_from <= self.today() else None

    def problem(self) -> str | None:
        """A refusal, one that is coming, or why the file is not in force."""
        return str(self.fault) if self.fault else self.standing.problem if self.standing else None

    def has_other_secret(self) -> bool:
        standing = self.standing
        return bool(standing and not guard.same_first_secret(standing.ours.fingerprinted, standing.record.calendar))

    def state(self) -> CalendarState | None:
        """None if there is no calendar, and nothing wrong with that."""
        calendar, today = self.calendar, self.today()
        if not calendar and not self.problem():
            return None
        digest = self.standing.ours.fingerprinted.digest if self.standing else calendar.digest
        week = calendar.week_on(GAMES[DEFAULT_GAME], today)
        return CalendarState(digest, week, calendar.changes_after(today), self.problem())

    def _why(self, ours: _Ours, record: Record) -> str:
        if not guard.same_first_secret(ours.fingerprinted, record.calendar):
            return OTHER_SECRET
        day, path = guard.first_difference(ours.fingerprinted, record.calendar), self.settings.calendar_path
        what = "the calendar differs from the one" if path.exists() else "there is no calendar file, but one is"
        when = "" if day == date.max else f", from {day}" + (", which has begun" if day <= self.today() else " on")
        return f"{what} in use{when}: put that calendar in {path.name}, {ACCEPT}"

    def sync(self, client: Redis | None, *, write: bool = True) -> bool:
        """Look at the files and at Redis, which is None while it is away. Says whether Redis has the record.

        Without `write` it changes nothing, and shows what a service would make of things.
        """
        today, was = self.today(), (self.problem(), self.refusal())
        # The note is read first. If it were newer than the calendar read, that calendar would look like a change.
        note = self._read_note()
        try:
            ours, file_problem = self._read_file()
            facts = client and stored.stamp(client), ours, note, today
            if not (is_shared := bool(client and not self.problem() and not file_problem and facts == self._settled)):
                note, is_shared = self._settle(client, ours, note, write)
                self._stand(ours, note.record, file_problem)
                self._settled = facts if is_shared else None
            if client or not isinstance(self.fault, stored.LaterRelease):
                self.fault = None
        except (BadInput, stored.LaterRelease) as error:
            self.fault, is_shared = error, False
        self.looked_on = today
        if client or not self.settings.redis_url:
            self.confirmed_on = today
        if write and was != (self.problem(), self.refusal()):
            self._log()
        return is_shared

    def _read_file(self) -> tuple[_Ours, str | None]:
        """A file that cannot be read gives the last good calendar, and the cause."""
        path = self.settings.calendar_path
        try:
            return _parse(read_text(path), path.name, self.settings.daily_secret), None
        except BadInput as error:
            if self.standing is None:
                raise
            return self.standing.ours, str(error)

    def moment(self, client: Redis | None) -> Now:
        latest = max(self._now(), datetime.fromtimestamp(client.time()[0], UTC)) if client else self._now()
        return Now(clock.day_at(latest, self.settings.zone), latest.timestamp())

    def _settle(self, client: Redis | None, ours: _Ours, old: Note | None, write: bool) -> tuple[Note, bool]:
        calendar, is_shared = ours.fingerprinted, False
        note: Note | None = None

        def attempt(pipe: Pipeline) -> None:
            nonlocal note, is_shared
            shared, now = stored.read(pipe), self.moment(pipe)
            note = guard.settle(calendar, old, shared, now, is_redis_away=False)
            is_shared = note.record == shared
            pipe.multi()
            if write and not is_shared and guard.may_write(calendar, note, shared, now):
                stored.write(pipe, note.record, self.settings.timezone)
                is_shared = True

        try:
            if client:
                client.transaction(attempt, keys.IDENTITY)
        except ResponseError:
            if note is None:
                raise
            # A Redis that refuses writes has still been compared with.
            note, is_shared = msgspec.structs.replace(note, is_accepted=bool(old and old.is_accepted)), False
        if note is None:
            note = guard.settle(calendar, old, None, self.moment(None), is_redis_away=bool(self.settings.redis_url))
        if write and note != old:
            self.save(note)
        return note, is_shared

    def _stand(self, ours: _Ours, record: Record, file_problem: str | None) -> None:
        """After an edit that would change a day that has begun, the last good calendar stays in force."""
        problem = file_problem or (None if ours.fingerprinted == record.calendar else self._why(ours, record))
        day = guard.first_difference(ours.fingerprinted, record.calendar)
        if self.standing and day <= self.today():
            last_day = guard.first_difference(self.standing.ours.fingerprinted, record.calendar)
            if last_day > self.today():
                ours, day = self.standing.ours, last_day
        self.standing = Standing(ours, record, day, problem)

    def _log(self) -> None:
        if refusal := self.refusal():
            log.error("refusing to deal dailies", cause=refusal)
        elif problem := self.problem():
            log.warning("calendar refused", cause=problem)
        else:
            log.info("the calendar is in force again")

    def _read_note(self) -> Note | None:
        with suppress(OSError, msgspec.DecodeError):
            return self._unsaved or _decode_note(self.note_path.read_bytes())
        return None

    def save(self, note: Note) -> None:
        """Where the data folder cannot be written, the note lasts as long as the process."""
        try:
            self.settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(self.note_path, msgspec.json.encode(note).decode())
            self._unsaved = None
        except OSError:
            self._unsaved = note
