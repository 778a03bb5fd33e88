"""Result rows: the same for a batch on a service and for `dealproof verify`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias, cast

import msgspec

from service.games.game import AnyGame, Kind, Proof, Row, Rule, Verdict
from service.games.numbering import practice_candidates
from service.games.own_layouts import OwnLayout, true_seed

Format: TypeAlias = Literal["ndjson", "csv"]
Items: TypeAlias = Sequence[int] | Sequence[OwnLayout]
"""Layouts for the kind `layouts`, and numbers for the others."""

# A second or two of work: long enough to hide the cost of a job, short enough to take turns.
CHUNK_ROWS = 4096

_ENCODER = msgspec.json.Encoder()
_PLAIN_CELL = re.compile(r"[\w./-]*")
_FORMULA = re.compile(r"\s*[-=+@]|[\t\r\n]")


class Task(NamedTuple):
    game: AnyGame
    kind: Kind
    items: Items
    rule: Rule
    difficulty: str | None = None

    def parts(self, size: int) -> Iterator[Items]:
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


def chunk_size(game: AnyGame, kind: Kind, difficulty: str | None = None) -> int:
    """Finding a deal in one band takes about as many proofs as there are bands."""
    return CHUNK_ROWS // rows_per_item(game, kind) // (len(game.difficulties) if difficulty else 1)


def prove_item(game: AnyGame, kind: Kind, item: int, rule: Rule, difficulty: str | None = None) -> dict[int, Proof]:
    """Whole proofs, with their figures under `rule`. `difficulty` is for practice numbers."""
    if kind == "practice":
        candidates = practice_candidates(item)
        return game.choose(candidates, rule, difficulty) if difficulty else game.choose(candidates, rule)
    assert kind != "layouts"
    return {0: game.prove_layout(game.lay_out(kind, item), rule, item if kind == "seeds" else None)}


def prove_items(
    game: AnyGame, kind: Kind, items: Iterable[int], rule: Rule, difficulty: str | None = None
) -> Iterator[Proved]:
    """Proofs for result rows, which have figures only under the default rule."""
    assert kind != "layouts"
    for item in items:
        if kind == "practice":
            proofs = prove_item(game, kind, item, game.default_rule, difficulty)
            if rule != game.default_rule:
                proofs = {index: game.check(one.layout, rule, one.seed) for index, one in proofs.items()}
        else:
            proofs = {0: game.check(game.lay_out(kind, item), rule, item if kind == "seeds" else None)}
        yield Proved(item, proofs)


def _layout_row(game: AnyGame, own: OwnLayout, rule: Rule) -> Row:
    layout = own.layout(game)
    row = game.row(game.check(layout, rule, true_seed(game, layout, own.claimed_seed)), "layouts", own.item)
    row.label = own.label
    return row


def _encoded(rows: list[Row]) -> Rows:
    return Rows(_ENCODER.encode_lines(rows), Counter(row.verdict for row in rows))


def as_rows(game: AnyGame, kind: Kind, proved: Iterable[Proved]) -> Rows:
    return _encoded([game.row(proof, kind, item) for item, proofs in proved for proof in proofs.values()])


def prove_rows(
    game: AnyGame, kind: Kind, items: Iterable[int | OwnLayout], rule: Rule, difficulty: str | None = None
) -> Rows:
    if kind == "layouts":
        return _encoded([_layout_row(game, own, rule) for own in cast(Iterable[OwnLayout], items)])
    return as_rows(game, kind, prove_items(game, kind, cast(Iterable[int], items), rule, difficulty))


def decode_rows(game: AnyGame, ndjson: bytes) -> list[Row]:
    return msgspec.json.Decoder(game.shapes.row).decode_lines(ndjson)


def _columns(game: AnyGame) -> list[str]:
    """Those that every kind has. `label` follows them."""
    return [name for name in cast(type[msgspec.Struct], game.shapes.row).__struct_fields__ if name != "label"]


def header(game: AnyGame, format: Format, kind: Kind = "seeds") -> bytes:
    columns = _columns(game) + (["label"] if kind == "layouts" else [])
    return ",".join(columns).encode() + b"\n" if format == "csv" else b""


def _text_cell(text: str) -> str:
    """A user's text, which no spreadsheet may run as a formula, or split at a semicolon or a tab.

    The csv module would leave those two unquoted. No other cell of a row ever needs quotes.
    """
    text = "'" + text if _FORMULA.match(text) else text
    return text if _PLAIN_CELL.fullmatch(text) else '"' + text.replace('"', '""') + '"'


def render(game: AnyGame, format: Format, ndjson: bytes) -> bytes:
    """Rows in the format asked for, without the header."""
    if format == "ndjson":
        return ndjson
    lines, columns = [], _columns(game)
    for row in decode_rows(game, ndjson):
        cells = {name: getattr(row, name) for name in columns}
        if row.solution is not None:
            cells["solution"] = game.solution_text(row.solution)
        if cells["kind"] == "layouts":
            cells["label"] = _text_cell(row.label or "")
        lines.append(",".join(["" if cell is None else str(cell) for cell in cells.values()]) + "\n")
    return "".join(lines).encode()
