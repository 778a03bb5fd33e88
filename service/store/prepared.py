"""How far ahead deals are proved, and where the gaps are."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from redis import Redis

from service.clock import DAY, today
from service.games.game import AnyGame
from service.games.numbering import MAX_NUMBER
from service.settings import MAX_DAYS_AHEAD, Settings
from service.store import keys, records
from service.store.entries import daily_entry
from service.store.keys import BUCKET

BLOCK = 4 * BUCKET
"""Practice numbers are proved ahead in blocks of this many, aligned with the buckets."""


def days_lacking(client: Redis, game: AnyGame, settings: Settings, ahead: int) -> list[date]:
    """Of today and the next `ahead` days, those without a sound record under every rule."""
    first = today(settings.zone)
    days = [first + n * DAY for n in range(ahead + 1)]
    fields = [daily_entry(game, day, rule, settings.daily_secret).field for day in days for rule in game.rules]
    return sorted({date.fromisoformat(field.name) for field in records.unsound(client, fields)})


def days_ready(client: Redis, game: AnyGame, settings: Settings) -> int:
    """How many days in a row are prepared, counting today."""
    for ahead in settings.days_ahead + 1, MAX_DAYS_AHEAD + 1:
        if lacking := days_lacking(client, game, settings, ahead):
            return (lacking[0] - today(settings.zone)).days
    return MAX_DAYS_AHEAD + 1


def block_numbers(block: int, last: int) -> range:
    return range(max(1, block * BLOCK), min((block + 1) * BLOCK, last + 1))


def numbers_lacking(client: Redis, game: AnyGame, numbers: range) -> list[int]:
    fields = [keys.field_of(game.name, "practice", number) for number in numbers]
    lacking = records.unsound(client, fields)
    return [number for number, field in zip(numbers, fields, strict=True) if field in lacking]


def blocks_lacking(client: Redis, game: AnyGame, blocks: range, last: int) -> Iterator[tuple[int, int]]:
    """Each block with a gap up to `last`, and its first missing number. Full buckets are only counted, cheaply."""
    per_block = BLOCK // BUCKET
    for start in range(0, len(blocks), 32):
        some = blocks[start : start + 32]
        pipe = client.pipeline(transaction=False)
        for bucket in range(some[0] * per_block, (some[-1] + 1) * per_block):
            pipe.hlen(keys.bucket(game.name, "practice", bucket))
        sizes = iter(pipe.execute(raise_on_error=False))
        for block in some:
            is_full = [next(sizes) for _ in range(per_block)] == [BUCKET] * per_block
            if not is_full and (lacking := numbers_lacking(client, game, block_numbers(block, last))):
                yield block, lacking[0]


def practice_ready(client: Redis, game: AnyGame) -> int:
    """The number up to which every practice deal is stored."""
    gaps = blocks_lacking(client, game, range(MAX_NUMBER // BLOCK + 1), MAX_NUMBER)
    return next((number - 1 for _, number in gaps), MAX_NUMBER)


def cursor(client: Redis, game: AnyGame) -> int:
    """The block from which the planner looks for gaps next."""
    block: Any = client.hget(keys.CURSORS, game.name)
    return int(block or 0)


def move_cursor(client: Redis, game: AnyGame, block: int) -> None:
    client.hset(keys.CURSORS, game.name, str(block))
