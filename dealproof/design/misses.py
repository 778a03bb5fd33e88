"""Why a round of seeds gave no level for a row of a plan, and what its designer can do about it."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from dealproof.design.screening import Search, Tried, try_in_full
from dealproof.games.pile.table import MAX_STOCK

# Most seeds have only rough figures, so this many of those that seem nearest are worked out in full.
_RETRIED = 4


class Misses:
    """`repeats` has the values of the seeds that were turned away only because the pack has their deal already."""

    def __init__(self, search: Search, seen: Sequence[Tried], repeats: Sequence[float], is_slow: bool) -> None:
        self.search, self.seen, self.repeats, self.is_slow = search, seen, repeats, is_slow
        self.explain = cache(self._explain)
        self._in_full = cache(lambda seed: try_in_full(search, seed))

    @cached_property
    def _won(self) -> Any:
        """The place in `seen`, the value and `close` of each seed that has a value above 0."""
        return (
            np.array([(at, each.value, each.close) for at, each in enumerate(self.seen) if each.value]).reshape(-1, 3).T
        )

    def _distance(self, wanted: float, value: Any, close: Any) -> Any:
        return abs(value - wanted) + np.maximum((self.search.close or 0) - close, 0)

    def _explain(self, wanted: float) -> str:
        search, name = self.search, self.search.aim.replace("_", " ")
        asked = f"it asks for a {name} of {wanted:.3g}" + f" with close {search.close or 0:.3g}" * bool(search.close)
        seeds, unknown = f"{len(self.seen):,} seeds", sum(each.value is None for each in self.seen)
        places, values, closes = self._won
        if any(abs(value - wanted) <= search.within * wanted for value in self.repeats):
            more = "leave more of the table's places to be dealt", self._stock("larger"), "ask for fewer such levels"
            return f"{asked}, and the pack already has every such deal among {seeds}. {_advice(*more)}"
        if unknown and not len(values):
            advice = _advice("aim at a win_rate, which every table has", "raise `effort`")
            return f"{asked}, and the table is so wide that {unknown:,} of {seeds} have no such figure. {advice}"
        if not len(values):
            advice = _advice(self._stock("larger"), "draw another table")
            return f"{asked}, and none of {seeds} was ever won. The nearest was 0. {advice}"
        likeliest = places[np.argsort(self._distance(wanted, values, closes), kind="stable")[:_RETRIED]]
        retried = [self._in_full(self.seen[int(at)].seed) for at in likeliest]
        near = min(retried, key=lambda each: float(self._distance(wanted, each.value, each.close)))
        nearest = f"{near.value:.3g}" + f" with close {near.close:.3g}" * bool(search.close)
        is_too_easy = wanted < values.sum() / len(self.seen)
        is_near = abs(values - wanted) <= search.within * wanted
        ways = (
            "ask for less `close`" if min([near.close, *closes[is_near]]) < (search.close or 0) else None,
            f"ask for another {name}",
            "allow a wider miss with `within`",
            self._stock("smaller" if is_too_easy else "larger"),
            "raise `effort`, as this table is slow" if unknown or self.is_slow else None,
        )
        missed = f"none of {seeds} came within {search.within * 100:g}% of it"
        return f"{asked}, and {missed}. The nearest was {nearest}. {_advice(*ways)}"

    def _stock(self, change: str) -> str | None:
        if not (shape := self.search.game.shape) or shape.stock == (0 if change == "smaller" else MAX_STOCK):
            return None
        return f"give the table a {change} stock"


def _advice(*ways: str | None) -> str:
    *first, last = filter(None, ways)
    text = f"{', '.join(first)}, or {last}." if first else f"{last}."
    return text[0].upper() + text[1:]
