"""Cards, figures and the summary of many rows, for people at a terminal."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

from dealproof.games.fields import VERDICTS, Verdict
from dealproof.rows import Task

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

    def print_table(self, title: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Rich's own tables would cut a link short to fit the terminal."""
        self.print(title, style="bold")
        lines = [[name.replace("_", " ") for name in row] for row in rows[:1]]
        lines += [["" if cell is None else str(cell) for cell in row.values()] for row in rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for at, line in enumerate(lines):
            self.print("  ".join(map(str.ljust, line, widths)).rstrip(), style=None if at else "dim")

    def print_layout(self, layout: Struct) -> None:
        text = Text(f"\n{layout}")
        text.highlight_regex(r"(?m)^.{12}", "dim")
        text.highlight_regex(r"\b\w[DH]\b", "red")
        self.print(text)


BAR_WIDTH = 40
# Deals that leave more cards than this are charted together.
NEAR_MISS = 5


class Summary:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.verdicts, self.bands = Counter[Verdict](), Counter[str]()
        self.pars, self.misses = Counter[int](), Counter[int]()
        self.chances, self.total_chance, self.without_band, self.unfinished = 0, 0.0, 0, 0

    def add(self, rows: list[Any]) -> None:
        for row in rows:
            # A game that lacks a figure is taken to have worked it out.
            chance, left = getattr(row, "chance", False), getattr(row, "fewest_left", 0)
            self.verdicts[row.verdict] += 1
            self.unfinished += None in (chance, left) or (row.verdict == "clearable" and row.par is None)
            if isinstance(chance, float):
                self.chances, self.total_chance = self.chances + 1, self.total_chance + chance
                self.bands[row.difficulty] += 1
                self.without_band += row.verdict == "clearable" and not chance
            if row.par is not None:
                self.pars[row.par] += 1
            if left:
                self.misses[left] += 1

    def lines(self, seconds: float) -> Iterator[str]:
        game, total = self.task.game, self.verdicts.total()
        counts = (f"{self.verdicts[each]:,} {each} ({self.verdicts[each] / total:.1%})" for each in VERDICTS)
        subject = ", ".join(filter(None, [game.title, "your table" * game.has_own_shape, self.task.rule]))
        yield f"{subject}: {total:,} row{'s' * (total != 1)} in {seconds:.1f} s; {', '.join(counts)}"
        yield from _chart({band: self.bands[band] for band in game.difficulties})
        if self.without_band:
            yield f"  no band {self.without_band:,} more can be cleared, only by turning the stock while a card fits"
        if self.chances:
            among = f" of the {self.chances:,} that have one" if self.chances < total else ""
            yield f"  chance  mean {self.total_chance / self.chances:.3g}{among}"
        if self.pars:
            yield f"  par     {_spread(self.pars)}"
        if self.misses:
            yield f"  Those that cannot be cleared leave, at the fewest, these many cards: {_spread(self.misses)}"
            near = {f"{left} left": self.misses[left] for left in range(1, NEAR_MISS + 1)}
            yield from _chart(near | {"more": self.misses.total() - sum(near.values())})
        if self.unfinished:
            way = "raise --effort" if game.effort else "add --figures"
            yield f"  {self.unfinished:,} rows have figures that were not worked out: {way} for those."
        if self.verdicts["unknown"]:
            yield "  A higher --effort searches further, and may decide the unknown ones."


def _spread(counts: Counter[int]) -> str:
    mean = sum(value * count for value, count in counts.items()) / counts.total()
    return f"{min(counts):,} to {max(counts):,}, mean {mean:,.1f}"


def _chart(counts: Mapping[str, int]) -> Iterator[str]:
    total, block = sum(counts.values()), "█" if sys.stderr.encoding.lower() == "utf-8" else "#"
    for name, count in counts.items() if total else ():
        bar = block * -(-BAR_WIDTH * count // max(counts.values()))
        yield f"  {name:<8}{count:>{len(f'{total:,}')},} {count / total:>6.1%} {bar}".rstrip()
