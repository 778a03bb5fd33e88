"""The exact solver of Neighbour Pile. docs/neighbour-pile-solver.md explains it.

Answers depend on the board alone, and any number of threads may ask at once.
"""

import threading
from typing import NamedTuple

import numpy as np

from service.games.neighbour_pile.solver import any_time_figures, any_time_search, when_stuck_figures, when_stuck_search
from service.games.neighbour_pile.solver.encoding import LONGEST_LINE, UNCLEARABLE, UNDECIDED, Board, pack

__all__ = ["Board", "Figures", "analyse", "find_solution", "warm"]

# The first pass clears over half of all deals, and the last is exhaustive.
_WIDTHS = (6, 48, 384, any_time_search.WIDEST)


class Figures(NamedTuple):
    """Scores count from the board's position on. The solution scores `par`."""

    par: int | None
    ceiling: int
    chance: float
    solution: str | None


class _Scratch(threading.local):
    """A thread's working memory. No kernel relies on what it holds, and few boards touch much of it."""

    def __init__(self) -> None:
        words = np.empty(any_time_search.SCRATCH_WORDS + 7, np.int64)
        # It starts on a cache line, so that no node straddles two.
        self.words = words[-words.ctypes.data // 8 % 8 :][: any_time_search.SCRATCH_WORDS]


_scratch = _Scratch()


def find_solution(board: Board, any_time: bool) -> str | None:
    """Moves that clear the board, or None if there are none."""
    packed, line = pack(board), bytearray(LONGEST_LINE)
    if any_time:
        for width in _WIDTHS:
            length = any_time_search.search(packed, width, _scratch.words, line)
            if length != UNDECIDED:
                break
    elif (length := when_stuck_search.search(packed, line)) == UNDECIDED:
        return _analyse_when_stuck(packed).solution
    return None if length == UNCLEARABLE else line[:length].decode()


def analyse(board: Board, any_time: bool) -> Figures:
    """The exact figures. `chance` is the same under both rules, and 0 only if `when-stuck` cannot clear."""
    packed = pack(board)
    figures = _analyse_when_stuck(packed)
    if not any_time:
        return figures
    may_clear = figures.par is not None or find_solution(board, any_time=True) is not None
    runs = np.empty(17, np.int64)
    count, par, ceiling = any_time_figures.sweep(packed, runs, may_clear)
    if par < 0:
        return Figures(None, ceiling, figures.chance, None)
    return Figures(par, ceiling, figures.chance, _spell_out(board, runs[:count].tolist()))


def warm() -> None:
    """Call every kernel, so that it is compiled or loaded."""
    board = Board([[1], [], [], [], [], [], []], 0, [])
    find_solution(board, any_time=True)
    find_solution(board, any_time=False)
    analyse(board, any_time=True)


def _analyse_when_stuck(packed: bytes) -> Figures:
    words, line = _scratch.words, bytearray(LONGEST_LINE)
    while True:
        length, par, ceiling, chance = when_stuck_figures.sweep(packed, words, line)
        if length == UNCLEARABLE:
            return Figures(None, ceiling, chance, None)
        if length != UNDECIDED:
            return Figures(par, ceiling, chance, line[:length].decode())
        words = np.empty(4 * len(words), np.int64)


def _spell_out(board: Board, runs: list[int]) -> str:
    """The moves of runs known by their ends, last first. Any order of one run's cards scores the same."""
    pile = [board.top, *board.stock]
    by_turn = [""] * ((runs[0] >> 19) + 1 if runs else 0)
    after = [0] * 7
    for run in runs:
        turned, index = divmod(run, 1 << 19)
        before = [index // 6**column % 6 for column in range(7)]
        cards = [column[low:high] for column, low, high in zip(board.columns, after, before, strict=True)]
        moves = find_solution(Board(cards, pile[turned], ()), any_time=False)
        assert moves is not None
        by_turn[turned], after = moves, before
    return "S".join(by_turn)
