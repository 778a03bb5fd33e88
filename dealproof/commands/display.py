"""Cards and figures, for people at a terminal."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

OTHER_RULE = "Other solvers let the stock be turned while a card fits: for that, use --stock-rule any-time."


def warn(text: str) -> None:
    print(f"dealproof: warning: {text}", file=sys.stderr)


def _in_words(name: str, fields: dict[str, Any]) -> str:
    """A null either does not exist for this deal, or is past the solver's budget."""
    value, is_dead = fields[name], fields.get("verdict") == "unclearable"
    if value == "unknown":
        return "unknown: a higher --effort searches further, and may decide it"
    if value is not None:
        return f"{value:.4g}" if isinstance(value, float) else str(value)
    if name == "seed" or (is_dead and name in ("par", "difficulty")):
        return "none"
    if name == "difficulty" and fields["chance"] == 0:
        return "none: chance is 0, as it cannot be cleared without turning the stock while a card fits"
    return "not worked out: raise --effort"


def columns(rows: Sequence[Mapping[str, object]]) -> str:
    """Lines under a heading for each name. A control character in a cell is written as its escape."""
    lines = [[name.replace("_", " ") for name in row] for row in rows[:1]]
    lines += [["" if cell is None else _printable(str(cell)) for cell in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)[1:-1]


class Terminal(Console):
    """Prints text as it is: no markup, highlighting or wrapping."""

    def __init__(self) -> None:
        super().__init__(markup=False, highlight=False, emoji=False, soft_wrap=True)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError

    def print_figures(self, answer: Struct) -> None:
        """The plain fields of a deal or a proof, which are each game's own."""
        for name, value in (fields := asdict(answer)).items():
            if name not in ("game", "solution", "layout", "deals") and value is not UNSET:
                self.print(f"{name.replace('_', ' '):<12} {_in_words(name, fields)}")

    def print_columns(self, title: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Rich's own tables would cut a link short to fit the terminal."""
        self.print(title, style="bold")
        for at, line in enumerate(columns(rows).splitlines()):
            self.print(line, style=None if at else "dim")

    def print_layout(self, layout: Struct) -> None:
        text = Text(f"\n{layout}")
        text.highlight_regex(r"(?m)^.{12}", "dim")
        text.highlight_regex(r"\b\w[DH]\b", "red")
        self.print(text)
