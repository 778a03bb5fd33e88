"""An `any-time` solution, as a shortest path in stock cards turned.

As the stock may always be turned, it never hurts to reach the same heights and top with fewer turns. So a
node is one set of heights, with the fewest turns by which each rank can be played there, and an edge plays one
foot after the fewest turns that make it fit. Nodes are expanded once each, level by level in cards played,
which bounds the work by the 6**7 sets of heights.

A pass keeps the `width` most promising nodes of each level. A pass that never had more is exhaustive.

A *play* is a rank and the turns made before it is played, as the byte `14 * turns + rank`. A node has a *key* and
sixteen *marks*, a byte each: mark r is the earliest play of rank r, and the last is the fewest turns that reach it.
An edge is the key of the node that it leads to, with the play in its low byte.
"""

from typing import Any

import numpy as np

from dealproof.compiling.intrinsics import lowest, ones, pick, signed, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.lanes import add, every, lesser, load, none_negative, store
from dealproof.games.pile.golf_solver.encoding import (
    FITS,
    HEIGHTS,
    MOVE,
    PILE,
    STRIDE,
    TURN,
    TURNS,
    UNCLEARABLE,
    Words,
)
from dealproof.games.pile.golf_solver.slack import BY_FOOT
from dealproof.games.pile.supply import DEMAND, NO_RANK, STOCK, followers

# Where the parts of a key start: the heights, three bits each; its slot; and its unevenness, which within a level
# rises and falls with half the sum of the squares of the heights. It is never below -21 or above 21.
_HEIGHTS, _SLOT, _UNEVENNESS = 8, 32, 48
WIDEST = 24_017  # The largest level: the ways in which seven heights add up to 17.
_PLAYS, _FEWEST, _NEVER = NO_RANK + 1, 15, 255
# Within a level six heights imply the seventh, so a slot is the index without it.
_SLOTS, _GRADES = 6**6, 128
_ONE = unsigned(1)

# All the working memory is one record, so that the hot loops need one pointer. A foot is `8 * column + height`.
SCRATCH = np.dtype(
    [
        ("marks", np.uint8, (HEIGHTS + 1, 16)),  # By node.
        ("column_slack", np.int8, (56, 16)),  # By foot.
        ("play_slack", np.int8, (256, 16)),  # By play: what it adds to the columns' slack.
        ("gives", np.uint8, (256, 16)),  # By play: the marks that it gives to the node that it leads to.
        ("step", np.int64, 56),  # By foot: what playing it adds to a key.
        ("rank", np.uint64, 56),  # By foot.
        ("keys", np.int64, HEIGHTS),  # By node.
        ("edges", np.int64, 7 * WIDEST + 1),  # Out of one level.
        ("slots", np.uint16, _SLOTS),  # The number of a node within its level, from 1.
        ("grades", np.uint8, WIDEST + 7),  # By node within its level.
        ("counts", np.uint16, _GRADES),  # By grade.
        ("places", np.uint8, 40),  # The cards of the solution, last first.
    ]
)


@helper
def _foot(key: int, column: int) -> int:
    return unsigned(8 * column + (key >> _HEIGHTS + 3 * column & 7))


@helper
def _prepare(board: bytes, chains: Words, scratch: Any) -> int:
    """Fill the lookups and the first node, and give the number of cards in the columns."""
    for slot in range(_SLOTS):
        scratch.slots[slot] = 0
    cards = key = 0
    for column in range(7):
        step = (STRIDE[6 * column] % _SLOTS << _SLOT) + (1 << _HEIGHTS + 3 * column)
        cards += board[6 * column]
        key += step * board[6 * column]
        for height in range(board[6 * column] + 1):
            foot, place = 8 * column + height, 6 * column + height
            store(scratch.column_slack, foot, load(chains, BY_FOOT + place))
            scratch.step[foot] = (3 - height << _UNEVENNESS) - step
            scratch.rank[foot] = board[place] if height else NO_RANK

    # A play that never comes takes more than any columns' slack.
    store(scratch.play_slack, _NEVER, every(-64))
    from_stock = every(_NEVER)
    for turned in range(board[TURNS], -1, -1):
        first = _PLAYS * turned
        for top in range(13):
            store(scratch.play_slack, first + top, add(load(chains, STOCK + turned), load(chains, DEMAND + top)))
            store(scratch.gives, first + top, from_stock)
            below, above = followers(top, board[FITS + top])
            gives = scratch.gives[first + top]
            gives[below], gives[above], gives[NO_RANK], gives[_FEWEST] = first + below, first + above, _NEVER, turned
        from_stock = load(scratch.gives, first + board[PILE + turned])
    scratch.keys[0] = key
    store(scratch.marks, 0, from_stock)
    return cards


@helper
def _expand(scratch: Any, first: int, end: int) -> int:
    """List the edges out of these nodes, and give their number.

    Every edge is written, and counted only if it is sound: which are is too random to branch on.
    """
    edges = unsigned(0)
    for node in range(first, end):
        key, slack = scratch.keys[node] & ~255, every(0)
        for column in range(7):
            slack = add(slack, load(scratch.column_slack, _foot(key, column)))
        for column in range(7):
            foot = _foot(key, column)
            play = scratch.marks[node, scratch.rank[foot]]
            is_sound = none_negative(add(slack, load(scratch.play_slack, play)))
            scratch.edges[edges] = key + scratch.step[foot] + signed(play)
            edges += unsigned(is_sound)
    return edges


@helper
def _gather(scratch: Any, edges: int, first: int) -> int:
    """Make the nodes that the edges lead to, from `first` on, and give their end."""
    before, fresh = first - _ONE, _ONE
    for edge in range(edges):
        key = scratch.edges[edge]
        slot = key >> _SLOT & 0xFFFF
        store(scratch.marks, before + fresh, every(_NEVER))
        known = unsigned(scratch.slots[slot])
        scratch.slots[slot] = number = pick(not known, fresh, known)
        fresh += unsigned(not known)
        node = before + number
        scratch.keys[node] = key
        store(scratch.marks, node, lesser(load(scratch.marks, node), load(scratch.gives, key & 255)))
    for node in range(first, before + fresh):
        scratch.slots[scratch.keys[node] >> _SLOT & 0xFFFF] = 0
    return before + fresh


@helper
def _narrow(scratch: Any, first: int, end: int, width: int) -> None:
    """Move the `width` best nodes to the front: few turns spent, and even columns, which keep feet in play."""
    counts, least = scratch.counts, _GRADES
    for grade in range(_GRADES):
        counts[grade] = 0
    for node in range(first, end):
        grade = 2 * scratch.marks[node, _FEWEST] + (scratch.keys[node] >> _UNEVENNESS) + 21
        scratch.grades[node - first] = grade
        counts[unsigned(grade)] += 1
        least = min(least, grade)
    # Grades far above the least count as one.
    worst, room, top, kept = least, width, least + 32, first
    while worst < top and counts[unsigned(worst)] < room:
        room -= counts[unsigned(worst)]
        worst += 1
    for node in range(first, end):
        grade = min(signed(scratch.grades[node - first]), top)
        scratch.keys[kept] = scratch.keys[node]
        store(scratch.marks, kept, load(scratch.marks, node))
        room -= grade == worst
        kept += unsigned(grade < worst + (room >= 0))


@helper
def _retrace(board: bytes, scratch: Any, last: int, line: bytearray) -> int:
    """Walk back from the cleared node through parents that are early enough, then write the moves out."""
    # `later` is the play after the one being sought. The last card has none, and must take the fewest turns.
    cards, heights, later = 0, 0, _PLAYS * signed(scratch.marks[last, _FEWEST]) + NO_RANK
    for node in range(last - 1, -1, -1):
        parent = scratch.keys[unsigned(node)] >> _HEIGHTS & (1 << 21) - 1
        card = parent - heights
        if ones(card) != 1 or not card & 0o1111111:
            continue
        column = signed(lowest(card)) // 3
        place = 6 * column + (parent >> 3 * column & 7)
        play = signed(scratch.marks[node, board[place]])
        if play != _NEVER and (scratch.gives[play, later % _PLAYS] if cards else play) <= later:
            scratch.places[cards] = place
            cards, heights, later = cards + 1, parent, play
    length, top, next_turn = 0, signed(board[PILE]), PILE + 1
    while cards:
        place = scratch.places[cards - 1]
        below, above = followers(top, board[FITS + top])
        if board[place] == below or board[place] == above:
            line[length], top = MOVE[place], board[place]
            cards -= 1
        else:
            line[length], top = TURN, board[next_turn]
            next_turn += 1
        length += 1
    return length


@kernel
def search(board: bytes, chains: Words, width: int, memory: Words, line: bytearray) -> tuple[int, bool]:
    """Write a solution into `line`. Give its length or UNCLEARABLE, and whether the pass was exhaustive.

    The solution has the fewest turns of all that the pass found. `memory` holds one SCRATCH.
    """
    scratch = memory[0]
    first, end, exhaustive = unsigned(0), _ONE, True
    for _ in range(_prepare(board, chains, scratch)):
        edges = _expand(scratch, first, end)
        if not edges:
            return UNCLEARABLE, exhaustive
        first, end = end, _gather(scratch, edges, end)
        if signed(end - first) > width:
            _narrow(scratch, first, end, width)
            end, exhaustive = first + unsigned(width), False
    return _retrace(board, scratch, signed(first), line), exhaustive
