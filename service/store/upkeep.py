"""Walking over everything stored, for `dealproof audit` and `dealproof purge`."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import msgspec
from redis import Redis, ResponseError

from service.games.catalogue import find_game
from service.games.errors import BadInput
from service.games.game import AnyGame, Kind
from service.store import keys, seed_list
from service.store.batch_plan import Plan, Result
from service.store.batches import NoSuchBatch, StoredBatch
from service.store.keys import BUCKET
from service.store.seal import Damaged
from service.store.slots import Slot, daily_slot, practice_slot, seed_slot

_PURGE = """
local removed = redis.call('HDEL', KEYS[1], unpack(ARGV, 2))
if redis.call('EXISTS', KEYS[1]) == 0 then
  for i = 2, #KEYS do redis.call('ZREM', KEYS[i], ARGV[1]) end
end
return removed
"""


def _bucket_numbers(client: Redis, game: AnyGame, kind: Kind) -> list[int]:
    names: Any = client.scan_iter(keys.bucket(game.name, kind, "*"), count=5000)
    return sorted({int(number) for name in names if (number := name.rpartition(b":")[2]).isdigit()})


def _fields(client: Redis, key: str) -> dict[str, bytes]:
    try:
        held: Any = client.hgetall(key)
    except ResponseError as error:
        raise Damaged(f"{key} cannot be read: {error}") from None
    return {field.decode(errors="replace"): record for field, record in held.items()}


def every_record(client: Redis, game: AnyGame, secret: str) -> Iterator[tuple[Slot, bytes] | Damaged]:
    """Each daily, practice deal and seed of a game, or what is wrong with a key that cannot be read."""

    def slot_at(kind: str, number: int, field: str) -> Slot:
        if kind == "daily":
            return daily_slot(game, date.fromisoformat(field), game.rules[number], secret)
        make = practice_slot if kind == "practice" else seed_slot
        return make(game, number * BUCKET + int(field), game.rules[0])

    hashes = [("daily", n, keys.dailies(game.name, rule, secret)) for n, rule in enumerate(game.rules)]
    kinds: tuple[Kind, ...] = ("practice", "seeds")
    for kind in kinds:
        hashes += [(kind, n, keys.bucket(game.name, kind, n)) for n in _bucket_numbers(client, game, kind)]
    for what, number, key in hashes:
        try:
            held = _fields(client, key)
        except Damaged as error:
            yield error
            continue
        for field, record in held.items():
            try:
                yield slot_at(what, number, field), record
            except ValueError:
                yield Damaged(f"{key} has a stray field {field!r}")


def _replay_rows(game: AnyGame, plan: Plan, result: Result) -> None:
    rows: list[Any] = msgspec.json.Decoder(game.shapes.row).decode_lines(result.ndjson)
    for row in rows:
        if row.solution is not None:
            layout = game.lay_out("pysol", row.item) if row.seed is None else game.lay_out("seeds", row.seed)
            rule = {"stock_rule": plan.rule} if plan.rule else {}
            question: Any = game.shapes.question
            outcome: Any = game.replay(question(layout=layout, moves=row.solution, **rule))
            if outcome.cleared != (row.verdict == "clearable"):
                raise BadInput(f"the solution of item {row.item} does not bear out its verdict")


def audit_batch(batch: StoredBatch) -> Iterator[Damaged | None]:
    """For each stored chunk of results, what is wrong with it, if anything."""
    try:
        plan = batch.plan()
    except NoSuchBatch:
        return
    except Damaged as error:
        yield error
        return
    for chunk in range(plan.chunks):
        try:
            if result := batch.result(chunk):
                _replay_rows(find_game(plan.game), plan, result)
                yield None
        except (Damaged, BadInput) as error:
            yield Damaged(f"chunk {chunk} of batch {batch.id}: {error}")


def purge(client: Redis, game: AnyGame, kind: Kind, items: range) -> int:
    """Remove the records of these seeds or practice numbers, and say how many there were."""
    removed = 0
    for number in _bucket_numbers(client, game, kind):
        start = number * BUCKET
        fields = range(max(items.start - start, 0), min(items.stop - start, BUCKET))
        if fields:
            indexes = seed_list.every_index(game) if kind == "seeds" else []
            names = [keys.bucket(game.name, kind, number), *indexes]
            count: Any = client.eval(_PURGE, len(names), *names, number, *fields)
            removed += count
    return removed
