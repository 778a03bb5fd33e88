"""What the designers' commands share: the player's flags, and their rows as text, as data and as a page."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import repeat
from typing import Annotated, Any, Literal, Self, TypeAlias

import msgspec
from cyclopts import Parameter
from msgspec import Struct

from dealproof import report
from dealproof.commands.display import columns
from dealproof.commands.output import format_for, parse_out, writing
from dealproof.design.player import CLOSE_BY, GAMES, SKILL, Player, parse_player
from dealproof.errors import BadInput
from dealproof.games.fields import Layout
from dealproof.rows import encode_rows

Text: TypeAlias = Annotated[str | None, Parameter(allow_leading_hyphen=True)]
FormatFlag: TypeAlias = Annotated[
    Literal["text", "ndjson", "csv"] | None,
    Parameter(help="Default: text at a terminal, csv if --out ends in .csv, otherwise ndjson."),
]
ReportFlag: TypeAlias = Annotated[
    str | None, Parameter(help="Also write this .html page, with a chart and a picture of each level.")
]

# A report and a terminal have no room for these.
_BULKY = "game", "stock_rule", "layout", "verdict", "solution", "difficulty", "fewest_left"


@Parameter(name="*", allow_leading_hyphen=True)
@dataclass(frozen=True, kw_only=True)
class PlayerFlags:
    skill: Annotated[str, Parameter(help="How often the simulated player picks a best card, from 0 to 1.")] = str(SKILL)
    close_by: Annotated[int, Parameter(help="A game is close if it ends within this many cards.")] = CLOSE_BY
    games: Annotated[int, Parameter(help="How many games it plays for an estimate.")] = GAMES

    def parse(self) -> Player:
        return parse_player(self.skill, self.close_by, self.games)


class Outputs(ExitStack):
    """The files of --out and --report. Both are opened before any work, and take their names only once all is done."""

    def __init__(self, out: str | None, format: FormatFlag, page: str | None, inputs: Iterable[str | None]) -> None:
        super().__init__()
        read = list(filter(None, inputs))
        self._out = None if out is None else parse_out(out, read)
        self._page = None if page is None else parse_out(page, read, "--report")
        if self._page and self._out and self._page.resolve() == self._out.resolve():
            raise BadInput("--out and --report name the same file: give the rows another name")
        self._format = format or ("text" if out is None and sys.stdout.isatty() else format_for(self._out))
        self._kept, self._is_first = list[dict[str, Any]](), True

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            self._page_stream = self._page and opened.enter_context(writing(self._page))
            self._stream = opened.enter_context(writing(self._out))
            self.push(opened.pop_all())
        return self

    def scroll_past(self) -> bool:
        """Rows that do so on the terminal are their own progress, and would tear a bar."""
        return self._format != "text" and not self._out and sys.stdout.isatty()

    def write(self, rows: Sequence[Struct]) -> None:
        if self._format != "text":
            self._stream.write(encode_rows(self._format, rows, with_header=self._is_first))
        if self._format == "text" or self._page:
            self._kept += ({name: value for name, value in _fields(row) if name not in _BULKY} for row in rows)
        self._is_first = False

    def finish(self, title: str, tables: Iterable[Layout], asked: Iterable[Mapping[str, float]] | None = None) -> None:
        """Write what needs all the rows. The other arguments are for the report, and have an item for each row."""
        if self._format == "text":
            self._stream.write(columns([_in_words(row) for row in self._kept]).encode())
        if self._page_stream:
            entries = [
                report.Entry(row.pop("label", None) or f"Level {at}", row, msgspec.to_builtins(table), wanted)
                for at, (row, table, wanted) in enumerate(zip(self._kept, tables, asked or repeat({}), strict=False), 1)
            ]
            self._page_stream.write(report.page(title, entries).encode())


def _fields(row: Struct) -> Iterable[tuple[str, Any]]:
    return ((name, value) for name, value in msgspec.structs.asdict(row).items() if value is not msgspec.UNSET)


def with_margin(share: float, margin: float) -> str:
    return report.percent(share) + (f" ±{margin:.1%}" if margin else "")


def _in_words(row: Mapping[str, Any]) -> dict[str, object]:
    words = {name: report.percent(row[name]) for name in report.SHARES if row.get(name) is not None}
    if "margin" in row:
        words |= {"win_rate": with_margin(row["win_rate"], row["margin"]), "games": row["games"] or "exact"}
    if row.get("stock_for_target", 0) is None:
        words["stock_for_target"] = "out of reach"
    return {name: value for name, value in {**row, **words}.items() if name != "margin"}
