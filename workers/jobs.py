"""The RQ jobs. Each may run twice, late, or not at all: the stored result is the same."""

from collections import Counter
from datetime import date

from rq import get_current_job
from rq.job import Job

from service.games.catalogue import find_game
from service.games.game import Verdict
from service.games.rows import prove_items
from service.logs import log
from service.settings import load_settings
from service.store import leases, prepared, records
from service.store.batches import StoredBatch
from service.store.cache import store_proofs
from service.store.entries import daily_entry
from service.store.overview import count_proofs
from workers import planner
from workers.chunks import prove_next_chunk


def _job() -> Job:
    job = get_current_job()
    assert job is not None
    return job


def prove_dailies(game_name: str, days: list[str]) -> None:
    client, game, settings = _job().connection, find_game(game_name), load_settings()
    leases.hold(client, planner.dailies_lease(game), planner.LEASE_SECONDS)
    entries = [
        daily_entry(game, date.fromisoformat(day), rule, settings.daily_secret) for day in days for rule in game.rules
    ]
    lacking = records.unsound(client, [entry.field for entry in entries])
    verdicts: Counter[Verdict] = Counter()
    for entry in entries:
        if entry.field in lacking:
            if lacking[entry.field] is not None:
                log.error("damaged record", key=entry.field.key, field=entry.field.name)
            proofs = entry.prove()
            records.replace(client, entry.field, lacking[entry.field], entry.record(proofs))
            verdicts.update(proof.verdict for proof in proofs.values())
    count_proofs(client, game.name, verdicts)
    log.debug("dailies proved", game=game.name, first=days[0], last=days[-1])
    leases.release(client, planner.dailies_lease(game))
    planner.plan_dailies(client, game, settings)


def prove_practice(game_name: str, block: int, last: int) -> None:
    client, game = _job().connection, find_game(game_name)
    leases.hold(client, planner.practice_lease(game, block), planner.LEASE_SECONDS)
    planner.plan_practice(client, game, last)
    numbers = prepared.numbers_lacking(client, game, prepared.block_numbers(block, last))
    proved = list(prove_items(game, "practice", numbers, game.default_rule))
    store_proofs(client, game, "practice", proved)
    count_proofs(client, game.name, Counter(proof.verdict for _, all_ in proved for proof in all_.values()))
    log.debug("practice deals proved", game=game.name, block=block, count=len(proved))
    leases.release(client, planner.practice_lease(game, block))


def take_turn(batch_id: str) -> None:
    """Prove one chunk of a batch."""
    job = _job()
    prove_next_chunk(StoredBatch(job.connection, batch_id), job.id)
