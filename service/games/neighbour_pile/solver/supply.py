"""The supply prune: Hall's condition over chains of ranks.

Every column card must land on a neighbour, and a card is landed on once at most. So the column cards whose
ranks lie in a chain r, r + 2, r + 4 cannot outnumber their *supply*: the cards of the neighbouring ranks in
the columns, in the stock and on top of the pile. Supply less demand is the chain's *slack*, and a position
with a negative slack cannot be cleared under either rule.

Any choice of chains is safe. The sixteen with the least slack at the start are kept, a byte each, in two
words. A byte holds 64 more than its slack, so one AND tests eight signs.
"""

import numpy as np

from service.games.compiled import helper, inline
from service.games.neighbour_pile.solver.encoding import PILE, TURNS, Words

# Where the pairs of words start in the table that `tabulate` gives. Per rank: the chains that it is in, and
# the chains that it supplies. Per number of turns made: the stock's supply. Last, the columns' own slack.
DEMAND, SUPPLY, STOCK, COLUMNS = 0, 26, 52, 88
_SIGNS = 0x4040404040404040

# Longer chains are seldom among the tightest.
_CHAINS = [{(first + 2 * i) % 13 for i in range(length)} for length in (1, 2, 3) for first in range(13)]
_HOLDS = np.array([[rank in chain for rank in range(13)] for chain in _CHAINS], np.int64)
_NEEDS = np.roll(_HOLDS, 1, axis=1) | np.roll(_HOLDS, -1, axis=1)
_COUNT = len(_CHAINS)


@inline
def is_supplied(low: int, high: int) -> bool:
    return low & high & _SIGNS == _SIGNS


@helper
def tabulate(board: bytes) -> Words:
    """The table for this board. Past its end lie the counts that it was worked out from."""
    work = np.empty(COLUMNS + 28 + _COUNT, np.int64)
    for i in range(len(work)):
        work[i] = 0
    in_columns, in_pile, slacks = COLUMNS + 2, COLUMNS + 15, COLUMNS + 28
    for empty in range(0, 42, 6):
        for place in range(empty + 1, empty + 1 + board[empty]):
            work[in_columns + board[place]] += 1
    for turned in range(board[TURNS] + 1):
        work[in_pile + board[PILE + turned]] += 1
    for chain in range(_COUNT):
        slack = 0
        for rank in range(13):
            cards = work[in_columns + rank]
            slack += _NEEDS[chain, rank] * (cards + work[in_pile + rank]) - _HOLDS[chain, rank] * cards
        work[slacks + chain] = slack << 6 | chain

    work[COLUMNS] = work[COLUMNS + 1] = _SIGNS
    for chain in range(_COUNT):
        tighter = 0
        for other in range(_COUNT):
            tighter += work[slacks + other] < work[slacks + chain]
        if tighter < 16:
            word, shift = tighter >> 3, 8 * (tighter & 7)
            for rank in range(13):
                holds, needs = _HOLDS[chain, rank] << shift, _NEEDS[chain, rank] << shift
                work[DEMAND + 2 * rank + word] += holds
                work[SUPPLY + 2 * rank + word] += needs
                work[COLUMNS + word] += (needs - holds) * work[in_columns + rank]
    for i in range(2 * board[TURNS] - 1, -1, -1):
        work[STOCK + i] = work[STOCK + i + 2] + work[SUPPLY + 2 * board[PILE + 1 + (i >> 1)] + (i & 1)]
    return work
