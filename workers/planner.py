"""Decides from what is stored what is left to do. Any worker can do it."""

from functools import cache

from redis import Redis

from service.games.catalogue import GAMES
from service.games.game import AnyGame
from service.settings import Settings
from service.store import batches, leases, prepared, queues
from service.store.live_calendar import LiveCalendar
from service.store.prepared import Series

EVERY_SECONDS = 1
LEASE_SECONDS = 20
DAYS_A_JOB = 8
# Bounds the cost of one look for gaps. A pool of a hundred million is swept in a quarter of an hour.
BLOCKS_A_LOOK = 256


@cache
def live_calendar(settings: Settings) -> LiveCalendar:
    """One for the process, so that a forked job has its worker's last good calendar."""
    return LiveCalendar(settings)


def plan(client: Redis, settings: Settings) -> None:
    """One round of planning, unless another worker has just done it."""
    live = live_calendar(settings)
    live.read_file()
    live.compare_with_redis(client)
    if leases.take(client, "planner", EVERY_SECONDS * 0.9):
        for game in GAMES.values():
            plan_dailies(client, game, live)
            plan_practice(client, game, settings.practice_ahead)
        for batch in batches.unfinished(client):
            batch.enqueue_next_chunk()
        batches.drop_expired(client)


def dailies_lease(game: AnyGame) -> str:
    return f"{game.name}:dailies"


def practice_lease(series: Series, block: int) -> str:
    return f"{series.name}:practice:{block}"


def plan_dailies(client: Redis, game: AnyGame, live: LiveCalendar) -> None:
    if live.refusal() or queues.is_waiting(client, queues.PROVE_DAILIES, game.name):
        return
    days = prepared.days_lacking(client, game, live.settings, live.calendar, live.settings.days_ahead)[:DAYS_A_JOB]
    if days and leases.take(client, dailies_lease(game), LEASE_SECONDS):
        queues.enqueue(client, queues.PROVE_DAILIES, game.name, [day.isoformat() for day in days])


def plan_practice(client: Redis, game: AnyGame, practice_ahead: int) -> None:
    """Enqueue the next block with a gap. Its job enqueues the one after, so idle workers join in at once."""
    if not practice_ahead or queues.is_waiting(client, queues.PROVE_PRACTICE, game.name):
        return
    # Players start at 1, so the series that has come least far goes first.
    cursors = {series: prepared.cursor(client, series) for series in prepared.every_series(game)}
    for series in sorted(cursors, key=cursors.__getitem__):
        if (block := _lease_block(client, series, cursors[series], series.last(practice_ahead))) is not None:
            queues.enqueue(client, queues.PROVE_PRACTICE, game.name, block, practice_ahead, series.difficulty)
            return


def _lease_block(client: Redis, series: Series, start: int, last: int) -> int | None:
    every = range(last // prepared.BLOCK + 1)
    blocks = (every[start:] or every)[:BLOCKS_A_LOOK]
    gaps = (block for block, _ in prepared.blocks_lacking(client, series, blocks, last))
    leased = next((block for block in gaps if leases.take(client, practice_lease(series, block), LEASE_SECONDS)), None)
    if (after := (blocks[-1] if leased is None else leased) + 1) != start:
        prepared.move_cursor(client, series, after)
    return leased
