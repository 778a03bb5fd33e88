"""The RQ jobs. Each may run twice, late, or not at all: the stored result is the same."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from redis import Redis
from rq import get_current_job

from dealproof.games.catalogue import find_game
from dealproof.games.patience import Patience
from service.logs import log
from service.settings import load_settings
from service.store.batches.stored import StoredBatch
from service.store.cache import prepared, records
from service.store.cache.entries import CacheEntry, item_entry
from service.store.cache.prepared import BLOCK
from service.store.overview import count_proofs
from workers import planner
from workers.chunks import prove_next_chunk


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
    count_proofs(client, game.name, Counter(one.verdict for proofs in proved.values() for one in proofs.values()))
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


def prove_chunk(batch_id: str) -> None:
    prove_next_chunk(StoredBatch(_client(), batch_id))
