"""A `when-stuck` solution, by depth-first search with the supply prune."""

import numpy as np

from service.games.compiled import kernel
from service.games.neighbour_pile.solver.bits import lowest, scatter, unsigned
from service.games.neighbour_pile.solver.encoding import (
    CLEARED,
    LONGEST_LINE,
    MOVE,
    PILE,
    TURN,
    TURNS,
    UNCLEARABLE,
    UNDECIDED,
    play,
    unpack,
)
from service.games.neighbour_pile.solver.supply import COLUMNS, DEMAND, STOCK, SUPPLY, is_supplied, tabulate

# The table of positions seen is small enough to clear at every call. It forgets on a collision, which can
# only repeat work; the budget stops a search that has outgrown it.
_TABLE_BITS = 11
_BUDGET = 100_000


@kernel
def search(board: bytes, line: bytearray) -> int:
    """Write a solution into `line` and give its length, or UNCLEARABLE, or UNDECIDED."""
    fits = np.empty(13, np.int64)
    feet, _ = unpack(board, fits)
    chains = tabulate(board)
    seen = np.empty(1 << _TABLE_BITS, np.int64)
    for i in range(1 << _TABLE_BITS):
        seen[i] = 0
    # The positions on the line that have moves left to try.
    forks = np.empty((LONGEST_LINE, 6), np.int64)
    pending = length = turned = 0
    low, high = chains[COLUMNS], chains[COLUMNS + 1]
    moves = feet & fits[board[PILE]]
    for _ in range(_BUDGET):
        if moves:
            fork = unsigned(pending)
            forks[fork, 0], forks[fork, 1], forks[fork, 2] = feet, moves & (moves - 1), length
            forks[fork, 3], forks[fork, 4], forks[fork, 5] = turned, low, high
            pending += moves & (moves - 1) != 0
            place = lowest(moves)
            line[length] = MOVE[place]
            top = board[place]
            feet = play(feet, moves)
            low += chains[DEMAND + 2 * top] - chains[SUPPLY + 2 * top]
            high += chains[DEMAND + 2 * top + 1] - chains[SUPPLY + 2 * top + 1]
            alive = True
        elif feet == CLEARED:
            return length
        else:
            alive = turned < board[TURNS]
            turned += alive
            line[length] = TURN
            top = board[PILE + turned]
        length += 1
        key = feet << 9 | turned << 4 | top
        slot = scatter(key, _TABLE_BITS)
        supplied = is_supplied(
            low + chains[STOCK + 2 * turned] + chains[SUPPLY + 2 * top],
            high + chains[STOCK + 2 * turned + 1] + chains[SUPPLY + 2 * top + 1],
        )
        if alive & supplied & (seen[slot] != key):
            seen[slot] = key
            moves = feet & fits[top]
        elif pending:
            pending -= 1
            fork = unsigned(pending)
            feet, moves, length = forks[fork, 0], forks[fork, 1], forks[fork, 2]
            turned, low, high = forks[fork, 3], forks[fork, 4], forks[fork, 5]
        else:
            return UNCLEARABLE
    return UNDECIDED
