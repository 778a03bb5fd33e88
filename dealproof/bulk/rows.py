"""Result rows: the same for a batch on a service and for `dealproof verify`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias, cast

import msgspec

from dealproof import deals
from dealproof.files.own_layouts import OwnLayout, true_seed
from dealproof.games.fields import Kind, StockRule, Verdict
from dealproof.games.patience import Patience
from dealproof.games.types import Proof, Row

Format: TypeAlias = Literal["ndjson", "csv"]
Items: TypeAlias = Sequence[int] | Sequence[OwnLayout]
"""Layouts for the kind `layouts`, and numbers for the others."""

# A second or two of work: long enough to hide the cost of a job, short enough to take turns.
CHUNK_ROWS = 4096

_ENCODER = msgspec.json.Encoder()
_PLAIN_CELL = re.compile(r"[\w./-]*")
_FORMULA = re.compile(r"\s*[-=+@]|[\t\r\n]")


class Task(NamedTuple):
    game: Patience
    kind: Kind
    items: Items
    rule: StockRule | None
    difficulty: str | None = None
    figures: bool = False
    labels: Mapping[int, str] = MappingProxyType({})
    """For seeds that a file gave with their layouts: the labels beside them, by place from 0."""
    programs: frozenset[str] = frozenset()
    """The other programs in whose forms the layouts were written."""

    def parts(self, size: int) -> Iterator[Items]:
        return (self.items[start : start + size] for start in range(0, len(self.items), size))


class Proved(NamedTuple):
    """An item with its proofs, by candidate index (0 unless the item is a practice number)."""

    item: int
    proofs: dict[int, Proof]


class Rows(NamedTuple):
    ndjson: bytes
    verdicts: Counter[Verdict]


def rows_per_item(game: Patience, kind: Kind) -> int:
    return game.round_size if kind == "practice" else 1


def chunk_size(game: Patience, kind: Kind, difficulty: str | None = None, figures: bool = False) -> int:
    return CHUNK_ROWS // rows_per_item(game, kind) // game.cost(difficulty, figures)


def prove_item(
    game: Patience, kind: Kind, item: int, rule: StockRule | None, difficulty: str | None = None
) -> dict[int, Proof]:
    """Whole proofs, with their figures under `rule`. `difficulty` is for practice numbers."""
    if kind == "practice":
        return deals.practice(game, item, difficulty).prove(rule)
    assert kind != "layouts"
    return {0: game.prove_layout(game.lay_out(kind, item), rule, item if kind == "seeds" else None)}


def prove_items(
    game: Patience,
    kind: Kind,
    items: Iterable[int],
    rule: StockRule | None,
    difficulty: str | None = None,
    figures: bool = False,
) -> Iterator[Proved]:
    """Proofs for result rows. Under a rule other than the default, they may lack figures unless `figures` is set."""
    assert kind != "layouts"
    for item in items:
        if kind == "practice":
            proofs = prove_item(game, kind, item, game.default_stock_rule, difficulty)
            if rule != game.default_stock_rule:
                proofs = {at: game.prove_for_row(one.layout, rule, one.seed, figures) for at, one in proofs.items()}
        else:
            proofs = {0: game.prove_for_row(game.lay_out(kind, item), rule, item if kind == "seeds" else None, figures)}
        yield Proved(item, proofs)


def prove_row(game: Patience, item: int | OwnLayout, rule: StockRule | None, figures: bool) -> Row:
    """The row of a seed, or of a user's own layout."""
    if isinstance(item, int):
        return game.row(game.prove_for_row(game.lay_out("seeds", item), rule, item, figures), "seeds", item)
    layout = item.layout(game)
    proof = game.prove_for_row(layout, rule, true_seed(game, layout, item.claimed_seed), figures)
    row = game.row(proof, "layouts", item.item)
    row.label = item.label
    return row


def _encoded(rows: list[Row]) -> Rows:
    return Rows(_ENCODER.encode_lines(rows), Counter(row.verdict for row in rows))


def as_rows(game: Patience, kind: Kind, proved: Iterable[Proved]) -> Rows:
    return _encoded([game.row(proof, kind, item) for item, proofs in proved for proof in proofs.values()])


def prove_rows(
    game: Patience,
    kind: Kind,
    items: Iterable[int | OwnLayout],
    rule: StockRule | None,
    difficulty: str | None = None,
    figures: bool = False,
) -> Rows:
    if kind in ("seeds", "layouts"):
        return _encoded([prove_row(game, item, rule, figures) for item in items])
    return as_rows(game, kind, prove_items(game, kind, cast(Iterable[int], items), rule, difficulty, figures))


def decode_rows(game: Patience, ndjson: bytes) -> list[Row]:
    return msgspec.json.Decoder(game.types.row).decode_lines(ndjson)


def with_labels(task: Task, rows: Rows, first: int) -> Rows:
    """These rows of seeds, of which the first is at that place in the task, with the task's labels."""
    labelled = decode_rows(task.game, rows.ndjson)
    for place, row in enumerate(labelled, first):
        row.label = task.labels.get(place)
    return _encoded(labelled)


def _columns(game: Patience) -> list[str]:
    """Those that every kind has. `label` follows them."""
    return [name for name in cast(type[msgspec.Struct], game.types.row).__struct_fields__ if name != "label"]


def header(game: Patience, format: Format, kind: Kind = "seeds") -> bytes:
    columns = _columns(game) + (["label"] if kind == "layouts" else [])
    return ",".join(columns).encode() + b"\n" if format == "csv" else b""


def _text_cell(text: str) -> str:
    """A user's text, which no spreadsheet may run as a formula, or split at a semicolon or a tab.

    The csv module would leave those two unquoted. No other cell of a row ever needs quotes.
    """
    text = "'" + text if _FORMULA.match(text) else text
    return text if _PLAIN_CELL.fullmatch(text) else '"' + text.replace('"', '""') + '"'


def render(game: Patience, format: Format, ndjson: bytes) -> bytes:
    """Rows in the format asked for, without the header."""
    if format == "ndjson":
        return ndjson
    lines, columns = [], _columns(game)
    for row in decode_rows(game, ndjson):
        cells = {name: getattr(row, name) for name in columns}
        if row.solution is not None:
            cells["solution"] = game.solution_text(row.solution)
        if row.label is not msgspec.UNSET:
            cells["label"] = _text_cell(row.label or "")
        lines.append(",".join(["" if cell is None else str(cell) for cell in cells.values()]) + "\n")
    return "".join(lines).encode()
