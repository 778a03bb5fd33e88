"""Proving many seeds or layouts, as rows of results: the same for a batch on a service and for `dealproof verify`."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence, Sized
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import asdict

from dealproof import deals
from dealproof.games.answers import Proof, Row
from dealproof.games.fields import Kind, Layout, StockRule
from dealproof.games.patience import Patience
from dealproof.parallel import in_order, part_size
from dealproof.parsing import pysol_json


class OwnLayout(Struct, array_like=True, gc=False):
    """A checked layout in a compact form. Its MessagePack is a stored format."""

    item: int
    cards: bytes
    """Each card's place in the ordered deck, in dealing order."""
    claimed_seed: int | None
    """The seed written beside it, which may belong to another shuffle."""
    label: str | None

    def layout(self, game: Patience) -> Layout:
        layout = game.types.layout.unpack(self.cards)
        vars(layout)["level"] = self.label or f"item {self.item}"  # For an error in a special card's code.
        return layout


def true_seed(game: Patience, layout: Struct, claimed_seed: int | None) -> int | None:
    """The seed, if the layout is its shuffle."""
    return claimed_seed if claimed_seed is not None and game.lay_out("seeds", claimed_seed) == layout else None


Format: TypeAlias = Literal["ndjson", "csv"]
Items: TypeAlias = Sequence[int] | Sequence[OwnLayout]
"""Layouts for the kind `layouts`, and numbers for the others."""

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
    labels: Mapping[int, str] = {}
    """For seeds that a file gave with their layouts: the labels beside them, by place from 0."""
    unread: Sequence[str] = ()
    """The fields of its files that were not read."""
    has_specials: bool = False
    """Whether any of its layouts has special cards."""

    def is_slow(self) -> bool:
        return self.has_specials or self.game.is_slow

    def layout(self, item: int | OwnLayout) -> Layout:
        """Of an item of the kind `layouts` or `seeds`."""
        return item.layout(self.game) if isinstance(item, OwnLayout) else self.game.lay_out("seeds", item)


Proved: TypeAlias = tuple[Any, dict[int, Proof]]
"""A number or a layout with its proofs, by candidate index (0 unless the item is a practice number)."""


def rows_per_item(game: Patience, kind: Kind) -> int:
    return game.round_size if kind == "practice" else 1


def prove_items(task: Task, items: Iterable[int | OwnLayout]) -> Iterator[Proved]:
    """Under a rule other than the default, proofs may lack figures unless the task asks for them."""
    game, kind, _, rule, difficulty, figures, *_ = task
    for item in items:
        if isinstance(item, OwnLayout):
            layout = item.layout(game)
            proofs = {0: game.prove_for_row(layout, rule, true_seed(game, layout, item.claimed_seed), figures)}
        elif kind == "practice":
            proofs = deals.practice(game, item, difficulty).prove(game.default_stock_rule)
            if rule != game.default_stock_rule:
                proofs = {at: game.prove_for_row(one.layout, rule, one.seed, figures) for at, one in proofs.items()}
        elif kind == "pysol":
            proofs = {0: game.prove_for_row(game.lay_out(kind, item), rule, None, figures)}
        else:
            proofs = {0: game.prove_for_row(game.lay_out("seeds", item), rule, item, figures)}
        yield item, proofs


def as_rows(task: Task, proved: Iterable[Proved]) -> list[Row]:
    game, kind, rows = task.game, task.kind, list[Row]()
    new_row: Callable[..., Row] = game.types.row
    for item, proofs in proved:
        if isinstance(item, OwnLayout):
            rows.append(new_row(game.name, "layouts", item.item, *game.types.row_values(proofs[0]), label=item.label))
            continue
        for proof in proofs.values():
            row = new_row(game.name, kind, pysol_json(item) if kind == "pysol" else item, *game.types.row_values(proof))
            if game.has_own_shape:
                row.layout, row.label = proof.layout, game.label or UNSET
            rows.append(row)
    return rows


def prove_rows(task: Task, items: Iterable[int | OwnLayout]) -> list[Row]:
    return as_rows(task, prove_items(task, items))


def decode_rows(game: Patience, ndjson: bytes) -> list[Row]:
    return msgspec.json.Decoder(game.types.row).decode_lines(ndjson)


def verify_rows(task: Task, items: Iterable[int | OwnLayout], jobs: int) -> Generator[list[Row]]:
    """The rows of these items, a few at a time and in order. Both the library and the command verify through this."""
    # One process gains little by reading ahead, and a generator may be waiting for the last row.
    most = 256 if jobs > 1 or isinstance(items, Sized) else 1
    return in_order(
        partial(prove_rows, task._replace(items=(), labels={})), items, jobs, part_size(most, task.is_slow())
    )


def header(game: Patience, format: Format, kind: Kind = "seeds") -> bytes:
    """For a batch, which may have no rows."""
    unset = ["layout"] if kind == "layouts" else ["layout", "label"]
    columns = [name for name in game.types.row.__struct_fields__ if name not in unset]
    return ",".join(columns).encode() + b"\n" if format == "csv" else b""


def encode_rows(format: Format, rows: Sequence[Struct], *, with_header: bool = False) -> bytes:
    """Rows, levels or any other proofs, one a line. In CSV a `layout` is a cell of JSON."""
    if format == "ndjson":
        return _ENCODER.encode_lines(rows)
    writers: dict[str, Callable[[Any], str]] = {
        "solution": lambda solution: _guarded(solution_text(solution)),
        "label": _text_cell,
        "layout": lambda layout: _text_cell(_ENCODER.encode(layout).decode()),
    }
    filled = [{name: value for name, value in asdict(row).items() if value is not UNSET} for row in rows]
    lines = [",".join(filled[0])] if with_header else []
    for cells in filled:
        lines.append(",".join(["" if cell is None else writers.get(name, str)(cell) for name, cell in cells.items()]))
    return "".join([line + "\n" for line in lines]).encode()


def solution_text(solution: Sequence[object]) -> str:
    return solution if isinstance(solution, str) else " ".join(map(str, solution))


def _guarded(text: str) -> str:
    """A spreadsheet would take a leading = for the start of a formula, and so it would a solution's -1."""
    return "'" + text if _FORMULA.match(text) else text


def cell_text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _text_cell(text: str) -> str:
    """A user's text, which no spreadsheet may run as a formula, or split at a semicolon or a tab.

    The csv module would leave those two unquoted.
    """
    text = _guarded(text)
    return text if _PLAIN_CELL.fullmatch(text) else '"' + text.replace('"', '""') + '"'
