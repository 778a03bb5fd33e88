"""Cards and figures on a terminal."""

from typing import cast

from msgspec import UNSET, Struct
from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

from dealproof.bulk.rows import Task

_PLAYS = {
    "pysol": "These are PySolFC's cards. Its Golf is --game golf, and so is KPat's; "
    "its Dead King Golf and Relaxed Golf are --game dead-king-golf and relaxed-golf.",
    "solvitaire": "This is Solvitaire's form. Its Golf is --game golf.",
    "black-hole-solver": "This is black-hole-solver's form. It plays --game dead-king-golf, or --game golf with "
    "--queens-on-kings. KPat and PySolFC's Golf play --game golf.",
}
_STOCK = {"when-stuck": "The stock turns only when nothing fits.", "any-time": "The stock turns at any time."}


def rule_in_words(task: Task) -> str:
    return f"{task.game.rule_in_words()} {_STOCK.get(task.rule or '', '')}".rstrip()


def rule_notes(task: Task, unclearable: int, is_game_chosen: bool) -> list[str]:
    """Why these verdicts may differ from another program's."""
    notes = []
    if not is_game_chosen:
        notes += [_PLAYS[program] for program in _PLAYS if program in (task.kind, *task.programs)]
    if task.rule == "when-stuck" and unclearable:
        notes.append("Other solvers let the stock be turned while a card fits: for that, use --stock-rule any-time.")
    return notes


class Terminal(Console):
    """Prints text as it is: no markup, highlighting or wrapping."""

    def __init__(self) -> None:
        super().__init__(markup=False, highlight=False, emoji=False, soft_wrap=True)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError

    def print_figures(self, shape: object) -> None:
        """The plain fields of a deal or a proof, which are each game's own."""
        for name, value in asdict(cast(Struct, shape)).items():
            if name not in ("game", "solution", "layout", "deals") and value is not UNSET:
                shown = "none" if value is None else f"{value:.4g}" if isinstance(value, float) else value
                self.print(f"{name.replace('_', ' '):<12} {shown}")

    def print_layout(self, layout: Struct) -> None:
        text = Text(f"\n{layout}")
        text.highlight_regex(r"(?m)^.{12}", "dim")
        text.highlight_regex(r"\b\w[DH]\b", "red")
        self.print(text)
