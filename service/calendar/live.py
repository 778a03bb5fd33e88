"""The first deal of a day stands. This is where a process compares its files with what Redis knows.

Files that contradict a pin, or lack a secret that Redis has seen, choose no deal from that day on.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from redis import Redis, ResponseError

from dealproof.calendar.model import BARE_WEEK_GAME, Calendar, Recipe
from dealproof.errors import CannotRun
from dealproof.games.catalogue import GAMES
from dealproof.numbering import FIRST_DAY
from service import clock
from service.calendar import identity, machines, pins
from service.calendar.files import Files, read_files
from service.calendar.handed_out import HandedOut
from service.calendar.identity import Identity
from service.logs import log
from service.settings import Settings
from service.store.keys import fingerprint

OTHER_SECRET = (
    "the daily secret differs from the one that this site has dealt by, so dailies would change: set "
    "DEALPROOF_DAILY_SECRET to the original (calendar new-secret replaces one safely), or run dealproof calendar accept"
)
_WAYS_OUT = "put the right calendar back or, if this machine's is the right one, run dealproof calendar accept"


class DailyRefused(CannotRun):
    """The message says why, and names the way out."""


class CalendarState(Struct):
    """The calendar in force."""

    id: Annotated[str, Meta(description="The same wherever the calendar is the same.")]
    week: Annotated[tuple[str, ...], Meta(description="Neighbour Pile's bands this week, Monday first.")] | None
    upcoming: Annotated[list[str], Meta(description="Changes that have not begun.")]
    problem: Annotated[str, Meta(description="Why the file is not in force, or what it contradicts.")] | None


class Conflict(NamedTuple):
    """The first day on which some files cannot be trusted, and why."""

    day: date = date.max
    reason: str | None = None


class Standing(NamedTuple):
    """What the last look found. It is replaced whole, so another thread may read it at any time."""

    files: Files
    """Those in force, which after a wrong edit are the last good ones."""
    conflict: Conflict
    identity: Identity
    wrong_edit: str | None = None
    compared_on: date | None = None
    """None unless Redis answered the last look."""

    def recipe(self, daily: pins.Daily) -> Recipe | None:
        """What to deal it by unless it is pinned. None if only a pin will do."""
        return self.files.calendar.recipe(self.files.secret, *daily) if daily.day < self.conflict.day else None


@lru_cache(maxsize=128)
def _first_contradicted(client: Redis, files: Files, year: int, version: object) -> date:
    """A year's pins are read again only when `version` says that they have changed."""
    return min((daily.day for daily in pins.contradicted(client, files, year)), default=date.max)


class LiveCalendar:
    """It follows the files alone until `sync` is called."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        files, self.handed_out = read_files(settings), HandedOut(settings.data_dir)
        # No `calendar accept` from before this process began can have been meant for what it deals.
        self.standing = Standing(files, self._conflict(files), Identity("", accepted=time.time_ns()))
        self.disagreeing: dict[str, str] = {}
        """The other running machines that would deal some day differently, and how."""
        self._next_exchange = 0.0
        self._has_run = False
        self._logged_calendar = files.calendar
        self._logged: tuple[str | None, ...] = None, None, None

    def today(self) -> date:
        return clock.today(self.settings.zone)

    @property
    def calendar(self) -> Calendar:
        return self.standing.files.calendar

    @property
    def id(self) -> str:
        return self.standing.files.fingerprinted.digest

    def refusal(self) -> str | None:
        """Why some daily of a day that has begun may be refused."""
        day, reason = self.standing.conflict
        return reason if day <= self.today() else None

    def problem(self) -> str | None:
        """Why the file is not in force, or else a refusal, or one that is coming."""
        return self.standing.wrong_edit or self.standing.conflict.reason

    def disagreement(self) -> str | None:
        """It names no machine, since anyone may see it."""
        return min((f"another running machine {how}" for how in self.disagreeing.values()), default=None)

    def has_other_secret(self) -> bool:
        return self.standing.identity.secret not in ("", fingerprint(self.settings.daily_secret))

    def state(self) -> CalendarState | None:
        """None if there is no calendar, and nothing wrong with that."""
        calendar, today, problem = self.calendar, self.today(), self.problem() or self.disagreement()
        if not calendar and not problem:
            return None
        week = calendar.week_on(GAMES[BARE_WEEK_GAME], today)
        upcoming = [str(entry) for entry in sorted(calendar.entries) if entry.day > today]
        return CalendarState(self.id, week, upcoming, problem)

    def sync(self, client: Redis | None, *, write: bool = True) -> None:
        """Look at the files and at Redis, which is None while it is away. Without `write` it changes nothing."""
        files = read_files(self.settings)
        standing = self._compare(client, files, write) if client else self._without_redis(files)
        if client and write and standing.compared_on and self._tell_redis(client, standing):
            standing = self._compare(client, files, write)
        self.standing = standing
        if client and (self.calendar != self._logged_calendar or time.monotonic() >= self._next_exchange):
            self._next_exchange = time.monotonic() + machines.EVERY_SECONDS
            self.disagreeing = machines.disagreeing(client, self.settings, standing.files.fingerprinted, write=write)
        if write:
            self._has_run = True
            self._log()

    def _compare(self, client: Redis, files: Files, write: bool) -> Standing:
        old, today = self.standing, self.today()
        if (held := identity.read(client, today)) is None:
            if old.conflict.reason and (files is old.files or files.fault):
                # Files that are known to be wrong leave an emptied Redis to other machines.
                return old._replace(compared_on=None)
            # A process that outlives Redis's contents knows by which calendar the days so far were dealt.
            has_dealt = self._has_run and not old.conflict.reason
            held = Identity.of(old.files, today) if has_dealt else Identity.of(files)
        self.handed_out.check(client, held, has_other_secret=held.secret != fingerprint(files.secret), write=write)
        new, kept = (self._conflict_with_redis(client, each, held) for each in (files, old.files))
        if new.day < kept.day:
            return Standing(old.files, kept, held, new.reason, today)
        return Standing(files, new, held, None, today)

    def _conflict_with_redis(self, client: Redis, files: Files, held: Identity) -> Conflict:
        if held.secret != fingerprint(files.secret):
            return Conflict(FIRST_DAY, OTHER_SECRET)
        pinned = (_first_contradicted(client, files, year, (held.accepted, each)) for year, each in held.pin_versions)
        return self._conflict(files, min([held.first_contradicted(files), *pinned]), held.secrets_lacking(files))

    def _conflict(self, files: Files, dealt: date = date.max, secrets_lacking: Sequence[date] = ()) -> Conflict:
        """With what this machine has handed out, and with the days that Redis holds against the files, if given."""
        if files.fault:
            return Conflict(FIRST_DAY, files.fault)
        dealt = min([dealt, *(daily.day for daily in self.handed_out.contradicted(files))])
        if (day := min([dealt, *secrets_lacking])) == date.max:
            return Conflict()
        path = self.settings.calendar_path
        ours = f"{path.name} does not agree" if path.exists() else "there is no calendar file"
        known = f"the dailies of {day} were dealt by a calendar" if day == dealt else f"a new secret holds from {day}"
        return Conflict(day, f"{known}, and {ours}: {_WAYS_OUT}")

    def _without_redis(self, files: Files) -> Standing:
        """An edit is taken only if no pin and no secret that Redis may hold could contradict it."""
        old = self.standing._replace(wrong_edit=None, compared_on=None)
        if old.files.fault or (old.conflict.reason and not old.identity.secret):
            # These files were wrong from the start, so there is no good calendar to keep.
            return old._replace(files=files, conflict=self._conflict(files))
        known = Identity.of(old.files, begun=self.today())
        day = min([known.first_contradicted(files), *known.secrets_lacking(files)])
        if not files.fault and day == date.max:
            return old._replace(files=files)
        cause = f"the calendar's last edit changes the dailies from {day}, and without Redis that cannot be checked"
        return old._replace(wrong_edit=files.fault or f"{cause}: undo it, or restart the service")

    def _tell_redis(self, client: Redis, standing: Standing) -> bool:
        """Whether there was anything to tell. A Redis that refuses writes has still been compared with."""
        held = standing.identity
        unseen = set() if standing.conflict.reason else standing.files.fingerprinted.secrets.items() - held.secrets
        with suppress(ResponseError):
            if not held.accepted:
                identity.claim(client, held, self.settings.timezone)
            if unseen:
                identity.add_secrets(client, unseen)
            self.handed_out.pin_lacking(client, held.accepted or identity.NEVER_ACCEPTED)
        return bool(unseen or not held.accepted)

    def _log(self) -> None:
        if (now := self.calendar.entries) != (before := self._logged_calendar.entries):
            self._logged_calendar = self.calendar
            added, removed = ([*map(str, sorted(each))] for each in (now - before, before - now))
            log.info("calendar changed", id=self.id, added=added, removed=removed)
        if (state := (self.refusal(), self.problem(), self.disagreement())) == self._logged:
            return
        self._logged = refusal, problem, disagreement = state
        if refusal:
            log.error("refusing to deal dailies", cause=refusal)
        elif problem:
            log.warning("calendar refused", cause=problem)
        elif disagreement:
            log.warning("machines disagree", cause=disagreement, machines=sorted(self.disagreeing))
        else:
            log.info("the calendar is in force, and no machine disagrees")
