"""How a batch is cut into chunks, and the stored form of its items and results."""

import struct
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from service.games.catalogue import find_game
from service.games.game import VERDICTS, Kind, Rule, Verdict
from service.games.rows import Rows, chunk_size, rows_per_item
from service.store.batch_shapes import BatchRequest
from service.store.keys import BUCKET

_COUNTS = struct.Struct(">III")

# What Redis spends on a bucket beyond its records: the key, and a member in some of the seed indexes.
_BUCKET_BYTES = 700


class Plan(Struct):
    """The part of a batch that never changes. `first` is None for a list of items."""

    game: str
    kind: Kind
    rule: Rule
    cache: bool
    first: int | None
    count: int
    chunk_size: int
    rows: int
    bytes: int
    """An upper estimate of the Redis memory that the batch will take."""

    @property
    def chunks(self) -> int:
        return -(-self.count // self.chunk_size)

    @property
    def fills_cache(self) -> bool:
        return self.cache and self.kind != "pysol" and self.rule == find_game(self.game).default_rule


def make_plan(request: BatchRequest) -> Plan:
    game, items = find_game(request.game), request.items or []
    first, count = (request.range.first, request.range.count) if request.range else (None, len(items))
    rows = count * rows_per_item(game, request.kind)
    rule = game.parse_rule(request.stock_rule)
    size = rows * game.row_bytes + 8 * len(items)
    plan = Plan(game.name, request.kind, rule, request.cache, first, count, chunk_size(game, request.kind), rows, size)
    if plan.fills_cache:
        buckets = len({item // BUCKET for item in items}) or count // BUCKET + 2
        plan.bytes += rows * game.row_bytes + buckets * _BUCKET_BYTES
    return plan


def pack_items(items: Sequence[int]) -> bytes:
    return struct.pack(f">{len(items)}Q", *items)


def unpack_items(payload: bytes) -> tuple[int, ...]:
    return struct.unpack(f">{len(payload) // 8}Q", payload)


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
