"""A lower bound on the loss to come: the least with which a set of heights clears if a run may start at any card.

*Loss*, in tens, is what the cards played fall short of 80 each. Without the stock, the bound depends on the heights
alone, so one pass over them in rising order fills the table. A card that is never played falls short by more than
any that is, so the bound also holds for games that do not clear.

A *ladder* is a word of eight bytes: byte r is the least loss to come where the run so far is r.
"""

import numpy as np

from dealproof.compiling.bits import lesser_bytes, lowest, signed, unsigned
from dealproof.compiling.kernels import kernel
from dealproof.games.table.golf_solver.encoding import CLEARED, FITS, RUN, STRIDE, Words
from dealproof.games.table.supply import NO_RANK, followers

_EVERY_BYTE = unsigned(0x0101010101010101)
_LAST_BYTE = -1 << 56
# The next card's loss, by the run so far.
_LOSSES = int.from_bytes(bytes([7, 6, 5, 4, 3, 2, 1, 0]), "little")
_NO_LADDER = -1


def tabulate(board: bytes) -> Words:
    """The bound by index, for all heights up to the board's own, which come last."""
    least = np.empty(sum(height * 6**column for column, height in enumerate(board[:RUN:6])) + 1, np.uint8)
    # By a foot's place: its rank, the two ranks that go on the card that lay on it, and its share of the index.
    places = [
        (board[place] if place % 6 else NO_RANK, *followers(cover, board[FITS + cover]), place % 6 * 6 ** (place // 6))
        for place, cover in enumerate(board[1 : RUN + 1])
    ]
    _fill(board, np.array(places, np.int64).ravel(), least)
    return least


@kernel
def _fill(board: bytes, places: Words, least: Words) -> None:
    # The ladder for playing a foot is written at the heights that the move leads to, and read one stride later, at
    # the heights that it leaves. So a column needs only one stride of slots, which it uses over and over.
    ladders = np.empty(2 * 6**6, np.int64)
    by_rank = np.empty(NO_RANK + 1, np.int64)
    one, two, three, four = unsigned(1), unsigned(2), unsigned(3), unsigned(4)
    feet = CLEARED
    while True:
        # The best ladder for playing a foot of each rank, and for playing any.
        for rank in range(NO_RANK + 1):
            by_rank[rank] = _NO_LADDER
        best, index, rest = _NO_LADDER if feet != CLEARED else 0, 0, feet
        for column in range(7):
            at = four * lowest(rest)
            rank = places[at]
            ladder = ladders[unsigned(STRIDE[6 * column] + index)] | -(rank == NO_RANK)
            by_rank[unsigned(rank)] = lesser_bytes(by_rank[unsigned(rank)], ladder)
            best = lesser_bytes(best, ladder)
            index, rest = index + places[at + three], rest & rest - 1
        least[unsigned(index)] = best & 255
        # Each card that lay on a foot leads here. The run then goes on to a neighbour, or a new one starts.
        afresh, index, rest = signed(unsigned(best & 255) * _EVERY_BYTE), 0, feet
        for column in range(7):
            at = four * lowest(rest)
            onward = lesser_bytes(by_rank[unsigned(places[at + one])], by_rank[unsigned(places[at + two])])
            ladder = lesser_bytes(onward, afresh)
            ladders[unsigned(STRIDE[6 * column] + index)] = (ladder >> 8 & ~_LAST_BYTE | ladder & _LAST_BYTE) + _LOSSES
            index, rest = index + places[at + three], rest & rest - 1

        # The next heights, counted as on an odometer.
        empty = 0
        while feet >> empty + board[empty] & 1:
            feet += (1 << empty) - (1 << empty + board[empty])
            empty += 6
            if empty == 42:
                return
        feet += feet & 63 << empty
