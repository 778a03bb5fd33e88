"""When a day begins and ends in the service's time zone."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dealproof.errors import BadInput
from dealproof.numbering import FIRST_DAY

DAY = timedelta(days=1)


class NoSuchDaily(BadInput):
    """A real date that has no daily deal, or none yet."""


def now() -> datetime:
    """Every date comes from this. Tests replace it, so call it as `clock.now()`, and do not import it by name."""
    return datetime.now(UTC)


def start_of(day: date, zone: ZoneInfo) -> datetime:
    """The first midnight where it comes twice, and the moment of the jump where the clocks skip it."""
    return datetime.combine(day, time(), zone).astimezone(UTC)


def day_at(instant: datetime, zone: ZoneInfo) -> date:
    """Agrees with `start_of`, so the day never runs backwards, even where clocks go back across midnight."""
    local = instant.astimezone(zone).date()
    return next(day for day in (local + DAY, local, local - DAY) if start_of(day, zone) <= instant)


def today(zone: ZoneInfo) -> date:
    return day_at(now(), zone)


def check_has_begun(day: date, zone: ZoneInfo) -> None:
    if day < FIRST_DAY:
        raise NoSuchDaily(f"there is no daily for {day}: dailies start on {FIRST_DAY}")
    if day > today(zone):
        raise NoSuchDaily(f"there is no daily for {day} yet: that day has not begun in {zone.key}")
