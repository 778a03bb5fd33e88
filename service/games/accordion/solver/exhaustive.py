"""Depth-first search of every position, the only source of an `unclearable` verdict.

It passes over a position for two reasons, both safe. Its top cards form too many islands, and no move joins
two. Or it was searched to the end before: the tables hold whole positions, never hashes, so an entry that
is overwritten costs only time.
"""

import numpy as np

from service.games.accordion.solver.planes import (
    Ints,
    Position,
    after,
    card_at,
    islands,
    load,
    lowest,
    matches,
    pair,
    save,
    scatter,
    target,
)
from service.games.compiled import inline, kernel

_SHORT = 21
"""Up to this many piles, three planes fit one integer."""
_SHORT_BITS = 20
_LONG_BITS = 17
_NEAR, _FAR, _MOVE = 7, 8, 9
"""The columns of the stack after the position: the moves not yet tried, and the one being tried."""


@inline
def _squeeze(p: Position) -> tuple[int, int]:
    return p[0] | p[1] << _SHORT | p[2] << 2 * _SHORT, p[3] | p[4] << _SHORT | p[5] << 2 * _SHORT


@inline
def _recall(p: Position, piles: int, short: Ints, long: Ints) -> bool:
    slot = scatter(p) >> 40
    if piles <= _SHORT:
        slot &= len(short) - 1
        low, high = _squeeze(p)
        difference = short[slot, 0] ^ low | short[slot, 1] ^ high
    else:
        slot &= len(long) - 1
        difference = 0
        for plane in range(6):
            difference |= long[slot, plane] ^ p[plane]
    return bool(difference == 0)


@inline
def _remember(p: Position, piles: int, short: Ints, long: Ints) -> None:
    slot = scatter(p) >> 40
    if piles <= _SHORT:
        slot &= len(short) - 1
        short[slot, 0], short[slot, 1] = _squeeze(p)
    else:
        for plane in range(6):
            long[slot & len(long) - 1, plane] = p[plane]


@kernel
def _descend(
    start: Position, piles: int, bound: int, limit: int, short: Ints, long: Ints, stack: Ints, play: Ints
) -> tuple[int, int, bool]:
    floor = islands(start[6])
    save(stack, 0, start)
    stack[0, _NEAR], stack[0, _FAR] = matches(start, piles, 1), matches(start, piles, 3)
    depth = made = spent = 0
    while depth >= 0 and bound > floor:
        parent = load(stack, depth)
        near, far = stack[depth, _NEAR], stack[depth, _FAR]
        if near | far == 0:
            _remember(parent, piles - depth, short, long)
            depth -= 1
            continue
        if spent == limit:
            return made, spent, False
        spent += 1
        if near:
            move = 2 * lowest(near)
            stack[depth, _NEAR] = near & near - 1
        else:
            move = 2 * lowest(far) + 1
            stack[depth, _FAR] = far & far - 1
        if islands(parent[6] ^ 1 << card_at(parent, target(move))) >= bound:
            continue
        stack[depth, _MOVE] = move
        child, left = after(parent, move), piles - depth - 1
        if left < bound:
            bound, made = left, depth + 1
            for step in range(made):
                play[step] = pair(load(stack, step), stack[step, _MOVE])
        near, far = matches(child, left, 1), matches(child, left, 3)
        if near | far and not _recall(child, left, short, long):
            depth += 1
            save(stack, depth, child)
            stack[depth, _NEAR], stack[depth, _FAR] = near, far
    return made, spent, True


class Exhaustive:
    """Searches that share what they have ruled out, so a later one must never have a higher `bound`."""

    def __init__(self, piles: int) -> None:
        """Tables for lines of up to `piles`: 22 MB at most."""
        self._short = np.zeros((1 << min(piles + 4, _SHORT_BITS), 2), np.int64)
        self._long = np.zeros((1 << _LONG_BITS if piles > _SHORT else 1, 6), np.int64)

    def search(self, start: Position, piles: int, bound: int, limit: int) -> tuple[Ints, int, bool]:
        """The longest play that leaves fewer than `bound` piles, or an empty one; `bound` is at most `piles`.

        Also how many positions it looked at, and whether it finished within `limit` of them.
        """
        stack, play = np.empty((piles, 10), np.int64), np.empty(piles, np.int64)
        made, spent, finished = _descend(start, piles, bound, limit, self._short, self._long, stack, play)
        return play[:made], spent, finished
