"""A `when-stuck` solution, by depth-first search with the supply prune."""

import numpy as np

from dealproof.compiling.bits import lowest, scatter, unsigned
from dealproof.compiling.kernels import kernel
from dealproof.games.table.golf_solver.encoding import (
    CLEARED,
    LONGEST_LINE,
    MOVE,
    PILE,
    TURN,
    TURNS,
    UNCLEARABLE,
    UNDECIDED,
    Words,
    play,
    unpack,
)
from dealproof.games.table.golf_solver.supply import may_clear

# The table of positions seen is small enough to clear at every call. It forgets on a collision, which can
# only repeat work; the budget stops a search that has outgrown it.
_TABLE_BITS = 11
_BUDGET = 100_000


@kernel
def search(board: bytes, chains: Words, line: bytearray) -> int:
    """Write a solution into `line` and give its length, or UNCLEARABLE, or UNDECIDED."""
    fits = np.empty(13, np.int64)
    feet, _ = unpack(board, fits)
    seen = np.empty(1 << _TABLE_BITS, np.int64)
    for i in range(1 << _TABLE_BITS):
        seen[i] = 0
    # The positions on the line that have moves left to try.
    forks = np.empty((LONGEST_LINE, 4), np.int64)
    pending = length = turned = 0
    moves = feet & fits[board[PILE]]
    for _ in range(_BUDGET):
        if moves:
            fork = unsigned(pending)
            forks[fork, 0], forks[fork, 1], forks[fork, 2], forks[fork, 3] = feet, moves & (moves - 1), length, turned
            pending += moves & (moves - 1) != 0
            place = lowest(moves)
            line[length] = MOVE[place]
            top = board[place]
            feet = play(feet, moves)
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
        if alive & may_clear(chains, feet, top, turned) & (seen[slot] != key):
            seen[slot] = key
            moves = feet & fits[top]
        elif pending:
            pending -= 1
            fork = unsigned(pending)
            feet, moves, length, turned = forks[fork, 0], forks[fork, 1], forks[fork, 2], forks[fork, 3]
        else:
            return UNCLEARABLE
    return UNDECIDED
