"""Days as commands take them."""

from datetime import date

from dealproof.commands.arguments import split_range
from dealproof.errors import BadInput, quoted
from dealproof.parsing import parse_daily_date
from service.clock import DAY


def parse_day(text: str, today: date) -> date:
    return {"today": today, "tomorrow": today + DAY}.get(text.strip().lower()) or parse_daily_date(text.strip())


def parse_days(text: str, today: date) -> list[date]:
    """One day, or `A..B` with both ends included."""
    first, last = (parse_day(end, today) for end in split_range(text))
    if first > last:
        raise BadInput(f"{quoted(text)} runs backwards")
    return [first + n * DAY for n in range((last - first).days + 1)]
