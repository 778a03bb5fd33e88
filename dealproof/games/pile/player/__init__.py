"""The simulated player of every game that has a `chance`. docs/solvers.md explains it.

Answers depend on the arguments alone, and any number of threads may ask at once.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealproof.compiling.waiting import interruptibly
from dealproof.games.pile.player.choice import MOST, VIEW, see_places
from dealproof.games.pile.player.every_game import NODE, SLOTS_A_NODE, follow
from dealproof.games.pile.player.simulation import DEALT, simulate

__all__ = ["DEALT", "Board", "Tally", "exact", "play"]

BUDGET = 32_768
"""The positions that `exact` may hold after any one number of moves, at an effort of 1.

A search for the worst deck for TriPeaks found one that needs a quarter of this.
"""
LARGEST_BUDGET = 32 * BUDGET
"""At any effort. A position takes 80 bytes."""
_RANKS = bytes(range(DEALT + 1))


class Board(NamedTuple):
    covered_by: Sequence[int]
    """A bit mask for each place."""
    ranks: bytes
    """The table's places, then the pile, then the stock: 0 to 12, or DEALT for a card that the seed deals."""
    fits: bytes
    """As in `supply.py`."""
    sees_all: bool
    """Whether covered cards lie face up, as in the games of columns."""
    is_endless: bool = False
    """Whether a seed deals from the endless deck, or else from as few shuffled decks as will do."""


class Tally(NamedTuple):
    wins: NDArray[np.int64]
    """By seed: how many of its games were won."""
    close: NDArray[np.int64]
    """By seed: how many of its games ended close."""
    turns: NDArray[np.int64]
    """Over all seeds: the games won after exactly 0, 1, … 64 turns of the stock."""


def exact(board: Board, skill: float, close_by: int, effort: float) -> tuple[float, float] | None:
    """`win_rate` and `close` of a board whose cards are all given, or None if it has too many positions."""
    if DEALT in board.ranks:
        raise ValueError("exact figures need every card's rank")
    # Columns have few positions, but a deck that is stacked for it can take them just past the usual budget.
    view, budget = _view(board), LARGEST_BUDGET if board.sees_all else int(min(BUDGET * effort, LARGEST_BUDGET))
    for width in (BUDGET, budget) if budget > BUDGET else (budget,):  # Large arrays are slow to get, and seldom needed.
        levels, slots = np.empty((2, width + MOST + 1), NODE), np.empty(SLOTS_A_NODE * (width + MOST), np.uint32)
        run = partial(follow, view, board.ranks, board.fits, float(skill), close_by, width, levels, slots)
        win_rate, close, is_whole = interruptibly(run) if width > BUDGET else run()
        if is_whole:
            return min(win_rate, 1.0), min(close, 1.0)  # A sum of floats may end a hair too high.
    return None


def play(board: Board, seeds: range | Sequence[int], games: int, skill: float, close_by: int, stream: int = 0) -> Tally:
    """Deal each seed and play it `games` times.

    The player's luck depends only on the seed, the game's index and `stream`. So a seed's figures do not depend on the
    other seeds, and a game with a shorter stock, dealt from as many decks, is the same game until that stock runs out.
    """
    numbers = np.arange(seeds.start, seeds.stop, seeds.step) if isinstance(seeds, range) else np.array(seeds, np.int64)
    tally = Tally(*(np.zeros(size, np.int64) for size in (len(numbers), len(numbers), MOST + 1)))
    deck = board.ranks, board.fits, board.is_endless
    simulate(_view(board), *deck, numbers, games, float(skill), close_by, stream, *tally)
    return tally


def _view(board: Board) -> Any:
    places = len(board.covered_by)
    # Kernels check no bounds.
    if not 0 < places <= MOST or not 0 <= len(board.ranks) - places - 1 <= MOST or len(board.fits) != 13:
        raise ValueError(
            f"a board has 1 to {MOST} places, a pile, up to {MOST} cards in the stock, and 13 bytes of fits"
        )
    if board.ranks.translate(None, _RANKS):
        raise ValueError("a rank is a number from 0 to 12, or DEALT")
    view = np.zeros(1, VIEW)
    see_places(view, np.array(board.covered_by, np.uint64).view(np.int64), board.sees_all)
    return view
