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

from itertools import accumulate

import numpy as np

from dealproof.compiling.bits import lowest, ones, pick, signed, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.lanes import add, lesser, load, none_negative, store
from dealproof.games.table.golf_solver.encoding import (
    HEIGHTS,
    MOVE,
    NO_RANK,
    PILE,
    STRIDE,
    TURN,
    TURNS,
    UNCLEARABLE,
    Words,
    followers,
)
from dealproof.games.table.golf_solver.supply import DEMAND, STOCK

# Where the parts of a key start: the heights, three bits each; its slot; and its unevenness, which within a level
# rises and falls with half the sum of the squares of the heights. It is never below -21 or above 21.
_HEIGHTS, _SLOT, _UNEVENNESS = 8, 32, 48
# Within a level six heights imply the seventh, so a slot is the index without it.
_SLOTS = 6**6
WIDEST = 24_017  # The largest level: the ways in which seven heights add up to 17.

_PLAYS = NO_RANK + 1
_NEVER = 255
_GRADES = 128

# Everything lies in the scratch, so that the hot loops need one pointer. After the slots come two tables with rows of
# four words. By column and height: the column's slack, what playing its foot adds to a key, and the foot's rank. By
# play: what it adds to the columns' slack, and the marks that it gives to the node that it leads to.
_BY_FOOT, _BY_PLAY, _COUNTS, _EDGES, _MARKS, _KEYS, _END = map(
    unsigned, accumulate([_SLOTS // 4, 4 * 7 * 8, 4 * 256, _GRADES // 4, 7 * WIDEST + 1, 2 * (HEIGHTS + 1), HEIGHTS])
)
SCRATCH_WORDS = int(_END)

_STEP, _RANK, _GIVES, _FEWEST = map(unsigned, (2, 3, 2, 15))
_ONE, _TWO, _FOUR, _EIGHT = map(unsigned, (1, 2, 4, 8))


@helper
def _foot(key: int, column: int) -> int:
    return _BY_FOOT + unsigned(32 * column + 4 * (key >> _HEIGHTS + 3 * column & 7))


@helper
def _prepare(board: bytes, chains: Words, scratch: Words, octets: Words) -> int:
    """Fill the tables and the first node, and give the number of cards in the columns."""
    for word in range(_BY_FOOT):
        scratch[word] = 0
    cards = key = 0
    for column in range(7):
        step = (STRIDE[6 * column] % _SLOTS << _SLOT) + (1 << _HEIGHTS + 3 * column)
        cards += board[6 * column]
        key += step * board[6 * column]
        for height in range(board[6 * column] + 1):
            foot = _BY_FOOT + unsigned(32 * column + 4 * height)
            store(scratch, foot, load(chains, 16 * (6 * column + height)))
            scratch[foot + _STEP] = (3 - height << _UNEVENNESS) - step
            scratch[foot + _RANK] = board[6 * column + height] if height else NO_RANK

    # A play that never comes takes more than any columns' slack, and its marks are all `_NEVER`.
    never = _BY_PLAY + unsigned(4 * _NEVER)
    scratch[never] = scratch[never + _ONE] = -0x3F3F3F3F3F3F3F40
    scratch[never + _GIVES] = scratch[never + _GIVES + _ONE] = -1
    from_stock = load(scratch, never + _GIVES)
    for turned in range(board[TURNS], -1, -1):
        for top in range(13):
            play = _BY_PLAY + unsigned(4 * (_PLAYS * turned + top))
            store(scratch, play, add(load(chains, 16 * (STOCK + turned)), load(chains, 16 * (DEMAND + top))))
            store(scratch, play + _GIVES, from_stock)
            gives = _EIGHT * (play + _GIVES)
            below, above = followers(board, top)
            octets[gives + unsigned(below)] = _PLAYS * turned + below
            octets[gives + unsigned(above)] = _PLAYS * turned + above
            octets[gives + unsigned(NO_RANK)], octets[gives + _FEWEST] = _NEVER, turned
        from_stock = load(scratch, _BY_PLAY + _GIVES + unsigned(4 * (_PLAYS * turned + board[PILE + turned])))
    scratch[_KEYS] = key
    store(scratch, _MARKS, from_stock)
    return cards


@helper
def _expand(scratch: Words, octets: Words, first: int, end: int) -> int:
    """List the edges out of these nodes, and give the list's end.

    Every edge is written, and counted only if it is sound: which are is too random to branch on.
    """
    edge = _EDGES
    for node in range(first, end):
        key, marks = scratch[_KEYS + node] & ~255, _EIGHT * (_MARKS + _TWO * node)
        slack = load(scratch, _foot(key, 0))
        for column in range(1, 7):
            slack = add(slack, load(scratch, _foot(key, column)))
        for column in range(7):
            foot = _foot(key, column)
            play = unsigned(octets[marks + unsigned(scratch[foot + _RANK])])
            sound = none_negative(add(slack, load(scratch, _BY_PLAY + _FOUR * play)))
            scratch[edge] = key + scratch[foot + _STEP] + signed(play)
            edge += unsigned(sound)
    return edge


@helper
def _gather(scratch: Words, slots: Words, last_edge: int, first: int) -> int:
    """Make the nodes that the edges lead to, from `first` on, and give their end."""
    unmarked = load(scratch, _BY_PLAY + _GIVES + unsigned(4 * _NEVER))
    # A slot holds its node's number within the level, from 1.
    keys, marks, fresh = _KEYS + first - _ONE, _MARKS + _TWO * (first - _ONE), _ONE
    for edge in range(_EDGES, last_edge):
        key = scratch[edge]
        slot = unsigned(key >> _SLOT & 0xFFFF)
        store(scratch, marks + _TWO * fresh, unmarked)
        known = unsigned(slots[slot])
        slots[slot] = number = pick(not known, fresh, known)
        fresh += unsigned(not known)
        scratch[keys + number] = key
        given = load(scratch, _BY_PLAY + _GIVES + _FOUR * unsigned(key & 255))
        store(scratch, marks + _TWO * number, lesser(load(scratch, marks + _TWO * number), given))
    for number in range(_ONE, fresh):
        slots[unsigned(scratch[keys + number] >> _SLOT & 0xFFFF)] = 0
    return first + fresh - _ONE


@helper
def _narrow(scratch: Words, octets: Words, counts: Words, first: int, end: int, width: int) -> None:
    """Move the `width` best nodes to the front: few turns spent, and even columns, which keep feet in play."""
    for word in range(_COUNTS, _EDGES):
        scratch[word] = 0
    least = _GRADES
    for node in range(first, end):
        turns = octets[_EIGHT * (_MARKS + _TWO * node) + _FEWEST]
        scratch[_EDGES + node - first] = grade = 5 * turns + (scratch[_KEYS + node] >> _UNEVENNESS) + 21
        counts[_FOUR * _COUNTS + unsigned(grade)] += 1
        least = min(least, grade)
    # Grades far above the least count as one.
    worst, room, top = least, width, least + 32
    while worst < top and counts[_FOUR * _COUNTS + unsigned(worst)] < room:
        room -= counts[_FOUR * _COUNTS + unsigned(worst)]
        worst += 1
    kept = first
    for node in range(first, end):
        grade = min(scratch[_EDGES + node - first], top)
        scratch[_KEYS + kept] = scratch[_KEYS + node]
        store(scratch, _MARKS + _TWO * kept, load(scratch, _MARKS + _TWO * node))
        room -= grade == worst
        kept += unsigned(grade < worst + (room >= 0))


@helper
def _retrace(board: bytes, scratch: Words, octets: Words, last: int, turns: int, line: bytearray) -> int:
    """Walk back from the cleared node through parents that are early enough, then write the moves out."""
    places, marks, gives = signed(_EDGES), 8 * signed(_MARKS), 8 * signed(_BY_PLAY + _GIVES)
    # `later` is the play after the one being sought. The last card has none, and need only come within `turns`.
    cards, heights, later = 0, 0, _PLAYS * turns + NO_RANK
    for node in range(last - 1, -1, -1):
        parent = scratch[_KEYS + unsigned(node)] >> _HEIGHTS & (1 << 21) - 1
        card = parent - heights
        if ones(card) != 1 or not card & 0o1111111:
            continue
        column = signed(lowest(card)) // 3
        place = 6 * column + (parent >> 3 * column & 7)
        play = signed(octets[marks + 16 * node + board[place]])
        if (octets[gives + 32 * play + later % _PLAYS] if cards else play) <= later:
            scratch[places + cards] = place
            cards, heights, later = cards + 1, parent, play
    length, top, next_turn = 0, board[PILE], PILE + 1
    while cards:
        place = scratch[places + cards - 1]
        below, above = followers(board, top)
        if board[place] == below or board[place] == above:
            line[length], top = MOVE[place], board[place]
            cards -= 1
        else:
            line[length], top = TURN, board[next_turn]
            next_turn += 1
        length += 1
    return length


@kernel
def search(board: bytes, chains: Words, width: int, thrifty: bool, scratch: Words, line: bytearray) -> tuple[int, bool]:
    """Write a solution into `line`. Give its length or UNCLEARABLE, and whether the pass was exhaustive.

    A `thrifty` solution has the fewest turns of all that the pass found.
    """
    slots, octets = scratch.view(np.uint16), scratch.view(np.uint8)
    cards = _prepare(board, chains, scratch, octets)
    first, end, exhaustive = unsigned(0), _ONE, True
    for _ in range(cards):
        last_edge = _expand(scratch, octets, first, end)
        if last_edge == _EDGES:
            return UNCLEARABLE, exhaustive
        first, end = end, _gather(scratch, slots, last_edge, end)
        if signed(end - first) > width:
            _narrow(scratch, octets, slots, first, end, width)
            end, exhaustive = first + unsigned(width), False
    turns = signed(octets[_EIGHT * (_MARKS + _TWO * first) + _FEWEST]) if thrifty else 16
    return _retrace(board, scratch, octets, signed(first), turns, line), exhaustive
