"""Decides from what is stored what is left to do. It keeps nothing in memory, so any worker can be it."""

from redis import Redis

from service.games.catalogue import GAMES
from service.games.game import AnyGame
from service.settings import Settings
from service.store import batches, identity, leases, prepared, queues

EVERY_SECONDS = 1
LEASE_SECONDS = 20
DAYS_A_JOB = 8
# Bounds the cost of one look for gaps. A pool of a hundred million is swept in a quarter of an hour.
BLOCKS_A_LOOK = 256


def plan(client: Redis, settings: Settings) -> None:
    """One round of planning, unless another worker has just done it."""
    identity.claim(client, settings)
    if not leases.take(client, "planner", EVERY_SECONDS * 0.9):
        return
    for game in GAMES.values():
        plan_dailies(client, game, settings)
        plan_practice(client, game, settings.practice_ahead)
    for batch in batches.unfinished(client):
        batch.enqueue_next_chunk()
    batches.drop_expired(client)


def dailies_lease(game: AnyGame) -> str:
    return f"{game.name}:dailies"


def practice_lease(game: AnyGame, block: int) -> str:
    return f"{game.name}:practice:{block}"


def plan_dailies(client: Redis, game: AnyGame, settings: Settings) -> None:
    if queues.is_waiting(client, queues.PROVE_DAILIES, game.name):
        return
    days = prepared.days_lacking(client, game, settings, settings.days_ahead)[:DAYS_A_JOB]
    if days and leases.take(client, dailies_lease(game), LEASE_SECONDS):
        queues.enqueue(client, queues.PROVE_DAILIES, game.name, [day.isoformat() for day in days])


def plan_practice(client: Redis, game: AnyGame, last: int) -> None:
    """Queue the next block with a gap. Its job queues the one after, so idle workers join in at once."""
    if not last or queues.is_waiting(client, queues.PROVE_PRACTICE, game.name):
        return
    every = range(last // prepared.BLOCK + 1)
    start = prepared.cursor(client, game)
    blocks = (every[start:] or every)[:BLOCKS_A_LOOK]
    for block, _ in prepared.blocks_lacking(client, game, blocks, last):
        if leases.take(client, practice_lease(game, block), LEASE_SECONDS):
            queues.enqueue(client, queues.PROVE_PRACTICE, game.name, block, last)
            break
    else:
        block = blocks[-1]
    if block + 1 != start:
        prepared.move_cursor(client, game, block + 1)
