"""What workers keep proved ahead of time, and where the gaps are."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple

from redis import Redis

from dealproof.calendar.model import Calendar
from dealproof.games.patience import Patience
from dealproof.numbering import MAX_NUMBER
from service.clock import DAY, today
from service.settings import MAX_DAYS_AHEAD, Settings
from service.store import keys
from service.store.cache import records
from service.store.cache.entries import DealEntry, daily_entry
from service.store.keys import BUCKET

BLOCK = 4 * BUCKET
"""Practice numbers are proved ahead in blocks of this many, aligned with the buckets."""
MOST_IN_A_BAND = 1000
"""A band's deal costs six proofs or so, and few players climb further than this."""


class Series(NamedTuple):
    """A game's practice deals from 1 to `last`: the plain ones, or those of one band."""

    game: Patience
    difficulty: str | None
    last: int

    @property
    def name(self) -> str:
        return f"{self.game.name}:{self.difficulty}" if self.difficulty else self.game.name

    @property
    def subject(self) -> str:
        return f"{self.name}:{self.last}"

    @property
    def blocks(self) -> range:
        return range(self.last // BLOCK + 1 if self.last else 0)

    def numbers(self, block: int) -> range:
        return range(max(1, block * BLOCK), min((block + 1) * BLOCK, self.last + 1))


def series_of(game: Patience, difficulty: str | None, practice_ahead: int) -> Series:
    return Series(game, difficulty, min(practice_ahead, MOST_IN_A_BAND) if difficulty else practice_ahead)


def every_series(game: Patience, practice_ahead: int) -> list[Series]:
    return [series_of(game, difficulty, practice_ahead) for difficulty in (None, *game.difficulties)]


class Progress:
    """What the planner has found whole. Redis forgets it after an hour, so that any new gap is found in the end."""

    def __init__(self, client: Redis) -> None:
        self.client = client
        self._held: Any = client.hgetall(keys.PROGRESS)

    def get(self, subject: str) -> str:
        return str(self._held.get(subject.encode(), b"").decode())

    def note(self, subject: str, how_far: str) -> None:
        pipe = self.client.pipeline()
        pipe.hset(keys.PROGRESS, subject, how_far)
        pipe.expire(keys.PROGRESS, 3600)
        pipe.execute()


def daily_entries(game: Patience, days: Iterable[date], secret: str, calendar: Calendar) -> dict[date, list[DealEntry]]:
    """For each day, the plain daily and every band's, under every rule."""
    entries = {}
    for day in days:
        recipes = dict.fromkeys(calendar.recipe(secret, game, day, band) for band in (None, *game.difficulties))
        entries[day] = [daily_entry(game, day, rule, recipe) for recipe in recipes for rule in game.stock_rules]
    return entries


def days_lacking(client: Redis, game: Patience, settings: Settings, calendar: Calendar, ahead: int) -> list[date]:
    """Of today and the next `ahead` days, those for which any record is missing or damaged."""
    first = today(settings.zone)
    entries = daily_entries(game, (first + n * DAY for n in range(ahead + 1)), settings.daily_secret, calendar)
    unsound = records.unsound(client, [entry.field for each in entries.values() for entry in each])
    return sorted({date.fromisoformat(field.name) for field in unsound})


def is_todays_sound(client: Redis, game: Patience, settings: Settings, calendar: Calendar) -> bool:
    day = today(settings.zone)
    entry = daily_entry(game, day, game.default_stock_rule, calendar.recipe(settings.daily_secret, game, day))
    return not records.unsound(client, [entry.field])


def days_ready(client: Redis, game: Patience, settings: Settings, calendar: Calendar) -> int:
    """How many days in a row are prepared, counting today."""
    for ahead in settings.days_ahead + 1, MAX_DAYS_AHEAD + 1:
        if lacking := days_lacking(client, game, settings, calendar, ahead):
            return (lacking[0] - today(settings.zone)).days
    return MAX_DAYS_AHEAD + 1


def numbers_lacking(client: Redis, series: Series, numbers: Iterable[int]) -> list[int]:
    fields = {number: keys.field_of(series.game.name, "practice", number, series.difficulty) for number in numbers}
    lacking = records.unsound(client, list(fields.values())) if fields else {}
    return [number for number, field in fields.items() if field in lacking]


def blocks_lacking(client: Redis, series: Series, blocks: range) -> Iterator[tuple[int, int]]:
    """Each block with a gap, and its first missing number. Full buckets are only counted, cheaply."""
    per_block = BLOCK // BUCKET
    for start in range(0, len(blocks), 32):
        some = blocks[start : start + 32]
        buckets = range(some[0] * per_block, (some[-1] + 1) * per_block)
        pipe = client.pipeline(transaction=False)
        for bucket in buckets:
            pipe.hlen(keys.bucket(series.game.name, "practice", bucket, series.difficulty))
        sizes = zip(buckets, pipe.execute(raise_on_error=False), strict=True)
        # There is no deal 0, so the first bucket is full with one less.
        short = {bucket for bucket, size in sizes if size != (BUCKET if bucket else BUCKET - 1)}
        for block in sorted({bucket // per_block for bucket in short}):
            doubtful = (number for number in series.numbers(block) if number // BUCKET in short)
            if lacking := numbers_lacking(client, series, doubtful):
                yield block, lacking[0]


def practice_ready(client: Redis, game: Patience) -> int:
    """The number up to which every plain practice deal is stored."""
    series = Series(game, None, MAX_NUMBER)
    gaps = blocks_lacking(client, series, series.blocks)
    return next((number - 1 for _, number in gaps), MAX_NUMBER)
