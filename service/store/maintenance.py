"""Walking over everything stored, for `dealproof audit` and `dealproof purge`."""

from collections.abc import Iterator
from datetime import date
from typing import Any, Literal

from redis import Redis, ResponseError

from service.games.game import AnyGame, Kind
from service.store import keys, lua, seed_list
from service.store.entries import AnyEntry, daily_entry, item_entry
from service.store.keys import BUCKET
from service.store.seal import Damaged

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


def every_record(client: Redis, game: AnyGame, secret: str) -> Iterator[tuple[AnyEntry, bytes] | Damaged]:
    """Each daily, practice deal and seed of a game, or what is wrong with a key that cannot be read."""

    def entry_at(kind: Kind | Literal["daily"], number: int, name: str) -> AnyEntry:
        if kind == "daily":
            return daily_entry(game, date.fromisoformat(name), game.rules[number], secret)
        return item_entry(game, kind, number * BUCKET + int(name))

    hashes: list[tuple[Kind | Literal["daily"], int, str]] = [
        ("daily", n, keys.dailies(game.name, rule, secret)) for n, rule in enumerate(game.rules)
    ]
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
                yield entry_at(what, number, field), record
            except ValueError:
                yield Damaged(f"{key} has a stray field {field!r}")


def purge(client: Redis, game: AnyGame, kind: Kind, items: range) -> int:
    """Remove the records of these seeds or practice numbers, and say how many there were."""
    removed = 0
    for number in _bucket_numbers(client, game, kind):
        start = number * BUCKET
        fields = range(max(items.start - start, 0), min(items.stop - start, BUCKET))
        if fields:
            indexes = seed_list.every_index(game) if kind == "seeds" else []
            names = [keys.bucket(game.name, kind, number), *indexes]
            removed += lua.run(client, _PURGE, names, [number, *fields])
    return removed
