"""Proving a batch, one leased chunk at a time."""

import time
from collections.abc import Iterable, Iterator
from typing import cast

from redis import RedisError

from dealproof.bulk.rows import Items, as_rows, prove_items, prove_rows
from dealproof.files.own_layouts import OwnLayout
from dealproof.games.catalogue import find_game
from service.logs import log
from service.store.batches.plan import pack_rows
from service.store.batches.scripts import LEASE_SECONDS
from service.store.batches.stored import StoredBatch
from service.store.cache.seed_list import store_proofs
from service.store.overview import count_proofs


class ChunkNotNeeded(Exception):
    """The batch was cancelled or lost, or another worker finished this chunk."""


def prove_next_chunk(batch: StoredBatch, holder: str) -> None:
    """The batch's next job is enqueued first, so that an idle worker can start on it meanwhile."""
    chunk = batch.claim(holder)
    if chunk is None:
        return
    batch.enqueue_next_chunk()
    try:
        _prove_chunk(batch, chunk)
    except ChunkNotNeeded:
        return
    except RedisError:
        raise
    except Exception as error:
        log.exception("chunk failed", batch=batch.id, chunk=chunk)
        batch.release(holder, f"{type(error).__name__}: {error}")
        batch.enqueue_next_chunk()


def _prove_chunk(batch: StoredBatch, chunk: int) -> None:
    plan = batch.plan()
    game = find_game(plan.game)
    items = _renewing_lease(batch, chunk, batch.items(plan, chunk))
    if plan.fills_cache:
        proved = list(prove_items(game, plan.kind, cast(Iterable[int], items), plan.rule, plan.difficulty))
        rows = as_rows(game, plan.kind, proved)
    else:
        proved, rows = [], prove_rows(game, plan.kind, items, plan.rule, plan.difficulty, plan.figures)
    # Once a batch is purged, its Idempotency-Key can give the same id to other work.
    if not batch.renew(chunk) or batch.plan() != plan:
        raise ChunkNotNeeded
    # The cache comes first, so that a finished batch's seeds are all there.
    if proved:
        store_proofs(batch.client, game, plan.kind, proved, plan.difficulty)
    if batch.commit(chunk, pack_rows(rows)):
        count_proofs(batch.client, game.name, rows.verdicts)


def _renewing_lease(batch: StoredBatch, chunk: int, items: Items) -> Iterator[int | OwnLayout]:
    """The items, renewing the chunk's lease along the way, so that a slow worker is not taken for dead."""
    renewed = time.monotonic()
    for item in items:
        if time.monotonic() - renewed > LEASE_SECONDS / 5:
            if not batch.renew(chunk):
                raise ChunkNotNeeded
            renewed = time.monotonic()
        yield item
