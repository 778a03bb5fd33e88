"""A plan: what each level of a campaign is to be."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from dealproof.arguments import as_json, as_path, as_shape
from dealproof.design.player import playable
from dealproof.errors import BadInput, quoted
from dealproof.files.level_files import MAX_LEVELS
from dealproof.files.sheets import named, sheet_rows
from dealproof.files.special_fields import refuse_special
from dealproof.files.text_file import lines, reading
from dealproof.games.fields import as_label
from dealproof.games.patience import Patience
from dealproof.games.pile.family import PileGame
from dealproof.games.pile.table import MAX_STOCK
from dealproof.games.pile.tripeaks import cards_of, with_shape, with_stock
from dealproof.parsing import parse_cell, parse_share

Aim: TypeAlias = Literal["chance", "win_rate"]
AIMS: tuple[Aim, ...] = ("chance", "win_rate")
_OTHERS = "close", "table", "stock", "name"


class Wanted(NamedTuple):
    """One level."""

    where: str
    game: PileGame[Any]
    aim: Aim
    value: float
    close: float | None
    """The least that will do."""
    label: str | None

    def title(self) -> str:
        return self.where + (f" ({quoted(self.label)})" if self.label else "")

    def asked(self) -> dict[str, float]:
        return {self.aim: self.value} | ({} if self.close is None else {"close": self.close})


class Plan:
    """Its rows, each with the words that say where it is. Its tables are relative to `folder`."""

    def __init__(self, rows: Iterable[tuple[str, object]], folder: Path = Path()) -> None:
        self.folder, self.rows = folder, [(where, _filled(where, row)) for where, row in islice(rows, MAX_LEVELS + 1)]
        if not 1 <= len(self.rows) <= MAX_LEVELS:
            advice = "for more, make another from a later first seed" if self.rows else "this plan has no row"
            raise BadInput(f"a pack has 1 to {MAX_LEVELS:,} levels: {advice}")

    @classmethod
    def of(cls, rows: Iterable[object]) -> "Plan":
        return cls((f"level {level}", row) for level, row in enumerate(rows, 1))

    @classmethod
    def read(cls, name: str) -> "Plan":
        """A sheet, or a plain list of chances."""
        with reading(name) as stream:
            if (start := stream.read(1)) == "{":
                raise BadInput("this is JSON, and a plan is a spreadsheet saved as CSV: give a shape as --table FILE")
            rows = sheet_rows(lines(stream, start), AIMS, _OTHERS)
            return cls(((f"line {number}", row) for number, row in rows), Path(name).parent)

    def implied_game(self) -> str | None:
        return "tripeaks" if any(row.keys() & {"table", "stock"} for _, row in self.rows) else None

    def files(self) -> set[str]:
        return {str(self.folder / row["table"]) for _, row in self.rows if isinstance(row.get("table"), str)}

    def unread_notes(self) -> list[str]:
        names = dict.fromkeys(name for _, row in self.rows for name in row if name not in (*AIMS, *_OTHERS))
        return [f"Not read, so the levels take no account of them: {', '.join(map(quoted, names))}."] if names else []

    def wanted(self, game: Patience, close: float | None) -> list[Wanted]:
        """`game` and `close` are for the rows that say no other. Every row that is wrong is named, each fault once."""
        games, wanted, faults = dict[object, PileGame[Any]](), [], defaultdict[str, list[str]](list)
        playable(game)
        for where, row in self.rows:
            try:
                own = self._game(game, row, games)
                wanted.append(
                    Wanted(where, own, *_figures(row, close), as_label(str(row.get("name", ""))) or own.label)
                )
            except BadInput as error:
                faults[str(error)].append(where)
        if faults:
            raise BadInput("\n".join(f"{', '.join(where)}: {fault}" for fault, where in faults.items()))
        return wanted

    def _game(self, game: Patience, row: Mapping[str, Any], known: dict[object, PileGame[Any]]) -> PileGame[Any]:
        """Rows with the same table and stock get the same object, and so share the seeds that are tried."""
        table = row.get("table")
        stock = parse_cell(str(row["stock"]), "its stock", range(MAX_STOCK + 1)) if "stock" in row else None
        if table is not None and not isinstance(table, Mapping):
            table = self.folder / as_path(table, "its table")
        key = repr(as_json(table)) if isinstance(table, Mapping) else table
        if (key, None) not in known:
            shape = None if table is None else as_shape(table, cards_of(game))
            if shape and isinstance(table, Path):
                shape = replace(shape, name=shape.name or as_label(table.name))
            known[key, None] = with_shape(game, shape) if shape else playable(game)
        if stock is not None and (key, stock) not in known:
            known[key, stock] = with_stock(known[key, None], stock)
        return known[key, stock]


def _filled(where: str, row: object) -> dict[str, Any]:
    """Without its empty cells, which a data frame gives as NaN."""
    if not isinstance(row, Mapping):
        raise BadInput(f"{where}: a plan has a dict for each level, such as {{'win_rate': 0.8, 'close': 0.5}}")
    cells = zip(named(map(str, row), (*AIMS, *_OTHERS)), row.values(), strict=True)
    return {name: cell for name, cell in cells if not _is_empty(cell)}


def _is_empty(cell: object) -> bool:
    return (
        cell is None or (isinstance(cell, str) and not cell.strip()) or (isinstance(cell, float) and math.isnan(cell))
    )


def _figures(row: Mapping[str, Any], close: float | None) -> tuple[Aim, float, float | None]:
    for name in row.keys() - {*AIMS, *_OTHERS}:
        refuse_special(name, str(row[name]).lower(), is_listed=False)
    if len(aims := [aim for aim in AIMS if aim in row]) != 1:
        raise BadInput("give it a win_rate or a chance" + ", but not both" * bool(aims))
    least = parse_share(row["close"], "its close", may_be_zero=True) if "close" in row else close
    return aims[0], parse_share(row[aims[0]], f"a {aims[0].replace('_', ' ')}"), least


def curve(aim: Aim, first: float, last: float, count: int) -> list[dict[str, float]]:
    """Win rates change by equal steps, and chances, which span powers of ten, by equal ratios."""
    along = [step / max(1, count - 1) for step in range(count)]
    values = [first + (last - first) * part if aim == "win_rate" else first * (last / first) ** part for part in along]
    return [{aim: min(value, 1)} for value in values]
