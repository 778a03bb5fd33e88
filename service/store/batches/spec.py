"""What a batch was asked to do, how that is cut into chunks, and the stored form of a chunk's items and rows."""

import struct
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, cast

import msgspec
from msgspec import Struct

from dealproof.games.answers import Row
from dealproof.games.catalogue import find_game
from dealproof.games.fields import VERDICTS, Kind, StockRule, Verdict
from dealproof.rows import Items, OwnLayout, Task, encode_rows

_COUNTS = struct.Struct(">III")


class Spec(Struct, omit_defaults=True):
    """The part of a batch that never changes. Its JSON is a stored format. `first` is None for a list of items."""

    game: str
    kind: Kind
    rule: StockRule | None
    cache: bool
    first: int | None
    count: int
    chunk_size: int
    rows: int
    memory: int = msgspec.field(name="bytes")
    """An upper estimate of what the batch will take in Redis."""
    difficulty: str | None = None
    item_bytes: int = 8
    """The width of each number in a stored list."""
    digest: str = ""
    """Tells one request from another, for an Idempotency-Key."""
    figures: bool = False

    @property
    def chunks(self) -> int:
        return -(-self.count // self.chunk_size)

    @property
    def fills_cache(self) -> bool:
        has_default_rule = self.rule == find_game(self.game).default_stock_rule
        return self.cache and has_default_rule and self.kind in ("seeds", "practice")

    def part(self, items: Items, chunk: int) -> Items:
        return items[chunk * self.chunk_size : (chunk + 1) * self.chunk_size]

    def pack_chunks(self, items: Items) -> list[bytes]:
        """Each chunk's items as they are stored. A range needs none."""
        parts = [self.part(items, chunk) for chunk in range(self.chunks if self.first is None else 0)]
        if self.kind == "layouts":
            return [msgspec.msgpack.encode(part) for part in parts]
        return [b"".join([item.to_bytes(self.item_bytes) for item in cast(Sequence[int], part)]) for part in parts]

    def unpack(self, payload: bytes) -> Items:
        if self.kind == "layouts":
            return msgspec.msgpack.decode(payload, type=list[OwnLayout])
        width = self.item_bytes
        return [int.from_bytes(payload[start : start + width]) for start in range(0, len(payload), width)]

    @property
    def task(self) -> Task:
        """Without its items."""
        return Task(find_game(self.game), self.kind, (), self.rule, self.difficulty, self.figures)


class Result(NamedTuple):
    """The rows that a chunk has so far, as stored: a count for each verdict, then the NDJSON, deflated."""

    payload: bytes = _COUNTS.pack(0, 0, 0) + zlib.compress(b"")

    @property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(dict(zip(VERDICTS, _COUNTS.unpack_from(self.payload), strict=True)))

    @property
    def ndjson(self) -> bytes:
        return zlib.decompress(self.payload[_COUNTS.size :])

    def plus(self, rows: list[Row]) -> "Result":
        verdicts = self.verdicts + Counter(row.verdict for row in rows)
        counts = _COUNTS.pack(*(verdicts[verdict] for verdict in VERDICTS))
        return Result(counts + zlib.compress(self.ndjson + encode_rows("ndjson", rows), 3))
