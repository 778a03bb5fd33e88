"""The plain player behind `par`. It must never change, because `par` is an exact figure."""

from collections.abc import Sequence

import numpy as np

from dealproof.cards import Card
from dealproof.compiling.intrinsics import ones
from dealproof.compiling.kernels import kernel
from dealproof.games.accordion.solver.planes import Ints, Planes, after, encode, matches, pair


@kernel
def play_plainly(position: Planes, piles: int, play: Ints) -> int:
    """Always take the move that leaves the most moves. Returns how many it made and wrote to `play`."""
    for made in range(piles):
        left = piles - made
        near, far = matches(position, left, 1), matches(position, left, 3)
        choice = most = -1
        # Falling order is the leftmost pile first, and its three-place move first: the tie-break.
        for move in range(2 * left - 1, -1, -1):
            if (far if move & 1 else near) >> (move >> 1) & 1:
                child = after(position, move)
                moves = ones(matches(child, left - 1, 1)) + ones(matches(child, left - 1, 3))
                if moves > most:
                    choice, most = move, moves
        if choice < 0:
            return made
        play[made] = pair(position, choice)
        position = after(position, choice)
    return 0


def par(line: Sequence[Card]) -> int:
    return len(line) - play_plainly(encode(line), len(line), np.empty(len(line), np.int64))
