"""Beam search: after each move, keep only the most promising positions. It finds plays and proves nothing.

Repeated positions are dropped by their hash alone. A collision can lose a play but cannot invent one.
"""

import numpy as np

from dealproof.compiling.intrinsics import lowest
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.memory import zeros
from dealproof.games.accordion.solver.planes import Ints, Planes, after, load, matches, pair, save, scatter
from dealproof.games.accordion.solver.promise import promise

# A candidate is one integer: its promise, above its parent's row, above its move. No two are equal.
_MOVE_BITS = 7
_ROW_BITS = 20
_PAIR_BITS = 12


@helper
def _keep_best(candidates: Ints, size: int, width: int) -> None:
    """Quickselect: bring the `width` greatest of the first `size` to the front, with their least one last."""
    low, high = 0, size - 1
    while low < high:
        middle = (low + high) >> 1
        pivot = candidates[middle]
        candidates[middle] = candidates[high]
        split = low
        for index in range(low, high):
            candidate = candidates[index]
            candidates[index] = candidates[split]
            candidates[split] = candidate
            split += candidate > pivot
        candidates[high] = candidates[split]
        candidates[split] = pivot
        if split >= width - 1:
            high = split - 1
        if split <= width - 1:
            low = split + 1


@kernel
def _advance(
    start: Planes,
    piles: int,
    rank: int,
    limit: int,
    weights: Ints,
    rows: Ints,
    trail: Ints,
    candidates: Ints,
    seen: Ints,
) -> tuple[int, int, bool]:
    """`rows` holds two levels of positions in turn; `trail` holds each one's parent and last move."""
    width = trail.shape[1]
    save(rows, 0, start)
    kept, made, spent, narrowed = 1, 0, 0, False
    while True:
        left, base = piles - made, width * (made & 1)
        size, bar, scale = 0, -1 << 62, weights[left - 1]
        for row in range(kept):
            parent = load(rows, base + row)
            near, far = matches(parent, left, 1), matches(parent, left, 3)
            while near | far:
                if spent == limit:
                    return made, spent, True
                spent += 1
                if near:
                    move = 2 * lowest(near)
                    near &= near - 1
                else:
                    move = 2 * lowest(far) + 1
                    far &= far - 1
                child = after(parent, move)
                mark = scatter(child)
                slot = mark >> 40 & len(seen) - 1
                if seen[slot] == mark:
                    continue
                seen[slot] = mark
                candidate = (promise(child, left - 1, rank, scale) << _ROW_BITS | row) << _MOVE_BITS | move
                candidates[size] = candidate
                size += candidate > bar
                if size == len(candidates):
                    _keep_best(candidates, size, width)
                    size, bar, narrowed = width, candidates[width - 1], True
        if size == 0:
            return made, spent, narrowed
        if size > width:
            _keep_best(candidates, size, width)
            size, narrowed = width, True
        for index in range(size):
            row = candidates[index] >> _MOVE_BITS & (1 << _ROW_BITS) - 1
            move = candidates[index] & (1 << _MOVE_BITS) - 1
            parent = load(rows, base + row)
            save(rows, width - base + index, after(parent, move))
            trail[made, index] = row << _PAIR_BITS | pair(parent, move)
        kept = size
        made += 1


@kernel
def _trace(trail: Ints, play: Ints) -> None:
    row = 0
    for made in range(len(play) - 1, -1, -1):
        play[made] = trail[made, row] & (1 << _PAIR_BITS) - 1
        row = trail[made, row] >> _PAIR_BITS


def beam(start: Planes, piles: int, rank: int, width: int, limit: int, weights: Ints) -> tuple[Ints, int, bool]:
    """The longest play found with `rank` as the sweepers, after looking at no more than `limit` positions.

    Also how many it looked at, and whether it left any out, so that a wider beam might do better.
    """
    rows = zeros((2 * width, 7), np.int64)
    trail = zeros((piles, width), np.int64)
    candidates = zeros((4 * width,), np.int64)
    seen = zeros((16 << width.bit_length(),), np.int64)
    made, spent, narrowed = _advance(start, piles, rank, limit, weights, rows, trail, candidates, seen)
    play = np.empty(made, np.int64)
    _trace(trail, play)
    return play, spent, narrowed
