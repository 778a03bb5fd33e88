"""Result rows: the same for a batch on a service and for `dealproof verify`."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias, cast

import msgspec

from service.games.game import AnyGame, Kind, Proof, Row, Rule, Verdict
from service.games.numbering import practice_candidates

Format: TypeAlias = Literal["ndjson", "csv"]

# A second or two of work: long enough to hide the cost of a job, short enough to take turns.
CHUNK_ROWS = 4096

_ENCODER = msgspec.json.Encoder()


class Task(NamedTuple):
    game: AnyGame
    kind: Kind
    items: Sequence[int]
    rule: Rule

    def parts(self, size: int) -> Iterator[Sequence[int]]:
        return (self.items[start : start + size] for start in range(0, len(self.items), size))


class Proved(NamedTuple):
    """An item with its proofs, by candidate index (0 unless the item is a practice number)."""

    item: int
    proofs: dict[int, Proof]


class Rows(NamedTuple):
    ndjson: bytes
    verdicts: Counter[Verdict]


def rows_per_item(game: AnyGame, kind: Kind) -> int:
    return game.round_size if kind == "practice" else 1


def chunk_size(game: AnyGame, kind: Kind) -> int:
    return CHUNK_ROWS // rows_per_item(game, kind)


def prove_item(game: AnyGame, kind: Kind, item: int, rule: Rule, difficulty: str | None = None) -> dict[int, Proof]:
    """Whole proofs, with their figures under `rule`. `difficulty` is for practice numbers."""
    if kind == "practice":
        return game.choose(practice_candidates(item), rule, difficulty)
    return {0: game.prove_layout(game.lay_out(kind, item), rule, item if kind == "seeds" else None)}


def prove_items(
    game: AnyGame, kind: Kind, items: Iterable[int], rule: Rule, difficulty: str | None = None
) -> Iterator[Proved]:
    """Proofs for result rows, which have figures only under the default rule."""
    for item in items:
        if kind == "practice":
            proofs = prove_item(game, kind, item, game.default_rule, difficulty)
            if rule != game.default_rule:
                proofs = {index: game.check(one.layout, rule, one.seed) for index, one in proofs.items()}
        else:
            proofs = {0: game.check(game.lay_out(kind, item), rule, item if kind == "seeds" else None)}
        yield Proved(item, proofs)


def as_rows(game: AnyGame, kind: Kind, proved: Iterable[Proved]) -> Rows:
    rows = [game.row(proof, kind, item) for item, proofs in proved for proof in proofs.values()]
    return Rows(_ENCODER.encode_lines(rows), Counter(row.verdict for row in rows))


def prove_rows(game: AnyGame, kind: Kind, items: Iterable[int], rule: Rule, difficulty: str | None = None) -> Rows:
    return as_rows(game, kind, prove_items(game, kind, items, rule, difficulty))


def decode_rows(game: AnyGame, ndjson: bytes) -> list[Row]:
    return msgspec.json.Decoder(game.shapes.row).decode_lines(ndjson)


def _columns(game: AnyGame) -> tuple[str, ...]:
    return cast(type[msgspec.Struct], game.shapes.row).__struct_fields__


def header(game: AnyGame, format: Format) -> bytes:
    return ",".join(_columns(game)).encode() + b"\n" if format == "csv" else b""


def render(game: AnyGame, format: Format, ndjson: bytes) -> bytes:
    """Rows in the format asked for, without the header."""
    if format == "ndjson":
        return ndjson
    out = io.StringIO()
    writer, columns = csv.writer(out, lineterminator="\n"), _columns(game)
    for row in decode_rows(game, ndjson):
        cells = {name: getattr(row, name) for name in columns}
        if row.solution is not None:
            cells["solution"] = game.solution_text(row.solution)
        writer.writerow(cells.values())
    return out.getvalue().encode()
