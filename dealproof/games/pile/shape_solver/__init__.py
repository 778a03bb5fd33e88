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


class Figures(NamedTuple):
    solution: list[int] | None
    """Places, and -1 to turn the stock."""
    is_best: bool
    """Whether the solution is proved to have the fewest turns."""
    chance: float | None
    fewest_left: int | None
    is_decided: bool
    """Whether there is a solution, or proof that there is none."""


class _Pass(NamedTuple):
    score: int
    """The best found: the cards left on the table, and once there are none, minus those left in the stock."""
    solution: list[int] | None
    is_exhaustive: bool = False
    chance: float = 0.0
    positions: int = 0


class _Scratch(threading.local):
    """A thread's working memory. A pass that outgrows it starts again in more, which it gives back."""

    def __init__(self) -> None:
        self.lookups, self.line = np.zeros(1, LOOKUPS), np.empty(2 * MOST, np.int8)
        self.room = np.empty(_KEPT + BATCH + 1, NODE), np.empty(_KEPT, np.uint32)


_scratch = _Scratch()
_NOTHING = _Pass(MOST + 1, None)


def chance(board: Board, effort: float) -> tuple[float | None, int]:
    """That figure alone, and the positions that it took."""
    sweep = _pass(board, False, effort)
    return sweep.chance if sweep.is_exhaustive else None, sweep.positions


def find_solution(board: Board, any_time: bool, effort: float) -> tuple[list[int] | None, bool]:
    """Any moves that clear the board, and whether having none means that there are none."""
    best, is_proved = _improve(board, any_time, effort, _NOTHING, 0, 0)
    return best.solution, is_proved


def analyse(board: Board, any_time: bool, effort: float) -> Figures:
    """`chance` is the same under both rules, and 0 only if `when-stuck` cannot clear."""
    best = sweep = _pass(board, False, effort)
    chance = sweep.chance if sweep.is_exhaustive else None
    # The sweep comes to the shortest `when-stuck` solution first, even if it then runs out of budget.
    is_proved = not any_time and (sweep.is_exhaustive or sweep.solution is not None)
    if not is_proved:
        best, is_proved = _improve(board, any_time, effort, best, 0, -len(board.stock))
    if best.solution is not None:
        return Figures(best.solution, is_proved, chance, 0, True)
    if not is_proved:
        return Figures(None, False, chance, None, False)
    best, is_proved = _improve(board, any_time, effort, best, MOST, 1)
    return Figures(None, False, 0.0, best.score if is_proved else None, True)


@cache
def warm() -> None:
    """Call every kernel, so that it is compiled or loaded."""
    chance(Board([0], b"\1", 1, 0, b"", bytes([3] * 13)), 1)


def _improve(board: Board, any_time: bool, effort: float, best: _Pass, worst: int, enough: int) -> tuple[_Pass, bool]:
    """Look ever more widely for a score of `worst` or less that beats `best`, and stop at one of `enough`.

    Give the best then known, and whether that ends the matter. Each pass gets only as much of the stock, and may leave
    only as many cards, as would beat the best so far. That is what makes the last one cheap.
    """
    for width in BEAM, _WIDE_BEAM, _UNLIMITED:
        if best.score <= enough:
            break
        found = _pass(board, any_time, effort, min(best.score - 1, worst), width)
        best, is_proved = found if found.score < best.score else best, found.is_exhaustive
        if not is_proved and width == BEAM and any_time and worst == 0 and _ends_narrower(board):
            best, is_proved = _improve_backwards(board, effort, best, enough)
        if is_proved:
            return best, True
    return best, best.score <= enough


def _ends_narrower(board: Board) -> bool:
    """Whether fewer of the table's cards could be played last than first."""
    return len(board.covered_by) - reduce(or_, board.covered_by).bit_count() < board.covered_by.count(0)


def _improve_backwards(board: Board, effort: float, best: _Pass, enough: int) -> tuple[_Pass, bool]:
    """Turns are spent fastest where few cards are free, so a pass that starts at that end is pruned much sooner.

    It tells only whether its stock will do, and not how little would, so it runs again after each better solution.
    """
    while best.score > enough:
        found = _pass(board, True, effort, min(best.score - 1, 0), backwards=True)
        if found.solution is None:
            return best, found.is_exhaustive
        best = found
    return best, True


def _pass(
    board: Board, any_time: bool, effort: float, goal: int = 0, width: int = _UNLIMITED, backwards: bool = False
) -> _Pass:
    """A search among the games that may still score `goal` or less."""
    covered_by, ranks, left, top, stock, fits = board
    pile = bytes((top,)) + stock[: len(stock) + min(goal, 0)]
    # Kernels check no bounds.
    if not 0 < len(ranks) == len(covered_by) <= MOST or len(stock) > MOST or left >> len(ranks) or len(fits) != 13:
        raise ValueError(f"a board has 1 to {MOST} places, up to {MOST} cards in the stock, and 13 bytes of fits")
    if (ranks + pile).translate(None, _RANKS):
        raise ValueError("a rank is a number from 0 to 12")
    lookups, line, room = _scratch.lookups, _scratch.line, _scratch.room
    fill(lookups, np.array([*covered_by, left], np.uint64).view(np.int64), ranks, pile, fits, max(goal, 0), backwards)
    budget = int(min(BUDGET * effort, _BACKWARDS_BUDGET if backwards else LARGEST_BUDGET))
    limit = min(budget, _KEPT)
    fewest, length, chance, positions, is_whole = search(lookups, any_time, width, limit, *room, line)
    while limit < min(positions, budget):
        limit, line = min(8 * limit, budget), np.empty_like(line)
        room = zeros((limit + BATCH + 1,), NODE), zeros((limit,), np.uint32)
        again = partial(search, lookups.copy(), any_time, width, limit, *room, line)
        fewest, length, chance, positions, is_whole = interruptibly(again) if limit > BUDGET else again()
    score = fewest or length - left.bit_count() - len(stock)
    return _Pass(score, None if fewest else line[:length].tolist(), is_whole and positions <= limit, chance, positions)
