"""Walking over everything stored, for `dealproof audit` and `dealproof purge`."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from itertools import product
from typing import Any, Literal, TypeAlias

from redis import Redis, ResponseError

from dealproof.calendar.model import Recipe
from dealproof.errors import BadInput
from dealproof.games.catalogue import find_game
from dealproof.games.fields import Kind, Layout, StockRule
from dealproof.games.patience import Patience
from dealproof.parsing import parse_pysol
from dealproof.rows import Items, OwnLayout, decode_rows
from service.store import keys, records, seed_list
from service.store.batches.spec import Result, Spec
from service.store.batches.stored import NoSuchBatch, StoredBatch
from service.store.connection import run_script
from service.store.entries import CacheEntry, daily_entry, item_entry
from service.store.keys import BUCKET
from service.store.records import Damaged

Audited: TypeAlias = tuple[Literal["sound", "failed", "repaired"], str]
"""What came of one record, and its fault if it had one."""

_PURGE = """
local removed = redis.call('HDEL', KEYS[1], unpack(ARGV, 2))
if redis.call('EXISTS', KEYS[1]) == 0 then
  for i = 2, #KEYS do redis.call('ZREM', KEYS[i], ARGV[1]) end
end
return removed
"""


def _bucket_numbers(client: Redis, game: Patience, kind: Kind, difficulty: str | None) -> list[int]:
    names: Any = client.scan_iter(keys.bucket(game.name, kind, "*", difficulty), count=5000)
    return sorted({int(number) for name in names if (number := name.rpartition(b":")[2]).isdigit()})


def _daily_at(game: Patience, rule: StockRule | None, recipe: Recipe, name: str) -> CacheEntry:
    return daily_entry(game, date.fromisoformat(name), rule, recipe)


def _item_at(game: Patience, kind: Kind, difficulty: str | None, bucket: int, name: str) -> CacheEntry:
    return item_entry(game, kind, bucket * BUCKET + int(name), game.default_stock_rule, difficulty)


def _hashes(
    client: Redis, game: Patience, recipes: Iterable[Recipe]
) -> Iterator[tuple[str, Callable[[str], CacheEntry]]]:
    """Each key that may hold records, and what makes an entry of a field's name."""
    bands = None, *game.difficulties
    for rule, recipe in product(game.stock_rules, recipes):
        yield keys.dailies(game.name, rule, *recipe), partial(_daily_at, game, rule, recipe)
    series: list[tuple[Kind, str | None]] = [("seeds", None), *(("practice", band) for band in bands)]
    for kind, band in series:
        for number in _bucket_numbers(client, game, kind, band):
            yield keys.bucket(game.name, kind, number, band), partial(_item_at, game, kind, band, number)


def audit_game(client: Redis, game: Patience, recipes: Iterable[Recipe], repair: bool) -> Iterator[Audited]:
    """Replays each daily, practice deal and seed."""
    for key, entry_at in _hashes(client, game, recipes):
        try:
            held: Any = client.hgetall(key)
        except ResponseError as error:
            yield "failed", f"{key} cannot be read: {error}"
            continue
        for name, record in held.items():
            try:
                (entry := entry_at(name.decode())).load(record)
                yield "sound", ""
            except Damaged as error:
                if repair:
                    records.write(client, [(entry.field, entry.record(entry.prove()))])
                yield "repaired" if repair else "failed", str(error)
            except ValueError:
                yield "failed", f"{key} has a stray field {name.decode(errors='replace')!r}"


def purge(client: Redis, game: Patience, kind: Kind, items: range, difficulty: str | None = None) -> int:
    """Remove the records of these seeds or practice numbers, and say how many there were."""
    removed = 0
    for number in _bucket_numbers(client, game, kind, difficulty):
        start = number * BUCKET
        fields = range(max(items.start - start, 0), min(items.stop - start, BUCKET))
        if fields:
            indexes = seed_list.every_index(game) if kind == "seeds" else []
            names = [keys.bucket(game.name, kind, number, difficulty), *indexes]
            removed += run_script(client, _PURGE, names, [number, *fields])
    client.delete(keys.PROGRESS)
    return removed


def _replay_rows(spec: Spec, items: Items, result: Result) -> None:
    game, rule = find_game(spec.game), dict[str, Any]({"stock_rule": spec.rule} if spec.rule else {})
    layouts: dict[object, Layout] = {own.item: own.layout(game) for own in items if isinstance(own, OwnLayout)}
    for row in decode_rows(game, result.ndjson):
        if row.solution is None:
            continue
        layout = game.lay_out("pysol", parse_pysol(str(row.item))) if row.kind == "pysol" else layouts.get(row.item)
        question = game.types.question(None if layout else row.seed, layout, row.solution, **rule)
        if game.replay(question).cleared != (row.verdict == "clearable"):
            raise BadInput(f"the solution of item {row.item} does not bear out its verdict")


def audit_batch(batch: StoredBatch) -> Iterator[Audited]:
    """Replays each stored chunk of results."""
    try:
        spec, _ = batch.read()
    except NoSuchBatch as error:
        if batch.client.exists(batch.keys.state):
            yield "failed", str(error)
        return
    for chunk in range(spec.chunks):
        try:
            if result := batch.result(chunk):
                _replay_rows(spec, batch.items(spec, chunk), result)
                yield "sound", ""
        except (Damaged, BadInput) as error:
            yield "failed", f"chunk {chunk} of batch {batch.id}: {error}"
