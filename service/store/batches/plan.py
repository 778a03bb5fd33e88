"""How a batch is cut into chunks, and the stored form of its items and results."""

import hashlib
import struct
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, cast

import msgspec
from msgspec import Struct

from dealproof.bulk.rows import Items, Rows, Task, chunk_size, rows_per_item
from dealproof.files.own_layouts import OwnLayout
from dealproof.games.catalogue import find_game
from dealproof.games.fields import VERDICTS, Kind, StockRule, Verdict
from service.store.keys import BUCKET

_COUNTS = struct.Struct(">III")

# What Redis spends on a bucket beyond its records: the key, and a member in some of the seed indexes.
_BUCKET_BYTES = 700
# Enough for any PySolFC number. Other numbers take eight bytes.
_PYSOL_BYTES = 9


class Plan(Struct, omit_defaults=True):
    """The part of a batch that never changes. `first` is None for a list of items."""

    game: str
    kind: Kind
    rule: StockRule | None
    cache: bool
    first: int | None
    count: int
    chunk_size: int
    rows: int
    bytes: int
    """An upper estimate of the Redis memory that the batch will take."""
    difficulty: str | None = None
    item_bytes: int = 8
    """The width of each number in a stored list."""
    digest: str = ""
    """The same for two requests only if they ask for the same work."""
    figures: bool = False

    @property
    def chunks(self) -> int:
        return -(-self.count // self.chunk_size)

    @property
    def fills_cache(self) -> bool:
        return (
            self.cache and self.kind in ("seeds", "practice") and self.rule == find_game(self.game).default_stock_rule
        )


def make_plan(task: Task, cache: bool) -> tuple[Plan, list[bytes]]:
    """The plan, and unless the items are a range, each chunk's items as they are stored."""
    game, kind, items, rule, difficulty, figures, *_ = task
    first = items.start if isinstance(items, range) else None
    rows = len(items) * rows_per_item(game, kind)
    size = chunk_size(game, kind, difficulty, figures and rule != game.default_stock_rule)
    plan = Plan(game.name, kind, rule, cache, first, len(items), size, rows, 0, difficulty, figures=figures)
    if kind == "pysol":
        plan.item_bytes = _PYSOL_BYTES
    lists = [pack_items(plan, part) for part in task.parts(plan.chunk_size)] if first is None else []
    asked = msgspec.json.encode(
        [game.name, kind, rule, cache, difficulty, first, len(items), *([True] if figures else [])]
    )
    plan.digest = hashlib.sha256(b"".join([asked, *lists])).hexdigest()[:32]
    plan.bytes = _estimate_bytes(plan, items, sum(map(len, lists)))
    return plan, lists


def _estimate_bytes(plan: Plan, items: Items, list_bytes: int) -> int:
    row_bytes = plan.rows * find_game(plan.game).row_bytes
    if plan.kind == "layouts":
        return row_bytes + 2 * list_bytes  # Each label is stored again in its row.
    if not plan.fills_cache:
        return row_bytes + list_bytes
    if isinstance(items, range):
        buckets = len(items) // BUCKET + 2
    else:
        buckets = len({item // BUCKET for item in cast(Sequence[int], items)})
    return 2 * row_bytes + list_bytes + buckets * _BUCKET_BYTES


def pack_items(plan: Plan, items: Items) -> bytes:
    if plan.kind == "layouts":
        return msgspec.msgpack.encode(items)
    return b"".join([item.to_bytes(plan.item_bytes) for item in cast(Sequence[int], items)])


def unpack_items(plan: Plan, payload: bytes) -> Items:
    if plan.kind == "layouts":
        return msgspec.msgpack.decode(payload, type=list[OwnLayout])
    width = plan.item_bytes
    return [int.from_bytes(payload[start : start + width]) for start in range(0, len(payload), width)]


class Result(NamedTuple):
    """A chunk's rows as stored: a count for each verdict, then the NDJSON, deflated."""

    payload: bytes

    @property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(dict(zip(VERDICTS, _COUNTS.unpack_from(self.payload), strict=True)))

    @property
    def ndjson(self) -> bytes:
        return zlib.decompress(self.payload[_COUNTS.size :])


def pack_rows(rows: Rows) -> Result:
    counts = _COUNTS.pack(*(rows.verdicts[verdict] for verdict in VERDICTS))
    return Result(counts + zlib.compress(rows.ndjson, 3))
