"""Cards and figures on a terminal."""

from typing import cast

from msgspec import UNSET, Struct
from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

from service.games.game import AnyGame, Kind, Rule
from service.games.text_forms import text_forms


def rule_notes(kind: Kind, rule: Rule, unclearable: int) -> list[str]:
    """Why these verdicts may differ from another program's."""
    notes = []
    if kind == "pysol":
        notes.append("These are PySolFC's cards under its Relaxed Golf, where ace and king are neighbours.")
    if rule == "when-stuck" and unclearable:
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

    def print_layout(self, game: AnyGame, layout: Struct) -> None:
        self.print()
        for label, cards in text_forms(game).picture(layout):
            faces = (Text(card, "red" if card[1] in "DH" else "") for card in cards)
            self.print(Text(f"{label:<12}", "dim"), *faces)
