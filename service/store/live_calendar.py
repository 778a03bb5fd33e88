"""The calendar that a running process deals by."""

import hashlib
import time
from datetime import date
from typing import Annotated

from msgspec import Meta, Struct
from redis import Redis

from service import clock
from service.calendar.file import parse_calendar, read_text
from service.calendar.model import Calendar
from service.games.errors import BadInput
from service.games.numbering import FIRST_DAY
from service.logs import log
from service.settings import Settings
from service.store import agreement, identity
from service.store.agreement import Disagreement


class CalendarState(Struct):
    """The calendar in force."""

    id: Annotated[str, Meta(description="The same wherever the calendar is the same.")]
    week: Annotated[tuple[str, ...], Meta(description="This week's bands, Monday first.")] | None
    upcoming: Annotated[list[str], Meta(description="Changes that have not begun.")]
    problem: Annotated[str, Meta(description="Why the file is not in force, or differs from others'.")] | None


class LiveCalendar:
    """Follows the file for as long as it is right, and otherwise keeps the last good calendar."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.calendar = Calendar()
        self.read_on: date | None = None
        """The day on which the file was last looked at."""
        self.is_confirmed = not settings.redis_url
        """Whether Redis has ever been compared with."""
        self.disagreement: Disagreement | None = None
        self._text: str | None = None
        self._modified = 0.0
        self._file_problem: str | None = None
        self.read_file()

    def refusal(self) -> str | None:
        """Why no daily may be dealt."""
        if self._text is None:
            return self._file_problem
        if self.disagreement and self.disagreement.first_day <= clock.today(self.settings.zone):
            return self.disagreement.reason
        return None

    def problem(self) -> str | None:
        return self._file_problem or (self.disagreement.reason if self.disagreement else None)

    def state(self) -> CalendarState | None:
        """None if there is no calendar, and nothing wrong with that."""
        if not self.calendar and not self.problem():
            return None
        today, calendar = clock.today(self.settings.zone), self.calendar
        digest = hashlib.sha256(agreement.as_stored(calendar).encode()).hexdigest()
        return CalendarState(digest[:8], calendar.week_on(today), calendar.changes_after(today), self.problem())

    def read_file(self) -> None:
        path, today, problem = self.settings.calendar_path, clock.today(self.settings.zone), None
        try:
            text, modified = read_text(path)
            if text != self._text:
                self._adopt(parse_calendar(text, path.name), text, modified)
            self._modified = max(self._modified, modified)
        except BadInput as error:
            problem = str(error)
            if problem != self._file_problem:
                log.error(
                    "calendar refused", cause=problem, keeping="the last good one" if self._text is not None else "none"
                )
        self._file_problem, self.read_on = problem, today

    def _adopt(self, calendar: Calendar, text: str, modified: float) -> None:
        if self._text is not None:
            day = calendar.first_difference(self.calendar)
            if day and self.read_on and day <= self.read_on and not self.refusal():
                change = (
                    f"{self.settings.calendar_path.name} as it stands" if modified else "without its file, the calendar"
                )
                raise BadInput(f"{change} would change {day}, which has begun: put it back as it was")
            log.info("calendar changed", first_day=day and str(day))
            # A file that was removed, or replaced by an older one, is still the latest change.
            self._modified = modified if modified > self._modified else time.time()
        self.calendar, self._text = calendar, text

    def compare_with_redis(self, client: Redis, may_write: bool = True) -> None:
        """Raises ForeignStore if a later release has filled it."""
        if self._text is None:
            return
        ours = self.settings, self.calendar, self._modified
        try:
            held = identity.read(client)
            if not held and self.refusal():
                return  # An emptied Redis is for the processes that were right to claim.
            found, updates = agreement.compare(held, *ours)
            if updates and may_write:
                found = agreement.record(client, *ours)
        except identity.ForeignStore as error:
            self.disagreement = Disagreement(FIRST_DAY, str(error))
            raise
        if found != self.disagreement:
            if found is None:
                log.info("the calendar agrees with Redis again")
            elif found.first_day <= clock.today(self.settings.zone):
                log.error("refusing to deal dailies", cause=found.reason)
            else:
                log.warning("dailies will be refused", cause=found.reason)
        self.disagreement, self.is_confirmed = found, True
