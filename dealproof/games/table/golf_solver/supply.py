"""The supply prune: Hall's condition over chains of ranks.

Every column card must land on a card that it fits, and a card is landed on once at most. So the column cards whose
ranks lie in a chain r, r + 2, r + 4 cannot outnumber their *supply*: the cards that any of them fits on, in the
columns, in the stock and on top of the pile. Supply less demand is the chain's *slack*, and a position with a
negative slack cannot be cleared under either stock rule. None of this needs the table of what fits to be symmetric.

Any choice of chains is safe. The sixteen with the least slack at the start are kept, a signed byte each.
"""

import numpy as np

from dealproof.compiling.bits import lowest, signed, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.lanes import add, load, none_negative, store, sub
from dealproof.games.table.golf_solver.encoding import NO_RANK, PILE, TURNS, Words, followers

# The table of chains has a byte in each row for each chain. The first rows go by a foot's place, and hold the slack
# of its column. The others start here. By rank: 1 if it is in the chain, and 1 if it supplies the chain. By turns
# made: the stock's supply.
DEMAND, SUPPLY, STOCK, _ROWS = 42, 56, 69, 86

# Longer chains are seldom among the tightest.
_CHAINS = [{(first + 2 * i) % 13 for i in range(length)} for length in (1, 2, 3) for first in range(13)]
_COUNT = len(_CHAINS)
# By rank, a 1 for each chain that holds it. `NO_RANK` is in none.
_HOLDS = np.array([[rank in chain for chain in _CHAINS] for rank in range(NO_RANK + 1)], np.int16)


@helper
def may_clear(chains: Words, feet: int, top: int, turned: int) -> bool:
    slack = add(load(chains, 16 * (SUPPLY + top)), load(chains, 16 * (STOCK + turned)))
    for _ in range(7):
        slack = add(slack, load(chains, 16 * signed(lowest(feet))))
        feet &= feet - 1
    return none_negative(slack)


def tabulate(board: bytes) -> Words:
    chains = np.zeros(16 * _ROWS, np.int8)
    _fill(board, chains)
    return chains


@kernel
def _fill(board: bytes, chains: Words) -> None:
    in_columns, in_all, slacks = np.empty(13, np.int16), np.empty(13, np.int16), np.empty(_COUNT, np.int16)
    for rank in range(13):
        in_columns[rank] = in_all[rank] = 0
    for empty in range(0, 42, 6):
        for place in range(empty + 1, empty + 1 + board[empty]):
            in_columns[board[place]] += 1
            in_all[board[place]] += 1
    for turned in range(board[TURNS] + 1):
        in_all[board[PILE + turned]] += 1
    # A chain's number, in the low bits, settles ties.
    for chain in range(_COUNT):
        slacks[chain] = chain
    for rank in range(13):
        below, above = followers(board, rank)
        supply, demand = 64 * in_all[rank], 64 * in_columns[rank]
        for chain in range(_COUNT):
            slacks[chain] += (_HOLDS[below, chain] | _HOLDS[above, chain]) * supply - _HOLDS[rank, chain] * demand

    for chain in range(_COUNT):
        tighter = 0
        for other in range(_COUNT):
            tighter += slacks[other] < slacks[chain]
        if tighter < 16:
            for rank in range(13):
                chains[unsigned(16 * (DEMAND + rank) + tighter)] = _HOLDS[rank, chain]
    for rank in range(13):
        below, above = followers(board, rank)
        for chain in range(16):
            holds = chains[unsigned(16 * (DEMAND + below) + chain)] | chains[unsigned(16 * (DEMAND + above) + chain)]
            chains[unsigned(16 * (SUPPLY + rank) + chain)] = holds
    for place in range(42):
        if place % 6:
            card = sub(load(chains, 16 * (SUPPLY + board[place])), load(chains, 16 * (DEMAND + board[place])))
            store(chains, 16 * place, add(load(chains, 16 * (place - 1)), card))
    for turned in range(board[TURNS], 0, -1):
        card = load(chains, 16 * (SUPPLY + board[PILE + turned]))
        store(chains, 16 * (STOCK + turned - 1), add(load(chains, 16 * (STOCK + turned)), card))
