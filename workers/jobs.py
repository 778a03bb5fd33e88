"""The RQ jobs. Each may run twice, late, or not at all: the stored result is the same."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from redis import Redis, RedisError
from rq import get_current_job
from rq.job import Job

from service.games.catalogue import find_game
from service.games.game import AnyGame, Kind, Verdict
from service.games.rows import Proved, as_rows, prove_items
from service.logs import log
from service.settings import load_settings
from service.store import ahead, leases, records, seed_list
from service.store.batch_plan import pack_rows
from service.store.batch_scripts import LEASE_SECONDS
from service.store.batches import StoredBatch
from service.store.overview import count_proofs
from service.store.slots import daily_slot, practice_slot, seed_slot
from workers import planner


class Unwanted(Exception):
    """The batch was cancelled or lost, or another worker finished this chunk."""


def _job() -> Job:
    job = get_current_job()
    assert job is not None
    return job


def _keep(client: Redis, game: AnyGame, kind: Kind, proved: Sequence[Proved]) -> None:
    """Store proofs under the default rule where the public routes look for them."""
    make = seed_slot if kind == "seeds" else practice_slot
    slots = ((make(game, item, game.rules[0]), proofs) for item, proofs in proved)
    records.write(client, ((slot.place, slot.record(proofs)) for slot, proofs in slots))
    if kind == "seeds":
        seed_list.index(client, game, {seed: proofs[0] for seed, proofs in proved})


def prove_dailies(game_name: str, days: list[str]) -> None:
    client, game, settings = _job().connection, find_game(game_name), load_settings()
    leases.hold(client, planner.dailies_lease(game), planner.LEASE_SECONDS)
    slots = [
        daily_slot(game, date.fromisoformat(day), rule, settings.daily_secret) for day in days for rule in game.rules
    ]
    lacking = records.unsound(client, [slot.place for slot in slots])
    verdicts: Counter[Verdict] = Counter()
    for slot in slots:
        if slot.place in lacking:
            if lacking[slot.place] is not None:
                log.error("damaged record", key=slot.place.key, field=slot.place.field)
            proofs = slot.prove()
            records.replace(client, slot.place, lacking[slot.place], slot.record(proofs))
            verdicts.update(proof.verdict for proof in proofs.values())
    count_proofs(client, game.name, verdicts)
    log.debug("dailies proved", game=game.name, first=days[0], last=days[-1])
    leases.release(client, planner.dailies_lease(game))
    planner.plan_dailies(client, game, settings)


def prove_practice(game_name: str, block: int, last: int) -> None:
    client, game = _job().connection, find_game(game_name)
    leases.hold(client, planner.practice_lease(game, block), planner.LEASE_SECONDS)
    planner.plan_practice(client, game, last)
    numbers = ahead.numbers_lacking(client, game, ahead.block_numbers(block, last))
    proved = list(prove_items(game, "practice", numbers, game.rules[0]))
    _keep(client, game, "practice", proved)
    count_proofs(client, game.name, Counter(proof.verdict for _, all_ in proved for proof in all_.values()))
    log.debug("practice deals proved", game=game.name, block=block, count=len(proved))
    leases.release(client, planner.practice_lease(game, block))


def take_turn(batch_id: str) -> None:
    """Prove one chunk of a batch, after sending the batch to the back of the queue for its next."""
    job = _job()
    batch = StoredBatch(job.connection, batch_id)
    chunk = batch.claim(job.id)
    if chunk is None:
        return
    batch.offer_turn()
    try:
        _prove_chunk(batch, chunk)
    except Unwanted:
        return
    except RedisError:
        raise
    except Exception as error:
        log.exception("chunk failed", batch=batch_id, chunk=chunk)
        batch.release(job.id, f"{type(error).__name__}: {error}")
        batch.offer_turn()


def _prove_chunk(batch: StoredBatch, chunk: int) -> None:
    plan = batch.plan()
    game = find_game(plan.game)
    proved = list(prove_items(game, plan.kind, _while_wanted(batch, chunk, batch.items(plan, chunk)), plan.rule))
    rows = as_rows(game, plan.kind, proved)
    if not batch.renew(chunk):
        raise Unwanted
    # The cache comes first, so that a finished batch's seeds are all there.
    if plan.fills_cache:
        _keep(batch.client, game, plan.kind, proved)
    if batch.commit(chunk, pack_rows(rows)):
        count_proofs(batch.client, game.name, rows.verdicts)


def _while_wanted(batch: StoredBatch, chunk: int, items: Iterable[int]) -> Iterator[int]:
    """The items, renewing the chunk's lease along the way, so that a slow worker is not taken for dead."""
    renewed = time.monotonic()
    for item in items:
        if time.monotonic() - renewed > LEASE_SECONDS / 5:
            if not batch.renew(chunk):
                raise Unwanted
            renewed = time.monotonic()
        yield item
