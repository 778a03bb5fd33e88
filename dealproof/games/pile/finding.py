"""What a solver finds, and the verdict and figures that follow from it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dealproof.games.fields import Difficulty, Verdict

# The least chance of each band. The bands hold roughly a fifth of Neighbour Pile's dealt games each.
BANDS: dict[Difficulty, float] = {"gentle": 0.20, "easy": 0.09, "medium": 0.03, "hard": 0.007, "expert": 0}


class Finding(NamedTuple):
    """What a solver or a stored record says. The rules have not checked it yet."""

    solution: Sequence[Any] | None
    figures: Mapping[str, Any] = {}
    """By their names in the game's proof. The replay gives `par`, and refuses one here that differs."""
    is_best: bool = True
    """Whether no solution scores better."""
    is_decided: bool = True
    """Whether having no solution means that there is none."""

    def fields(self, par: object) -> dict[str, Any]:
        """The verdict and the figures, as the fields of an answer."""
        chance = self.figures["chance"] and rounded(self.figures["chance"])
        return {**self.figures, "verdict": self.verdict(), "par": par, "chance": chance, "difficulty": band(chance)}

    def verdict(self) -> Verdict:
        return "clearable" if self.solution is not None else "unclearable" if self.is_decided else "unknown"


def band(chance: float | None) -> Difficulty | None:
    for name, least in BANDS.items():
        if chance and chance >= least:
            return name
    return None


def rounded(chance: float) -> float:
    """Nine digits hide the order in which a solver happens to add, unless the figure lies halfway between two."""
    return float(f"{chance:.9g}")
