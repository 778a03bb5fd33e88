"""The solver of TriPeaks and of tables of any shape. docs/solvers.md explains it.

A figure is exact or None. Answers depend on the board and the effort alone, and any number of threads may ask at once.
"""

import threading
from collections.abc import Sequence
from functools import cache, partial, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from dealproof.compiling.memory import zeros
from dealproof.compiling.waiting import interruptibly
from dealproof.games.pile.finding import Finding
from dealproof.games.pile.shape_solver.lookups import BATCH, LOOKUPS, MOST, fill
from dealproof.games.pile.shape_solver.search import NODE, search

BUDGET = 1_000_000
"""The positions that one pass may make at an effort of 1."""
LARGEST_BUDGET = 32_000_000
"""At any effort. A position takes 28 bytes. TriPeaks itself has fewer than 8 million."""
BEAM = 16
"""How many positions of each level the first look keeps."""
_WIDE_BEAM = 4096
# Enough for the 22,932 sets of places that TriPeaks has. On larger tables, working backwards seldom pays.
_BACKWARDS_BUDGET = 30_000
_KEPT = 125_000
_UNLIMITED = LARGEST_BUDGET + 1
_RANKS = bytes(range(13))


class Board(NamedTuple):
    """Ranks are 0 to 12, and a set of places is a bit mask. `fits` is as in `supply.py`."""

    covered_by: Sequence[int]
    ranks: bytes
    left: int
    top: int
    stock: bytes
    fits: bytes


class _Pass(NamedTuple):
    score: int
    """The best found: the cards left on the table, and once there are none, minus those left in the stock."""
    solution: list[int] | None
    """Places, and -1 to turn the stock."""
    is_exhaustive: bool = False
    chance: float = 0.0


class _Scratch(threading.local):
    """A thread's working memory. A pass that outgrows it starts again in more, which it gives back."""

    def __init__(self) -> None:
        self.lookups, self.line = np.zeros(1, LOOKUPS), np.empty(2 * MOST, np.int8)
        self.room = np.empty(_KEPT + BATCH + 1, NODE), np.empty(_KEPT, np.uint32)


_scratch = _Scratch()
_NOTHING = _Pass(MOST + 1, None)


class Search:
    """Passes over one board's games. It keeps the best game that any of them has seen, and what they cost."""

    def __init__(self, board: Board, any_time: bool, effort: float) -> None:
        covered_by, ranks, left, top, stock, fits = board
        # Kernels check no bounds.
        if not 0 < len(ranks) == len(covered_by) <= MOST or len(stock) > MOST or left >> len(ranks) or len(fits) != 13:
            raise ValueError(f"a board has 1 to {MOST} places, up to {MOST} cards in the stock, and 13 bytes of fits")
        if (ranks + bytes((top,)) + stock).translate(None, _RANKS):
            raise ValueError("a rank is a number from 0 to 12")
        self.board, self.any_time, self.effort = board, any_time, effort
        self._masks = np.array([*covered_by, left], np.uint64).view(np.int64)
        self._best = _NOTHING
        self.cost = 0
        """In positions."""

    def chance(self) -> float | None:
        """It is the same under both rules, and 0 only if `when-stuck` cannot clear."""
        self._best = self._pass(any_time=False)
        return self._best.chance if self._best.is_exhaustive else None

    def find_solution(self) -> Finding:
        is_proved = self._improve(worst=0, enough=0)
        return Finding(self._best.solution, is_decided=is_proved)

    def analyse(self) -> Finding:
        chance = self.chance()
        # That pass comes to the shortest `when-stuck` solution first, even if it then runs out of budget.
        is_proved = not self.any_time and (chance is not None or self._best.solution is not None)
        is_proved = is_proved or self._improve(worst=0, enough=-len(self.board.stock))
        if self._best.solution is not None:
            return Finding(self._best.solution, {"chance": chance, "fewest_left": 0}, is_best=is_proved)
        if not is_proved:
            return Finding(None, {"chance": chance, "fewest_left": None}, is_decided=False)
        is_fewest = self._improve(worst=MOST, enough=1)
        return Finding(None, {"chance": 0.0, "fewest_left": self._best.score if is_fewest else None})

    def _improve(self, worst: int, enough: int) -> bool:
        """Look ever more widely for a score of `worst` or less that beats the best, and stop at one of `enough`.

        Say whether that ends the matter. Each pass gets only as much of the stock, and may leave only as many cards,
        as would beat the best so far. That is what makes the last one cheap.
        """
        for width in BEAM, _WIDE_BEAM, _UNLIMITED:
            if self._best.score <= enough:
                break
            found = self._pass(self.any_time, min(self._best.score - 1, worst), width)
            self._best = found if found.score < self._best.score else self._best
            if found.is_exhaustive:
                return True
            if width == BEAM and self.any_time and worst == 0 and self._ends_narrower() and self._backwards(enough):
                return True
        return self._best.score <= enough

    def _ends_narrower(self) -> bool:
        """Whether fewer of the table's cards could be played last than first."""
        covered_by = self.board.covered_by
        return len(covered_by) - reduce(or_, covered_by).bit_count() < covered_by.count(0)

    def _backwards(self, enough: int) -> bool:
        """Turns are spent fastest where few cards are free, so a pass that starts at that end is pruned much sooner.

        It tells only whether its stock will do, and not how little would, so it runs again after each better solution.
        """
        while self._best.score > enough:
            found = self._pass(True, min(self._best.score - 1, 0), backwards=True)
            if found.solution is None:
                return found.is_exhaustive
            self._best = found
        return True

    def _pass(self, any_time: bool, goal: int = 0, width: int = _UNLIMITED, backwards: bool = False) -> _Pass:
        """A search among the games that may still score `goal` or less."""
        _, ranks, left, top, stock, fits = self.board
        pile = bytes((top,)) + stock[: len(stock) + min(goal, 0)]
        lookups, line, room = _scratch.lookups, _scratch.line, _scratch.room
        fill(lookups, self._masks, ranks, pile, fits, max(goal, 0), backwards)
        budget = int(min(BUDGET * self.effort, _BACKWARDS_BUDGET if backwards else LARGEST_BUDGET))
        limit = min(budget, _KEPT)
        fewest, length, chance, positions, is_whole = search(lookups, any_time, width, limit, *room, line)
        while limit < min(positions, budget):
            limit, line = min(8 * limit, budget), np.empty_like(line)
            room = zeros((limit + BATCH + 1,), NODE), zeros((limit,), np.uint32)
            again = partial(search, lookups.copy(), any_time, width, limit, *room, line)
            fewest, length, chance, positions, is_whole = interruptibly(again) if limit > BUDGET else again()
        self.cost += positions
        score = fewest or length - left.bit_count() - len(stock)
        return _Pass(score, None if fewest else line[:length].tolist(), is_whole and positions <= limit, chance)


@cache
def warm() -> None:
    """Call every kernel, so that it is compiled or loaded."""
    Search(Board([0], b"\1", 1, 0, b"", bytes([3] * 13)), False, 1).chance()
