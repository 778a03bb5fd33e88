"""The RQ jobs. Each may run twice, late, or not at all: the stored result is the same."""

from collections import Counter
from datetime import date

from redis import Redis
from rq import get_current_job

from dealproof.bulk.rows import prove_items
from dealproof.games.catalogue import find_game
from service.logs import log
from service.settings import load_settings
from service.store.batches.stored import StoredBatch
from service.store.cache import prepared, records
from service.store.cache.entries import store_items
from service.store.cache.prepared import BLOCK
from service.store.overview import count_proofs
from workers import planner
from workers.chunks import prove_next_chunk


def _client() -> Redis:
    job = get_current_job()
    assert job is not None
    return job.connection


def prove_dailies(game_name: str, days: list[str]) -> None:
    client, game, live = _client(), find_game(game_name), planner.live_calendar(load_settings())
    for day in [] if live.refusal() else map(date.fromisoformat, days):
        entries = prepared.daily_entries(game, day, live.settings.daily_secret, live.calendar)
        lacking = records.unsound(client, list(entries))
        for field in filter(lacking.get, lacking):
            log.error("damaged record", key=field.key, field=field.name)
        proved = {field: entries[field].prove() for field in lacking}
        records.write(client, ((field, entries[field].record(proofs)) for field, proofs in proved.items()))
        count_proofs(client, game.name, Counter(one.verdict for proofs in proved.values() for one in proofs.values()))


def prove_practice(game_name: str, block: int, practice_ahead: int, difficulty: str | None = None) -> None:
    client, game = _client(), find_game(game_name)
    wanted = prepared.practice_numbers(practice_ahead, difficulty)
    numbers = [number for number in range(block * BLOCK, (block + 1) * BLOCK) if number in wanted]
    if lacking := prepared.numbers_lacking(client, game, difficulty, numbers):
        proved = list(prove_items(game, "practice", lacking, game.default_stock_rule, difficulty))
        store_items(client, game, "practice", proved, difficulty)
        count_proofs(client, game.name, Counter(proof.verdict for _, proofs in proved for proof in proofs.values()))
        planner.plan_practice(planner.Progress(client), game, load_settings())


def prove_chunk(batch_id: str) -> None:
    prove_next_chunk(StoredBatch(_client(), batch_id))
