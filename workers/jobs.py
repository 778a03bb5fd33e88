"""The RQ jobs. Each may run twice, late, or not at all: the stored result is the same."""

from collections import Counter
from datetime import date

from rq import get_current_job
from rq.job import Job

from dealproof.bulk.rows import prove_items
from dealproof.games.catalogue import find_game
from dealproof.games.fields import Verdict
from service.logs import log
from service.settings import load_settings
from service.store import queues
from service.store.batches.stored import StoredBatch
from service.store.cache import prepared, records
from service.store.cache.seed_list import store_proofs
from service.store.overview import count_proofs
from workers import planner
from workers.chunks import prove_next_chunk


def _job() -> Job:
    job = get_current_job()
    assert job is not None
    return job


def prove_dailies(game_name: str, days: list[str]) -> None:
    client, game, live = _job().connection, find_game(game_name), planner.live_calendar(load_settings())
    queues.hold_lease(client, planner.dailies_lease(game), planner.LEASE_SECONDS)
    wanted = [] if live.refusal() else map(date.fromisoformat, days)
    verdicts: Counter[Verdict] = Counter()
    for entries in prepared.daily_entries(game, wanted, live.settings.daily_secret, live.calendar).values():
        lacking = records.unsound(client, [entry.field for entry in entries])
        for entry in (entry for entry in entries if entry.field in lacking):
            if lacking[entry.field] is not None:
                log.error("damaged record", key=entry.field.key, field=entry.field.name)
            proofs = entry.prove()
            records.replace(client, entry.field, lacking[entry.field], entry.record(proofs))
            verdicts.update(proof.verdict for proof in proofs.values())
    count_proofs(client, game.name, verdicts)
    log.debug("dailies proved", game=game.name, first=days[0], last=days[-1])
    queues.release_lease(client, planner.dailies_lease(game))
    planner.plan_dailies(prepared.Progress(client), game, live)


def prove_practice(game_name: str, block: int, practice_ahead: int, difficulty: str | None = None) -> None:
    client, game = _job().connection, find_game(game_name)
    series = prepared.series_of(game, difficulty, practice_ahead)
    queues.hold_lease(client, planner.practice_lease(series, block), planner.LEASE_SECONDS)
    planner.plan_practice(prepared.Progress(client), game, practice_ahead)
    numbers = prepared.numbers_lacking(client, series, series.numbers(block))
    proved = list(prove_items(game, "practice", numbers, game.default_stock_rule, difficulty))
    store_proofs(client, game, "practice", proved, difficulty)
    count_proofs(client, game.name, Counter(proof.verdict for _, proofs in proved for proof in proofs.values()))
    log.debug("practice deals proved", series=series.name, block=block, count=len(proved))
    queues.release_lease(client, planner.practice_lease(series, block))


def prove_chunk(batch_id: str) -> None:
    job = _job()
    prove_next_chunk(StoredBatch(job.connection, batch_id), job.id)


take_turn = prove_chunk
"""The name under which it is stored in Redis."""
