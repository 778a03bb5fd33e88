"""The exact solver of the Golf family. docs/solvers.md explains it.

Answers depend on the board alone, and any number of threads may ask at once.
"""

import threading
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from dealproof.games.pile.golf_solver import any_time_figures, any_time_search, shuffling, slack, when_stuck_figures
from dealproof.games.pile.golf_solver.encoding import LONGEST_LINE, UNCLEARABLE, UNDECIDED, Board, Words, pack

__all__ = ["Board", "analyse", "fewest_turns", "find_solution", "screen", "warm"]

# The first pass clears over half of all deals, and the last is exhaustive.
_WIDTHS = (6, 48, 384, any_time_search.WIDEST)
_THRIFTY_WIDTHS = (96, any_time_search.WIDEST)
_ONE_CARD = Board([b"\1"] + [b""] * 6, 0, b"")
_NO_CHAINS = np.empty((0, 16), np.int8)
# Far more than rounding a chance to nine digits can move it, as a share of it.
_MARGIN = 1e-7
_SCRATCH_WORDS = any_time_search.SCRATCH.itemsize // 8


class Figures(NamedTuple):
    """Scores count from the board's position on. The solution scores `par`."""

    par: int | None
    ceiling: int
    chance: float
    solution: str | None


class _Scratch(threading.local):
    """A thread's working memory. No kernel relies on what it holds, and few boards touch much of it."""

    def __init__(self) -> None:
        words = np.empty(_SCRATCH_WORDS + 7, np.int64)
        # It starts on a cache line, so that no node straddles two.
        self.words = words[-words.ctypes.data // 8 % 8 :][:_SCRATCH_WORDS]
        self.search = self.words.view(any_time_search.SCRATCH)


_scratch = _Scratch()


def find_solution(board: Board, any_time: bool) -> str | None:
    """Moves that clear the board, or None if there are none."""
    packed, line = pack(board), bytearray(LONGEST_LINE)
    chains = slack.chains_of(packed, any_time)
    if not any_time:
        return _sweep(packed, chains).solution
    for width in _WIDTHS:
        length, exhaustive = any_time_search.search(packed, chains, width, _scratch.search, line)
        if exhaustive or length != UNCLEARABLE:
            break
    return None if length == UNCLEARABLE else line[:length].decode()


def analyse(board: Board, any_time: bool) -> Figures:
    """Neighbour Pile's figures. `chance` is the same under both rules, and 0 only if `when-stuck` cannot clear."""
    packed = pack(board)
    figures = _sweep(packed, _NO_CHAINS)
    if not any_time:
        return figures
    may_clear = figures.par is not None or find_solution(board, any_time=True) is not None
    runs = np.empty(17, np.int64)
    count, par, ceiling = any_time_figures.sweep(packed, runs, may_clear)
    if par < 0:
        return Figures(None, ceiling, figures.chance, None)
    return Figures(par, ceiling, figures.chance, _spell_out(board, runs[:count].tolist()))


def fewest_turns(board: Board, any_time: bool) -> tuple[str | None, float]:
    """A solution that turns the fewest stock cards, or None if there is none; and the chance."""
    packed = pack(board)
    _, _, chance, best = _sweep(packed, slack.chains_of(packed))
    if not any_time:
        return best, chance
    # Each pass gets only as much of the stock as would beat the best so far, which is what makes the last one cheap.
    line = bytearray(LONGEST_LINE)
    for width in _THRIFTY_WIDTHS:
        if best is not None:
            if "S" not in best:
                break
            packed = pack(board._replace(stock=board.stock[: best.count("S") - 1]))
        length, exhaustive = any_time_search.search(packed, slack.chains_of(packed, True), width, _scratch.search, line)
        if length != UNCLEARABLE:
            best = line[:length].decode()
        if exhaustive:
            break
    return best, chance


def screen(seeds: Iterable[int], fits: bytes, least: float, below: float) -> Iterator[int]:
    """The index of each seed whose chance may be above 0 and in [least, below)."""
    least, below = least * (1 - _MARGIN), below * (1 + _MARGIN)
    line = bytearray(LONGEST_LINE)
    for index, packed in enumerate(shuffling.boards(seeds, fits)):
        length, _, _, chance = when_stuck_figures.sweep(packed, slack.chains_of(packed), least, _scratch.words, line)
        if length == UNDECIDED or (length != UNCLEARABLE and least <= chance < below):
            yield index


@cache
def warm() -> None:
    """Call every kernel, so that it is compiled or loaded."""
    find_solution(_ONE_CARD, any_time=True)
    analyse(_ONE_CARD, any_time=True)
    next(shuffling.boards([0], _ONE_CARD.fits))


def _sweep(packed: bytes, chains: Words) -> Figures:
    words, line = _scratch.words, bytearray(LONGEST_LINE)
    while True:
        length, par, ceiling, chance = when_stuck_figures.sweep(packed, chains, 0.0, words, line)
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
        moves = find_solution(Board(cards, pile[turned], b"", 0, board.fits), any_time=False)
        assert moves is not None
        by_turn[turned], after = moves, before
    return "S".join(by_turn)
