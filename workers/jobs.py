"""The RQ jobs. Each may run twice, late, or not at all: the stored result is the same."""

import time
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from redis import Redis, RedisError
from rq import get_current_job

from dealproof.games.catalogue import find_game
from dealproof.games.patience import Patience
from dealproof.rows import Items, as_rows, prove_items, rows_per_item
from service.logs import log
from service.settings import load_settings
from service.store import prepared, records, seed_list
from service.store.batches.stored import NoSuchBatch, StoredBatch
from service.store.entries import CacheEntry, item_entry
from service.store.overview import count_proofs
from service.store.prepared import BLOCK
from workers import planner


def _client() -> Redis:
    job = get_current_job()
    assert job is not None
    return job.connection


def _fill(game: Patience, entries: Iterable[CacheEntry]) -> bool:
    """Prove and store those that Redis lacks or holds damaged, and say whether there were any."""
    client, by_field = _client(), {entry.field: entry for entry in entries}
    lacking = records.unsound(client, list(by_field))
    for field in filter(lacking.get, lacking):
        log.error("damaged record", key=field.key, field=field.name)
    proved = {field: by_field[field].prove() for field in lacking}
    records.write(client, ((field, by_field[field].record(proofs)) for field, proofs in proved.items()))
    count_proofs(client, game.name, (one for proofs in proved.values() for one in proofs.values()))
    return bool(proved)


def prove_dailies(game_name: str, days: list[str]) -> None:
    game, live = find_game(game_name), planner.live_calendar(load_settings())
    for day in [] if live.refusal() else map(date.fromisoformat, days):
        _fill(game, prepared.daily_entries(game, day, live.settings.daily_secret, live.calendar).values())


def prove_practice(game_name: str, block: int, practice_ahead: int, difficulty: str | None = None) -> None:
    game, wanted = find_game(game_name), prepared.practice_numbers(practice_ahead, difficulty)
    numbers = (number for number in range(block * BLOCK, (block + 1) * BLOCK) if number in wanted)
    if _fill(game, (item_entry(game, "practice", number, game.default_stock_rule, difficulty) for number in numbers)):
        planner.plan_practice(planner.Progress(_client()), game, load_settings())


# A job starts no item after this long, which is well within its lease. Another job goes on with the chunk.
TURN_SECONDS = 2


def prove_chunk(batch_id: str) -> None:
    prove_next_chunk(StoredBatch(_client(), batch_id))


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
        batch.end("failed", f"chunk {chunk} failed: {type(error).__name__}: {error}")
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
    if batch.commit(chunk, before, rows, is_whole=len(proved) == len(left)):
        count_proofs(batch.client, game.name, rows)


def _for_one_turn(items: Items) -> Iterator[Any]:
    end = time.monotonic() + TURN_SECONDS
    for item in items:
        yield item
        if time.monotonic() > end:
            return
