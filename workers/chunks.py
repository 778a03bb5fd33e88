"""Proving a batch, one leased chunk at a time."""

import time
from collections.abc import Iterator
from typing import Any

from redis import RedisError

from dealproof.bulk.rows import Items, as_rows, prove_items, rows_per_item
from dealproof.games.catalogue import find_game
from service.logs import log
from service.store.batches.stored import NoSuchBatch, StoredBatch
from service.store.cache import records, seed_list
from service.store.cache.entries import item_entry
from service.store.overview import count_proofs

# A job starts no item after this long, which is well within its lease. Another job goes on with the chunk.
TURN_SECONDS = 2


def prove_next_chunk(batch: StoredBatch) -> None:
    chunk = batch.claim()
    if chunk is None:
        return
    batch.enqueue_next_chunk()  # So that an idle worker can start on it meanwhile.
    try:
        _add_rows(batch, chunk)
    except NoSuchBatch:
        return
    except (RedisError, MemoryError):
        raise  # These may pass, and the chunk is leased again. Any other error would come back each time.
    except Exception as error:
        log.exception("chunk failed", batch=batch.id, chunk=chunk)
        batch.fail(f"chunk {chunk} failed: {type(error).__name__}: {error}")
    batch.enqueue_next_chunk()


def _add_rows(batch: StoredBatch, chunk: int) -> None:
    spec, _ = batch.read()
    game, before = find_game(spec.game), batch.result(chunk)
    rows_each = rows_per_item(game, spec.kind)
    left = batch.items(spec, chunk)[before.verdicts.total() // rows_each if before else 0 :]
    proved = list(prove_items(spec.task, _for_one_turn(left)))
    rows = as_rows(spec.task, proved)
    # Once a batch is purged, its Idempotency-Key can give the same id to other work.
    spec_now, state = batch.read()
    if state.ended_at or spec_now != spec:
        return
    if spec.fills_cache:  # The cache comes first, so that a finished batch's seeds are all there.
        entries = ((item_entry(game, spec.kind, item, spec.rule, spec.difficulty), proofs) for item, proofs in proved)
        records.write(batch.client, ((entry.field, entry.record(proofs)) for entry, proofs in entries))
        if spec.kind == "seeds":
            seed_list.add(batch.client, game, (proofs[0] for _, proofs in proved))
    if batch.commit(chunk, before, rows, is_whole=rows.verdicts.total() == len(left) * rows_each):
        count_proofs(batch.client, game.name, rows.verdicts)


def _for_one_turn(items: Items) -> Iterator[Any]:
    end = time.monotonic() + TURN_SECONDS
    for item in items:
        yield item
        if time.monotonic() > end:
            return
