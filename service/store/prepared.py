"""What workers keep proved ahead of time, and where the gaps are."""

from collections.abc import Iterable
from datetime import date

from redis import Redis

from dealproof.calendar.model import Calendar
from dealproof.games.patience import Patience
from dealproof.numbering import MAX_NUMBER
from service.clock import DAY, today
from service.settings import MAX_DAYS_AHEAD, Settings
from service.store import keys, records
from service.store.entries import CacheEntry, daily_entry
from service.store.keys import BUCKET, HashField

BLOCK = 4 * BUCKET
"""Practice numbers are proved ahead in blocks of this many, aligned with the buckets."""
MOST_IN_A_BAND = 1000
"""A band's deal costs six proofs or so, and few players climb further than this."""


def daily_entries(game: Patience, day: date, secret: str, calendar: Calendar) -> dict[HashField, CacheEntry]:
    """The plain daily and every band's, under every rule."""
    recipes = [calendar.recipe(secret, game, day, band) for band in (None, *game.difficulties)]
    entries = (daily_entry(game, day, rule, recipe) for recipe in recipes for rule in game.stock_rules)
    return {entry.field: entry for entry in entries}


def days_lacking(client: Redis, game: Patience, settings: Settings, calendar: Calendar, ahead: int) -> list[date]:
    """Of today and the next `ahead` days, those for which any record is missing or damaged."""
    days = (today(settings.zone) + n * DAY for n in range(ahead + 1))
    fields = [field for day in days for field in daily_entries(game, day, settings.daily_secret, calendar)]
    return sorted({date.fromisoformat(field.name) for field in records.unsound(client, fields)})


def is_todays_sound(client: Redis, game: Patience, settings: Settings, calendar: Calendar) -> bool:
    plain, *_ = daily_entries(game, today(settings.zone), settings.daily_secret, calendar)
    return not records.unsound(client, [plain])


def days_ready(client: Redis, game: Patience, settings: Settings, calendar: Calendar) -> int:
    """How many days in a row are prepared, counting today."""
    for ahead in settings.days_ahead + 1, MAX_DAYS_AHEAD + 1:
        if lacking := days_lacking(client, game, settings, calendar, ahead):
            return (lacking[0] - today(settings.zone)).days
    return MAX_DAYS_AHEAD + 1


def practice_numbers(practice_ahead: int, difficulty: str | None) -> range:
    return range(1, (min(practice_ahead, MOST_IN_A_BAND) if difficulty else practice_ahead) + 1)


def numbers_lacking(client: Redis, game: Patience, difficulty: str | None, numbers: Iterable[int]) -> list[int]:
    fields = {keys.field_of(game.name, "practice", number, difficulty): number for number in numbers}
    return [fields[field] for field in records.unsound(client, list(fields))]


def first_lacking(client: Redis, game: Patience, difficulty: str | None, numbers: range) -> int:
    """The first of these practice numbers that is not stored, or else the next. Full buckets are only counted."""
    buckets = range(numbers[0] // BUCKET, numbers[-1] // BUCKET + 1)
    for some in (buckets[start : start + 128] for start in range(0, len(buckets), 128)):
        pipe = client.pipeline(transaction=False)
        for bucket in some:
            pipe.hlen(keys.bucket(game.name, "practice", bucket, difficulty))
        for bucket, size in zip(some, pipe.execute(raise_on_error=False), strict=True):
            wanted = range(max(bucket * BUCKET, numbers.start), min((bucket + 1) * BUCKET, numbers.stop))
            if size != BUCKET and (lacking := numbers_lacking(client, game, difficulty, wanted)):
                return lacking[0]
    return numbers.stop


def practice_ready(client: Redis, game: Patience) -> int:
    """The number up to which every plain practice deal is stored."""
    return first_lacking(client, game, None, practice_numbers(MAX_NUMBER, None)) - 1
