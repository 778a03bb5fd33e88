"""Depth-first search of every position, the only source of an `unclearable` verdict.

It passes over a position for three reasons, all safe.

- Its top cards form too many islands, and no move joins two.
- It follows two moves on separate stretches of the line, and their other order has been searched (a sleep set).
- It has been entered before. A hash only suggests that: the earlier position is rebuilt and compared.

Each position entered is a node, numbered from 1. A node is kept in four bytes, as its entry in `links`: its
parent's number above the move from there. The start of search n has the link ~n. `slots` holds, by hash,
node numbers, each below a tag of further hash bits, so that few positions are rebuilt in vain.
"""

import logging
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dealproof.compiling.intrinsics import lowest
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.memory import zeros
from dealproof.games.accordion.solver.planes import (
    Ints,
    Planes,
    after,
    islands,
    load,
    matches,
    pair,
    save,
    scatter,
    target,
)

_Numbers: TypeAlias = NDArray[np.int32]

log = logging.getLogger("dealproof")

_NODE_BITS = 24
_USUAL_BITS = 21
_SLICE = 2_000_000
"""Positions entered between two lines in the log, which is more than the usual budget. Ctrl-C is heard then too."""
_MOVE_BITS = 7
_FINISHED, _PAUSED, _CUT_OFF = range(3)
_DEEPEST = 52
_NEAR, _FAR, _NODE, _MOVE, _CLIMBED = range(7, 12)
"""The stack's columns after the position: moves not yet tried, its node, the move being tried, scratch space."""


@helper
def _awake(untried: int, reach: int, move: int) -> int:
    """A mask that drops the moves of this reach that were done with before `move` and lie wholly to one side of it."""
    right, left = (1 << (move >> 1)) - 1 >> reach, -1 << target(move)
    return ~(~untried & right | ~untried >> 1 & left)


@helper
def _rebuild(node: int, links: _Numbers, starts: Ints, stack: Ints, depth: int) -> Planes:
    """Climb to an ancestor that is on the stack or started a search, and play its moves back down.

    The stack is checked only where that ancestor would be if the node lay one move below `depth`.
    """
    steps, link = 0, links[node]
    while link >= 0:
        stack[steps, _CLIMBED] = link & (1 << _MOVE_BITS) - 1
        steps += 1
        if link >> _MOVE_BITS == stack[depth, _NODE]:
            break
        link = links[link >> _MOVE_BITS]
        depth -= depth > 0
    position = load(stack, depth) if link >= 0 else load(starts, ~link)
    while steps:
        steps -= 1
        position = after(position, stack[steps, _CLIMBED])
    return position


@kernel
def _descend(
    piles: int,
    state: Ints,
    limit: int,
    root: int,
    links: _Numbers,
    slots: _Numbers,
    starts: Ints,
    stack: Ints,
    play: Ints,
) -> int:
    """Goes on from `state`: the depth, the bound and the positions entered. It stops after one slice."""
    floor = islands(stack[0, 6])
    depth, bound, entered = state[0], state[1], state[2]
    outcome, pause = _FINISHED, entered + _SLICE
    while depth >= 0 and bound > floor:
        if entered == pause:
            outcome = _PAUSED
            break
        near, far = stack[depth, _NEAR], stack[depth, _FAR]
        if near:
            move = 2 * lowest(near)
            near = stack[depth, _NEAR] = near & near - 1
        elif far:
            move = 2 * lowest(far) + 1
            far = stack[depth, _FAR] = far & far - 1
        else:
            depth -= 1
            continue
        stack[depth, _MOVE] = move
        child, left = after(load(stack, depth), move), piles - depth - 1
        if islands(child[6]) >= bound:
            continue
        if left < bound:
            bound = left
            for step in range(depth + 1):
                play[step] = pair(load(stack, step), stack[step, _MOVE])
        near, far = matches(child, left, 1) & _awake(near, 1, move), matches(child, left, 3) & _awake(far, 3, move)
        if near | far == 0:
            continue
        mark = scatter(child)
        slot, tag = mark >> 40 & len(slots) - 1, mark >> 9 & (1 << 31) - (1 << _NODE_BITS)
        while slots[slot]:
            twin = slots[slot] ^ tag
            if twin >> _NODE_BITS == 0 and _rebuild(twin, links, starts, stack, depth) == child:
                break
            slot = slot + 1 & len(slots) - 1
        if slots[slot]:
            continue
        if entered == limit:
            outcome = _CUT_OFF
            break
        entered += 1
        node = root + entered
        if node < len(links):  # running out of links costs only time
            slots[slot], links[node] = tag | node, stack[depth, _NODE] << _MOVE_BITS | move
        depth += 1
        save(stack, depth, child)
        stack[depth, _NEAR], stack[depth, _FAR], stack[depth, _NODE] = near, far, node
    state[0], state[1], state[2] = depth, bound, entered
    return outcome


class Exhaustive:
    """Searches that share what they have ruled out, so a later one must never have a higher `bound`."""

    def __init__(self, piles: int, most: int = 0) -> None:
        """Room for lines of up to `piles`: 15 MB for 1.5 million positions, and up to 120 MB if `most` is more."""
        self._size = 1 << min(piles + 4, max(_USUAL_BITS, (most * 4 // 3).bit_length()), _NODE_BITS)
        self._forget()

    def _forget(self) -> None:
        self._slots, self._links = zeros((self._size,), np.int32), zeros((self._size * 3 // 4,), np.int32)
        self._starts: list[Planes] = []
        self._nodes = 0

    def search(self, start: Planes, piles: int, bound: int, limit: int) -> tuple[Ints, int, bool]:
        """The longest play that leaves fewer than `bound` piles, or an empty one; `bound` is at most `piles`.

        Also how many new positions it entered, and whether it finished within `limit` of them.
        """
        root = self._nodes + 1
        if root < len(self._links):
            self._links[root] = ~len(self._starts)
        self._starts.append(start)
        stack, play = np.empty((_DEEPEST, _CLIMBED + 1), np.int64), np.empty(piles, np.int64)
        stack[0, :_MOVE] = *start, matches(start, piles, 1), matches(start, piles, 3), root
        starts = np.array(self._starts, np.int64)
        state, arrays = np.array([0, bound, 0], np.int64), (self._links, self._slots, starts, stack, play)
        while (outcome := _descend(piles, state, limit, root, *arrays)) == _PAUSED:
            log.warning(f"Accordion is still searching: {state[2]:,} positions searched, of at most {limit:,}")
        _, fewest, entered = state.tolist()
        made, finished = piles - fewest if fewest < bound else 0, outcome == _FINISHED
        self._nodes = root + entered
        if not finished or piles - made == islands(start[6]):
            self._forget()  # it stopped early, so some nodes are not ruled out
        return play[:made], entered, finished
