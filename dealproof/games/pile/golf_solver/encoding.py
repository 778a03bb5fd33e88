"""How the kernels hold a board and a position.

The card at height h (1 to 5) of column c (0 to 6) has the *place* 6c + h; place 6c stands for the empty
column. `feet` has one bit set per column, at its foot's place. So the legal moves are `feet & fits[top]`, and
playing a card shifts its bit down by one. The same heights, read as a number in base 6, index flat arrays.

A packed board is bytes: at each card's place its rank, at place 6c the column's height, then the run, the
number of stock cards, the bytes of `fits`, and the *pile*: the top card followed by the stock. After `turned`
turns, the card last turned is `board[PILE + turned]`.
"""

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dealproof.compiling.kernels import helper
from dealproof.games.pile.supply import DOWN, NO_RANK, UP, followers

Words: TypeAlias = NDArray[Any]

RUN, TURNS, FITS, PILE = 42, 43, 44, 57
CLEARED = sum(1 << 6 * column for column in range(7))
HEIGHTS = 6**7
STRIDE = np.array([6 ** (place // 6) for place in range(42)], np.int64)
MOVE = np.array([ord("1") + place // 6 for place in range(42)], np.uint8)
TURN = ord("S")
LONGEST_LINE = 35 + 16

# What a kernel returns in place of a solution's length.
UNCLEARABLE, UNDECIDED = -1, -2

# A column is a Pascal string: its length, its bytes, and zeros to fill six places.
_PLACES = struct.Struct("6p" * 7)
_RANKS = bytes(range(13))


class Board(NamedTuple):
    """Ranks are 0 to 12. A column's foot is last, the stock is in turning order, and `run` counts the
    cards played since the last turn. `fits` is as in `supply.py`."""

    columns: Sequence[bytes]
    top: int
    stock: bytes
    run: int = 0
    fits: bytes = bytes([DOWN | UP] * 13)


def pack(board: Board) -> bytes:
    """Kernels check no bounds, so a board of any other shape stops here, with ValueError."""
    columns, top, stock, run, fits = board
    if len(columns) != 7 or max(map(len, columns)) > 5 or len(stock) > 16 or run < 0:
        raise ValueError("a board has 7 columns of up to 5 cards, up to 16 in stock and a run of 0 or more")
    places, pile = _PLACES.pack(*columns), bytes((top,)) + stock
    if (places + pile).translate(None, _RANKS) or len(fits) != 13:
        raise ValueError("a rank is a number from 0 to 12, and fits has a byte for each")
    return places + bytes((min(run, 7), len(stock))) + fits + pile


@helper
def unpack(board: bytes, fits: Words) -> tuple[int, int]:
    """Set `fits[rank]` to the places of the cards that go on that rank; give the feet and their index."""
    by_rank = np.empty(NO_RANK + 1, np.int64)
    for rank in range(NO_RANK + 1):
        by_rank[rank] = 0
    feet = index = 0
    for empty in range(0, 42, 6):
        feet |= 1 << (empty + board[empty])
        index += STRIDE[empty] * board[empty]
        for place in range(empty + 1, empty + 1 + board[empty]):
            by_rank[board[place]] |= 1 << place
    for top in range(13):
        below, above = followers(top, board[FITS + top])
        fits[top] = by_rank[below] | by_rank[above]
    return feet, index
