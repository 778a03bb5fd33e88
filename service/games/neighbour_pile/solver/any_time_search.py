"""An `any-time` solution, as a shortest path in stock cards turned.

As the stock may always be turned, it never hurts to reach the same heights and top with fewer turns. So a
node is one set of heights, with the fewest turns by which each rank can be its top, and an edge plays one
foot after the fewest turns that make it fit. Nodes are expanded once each, level by level in cards played,
which bounds the work by the 6**7 sets of heights.

A pass keeps the `width` most promising nodes of each level. A pass that never had more is exhaustive.

A node is a key, `index << 42 | feet`, and sixteen *marks*, a byte each in two words. Byte r holds the turns for
top r, and byte 15 the fewest of them. Once the node is expanded, byte r holds the turns by which rank r fits.
"""

import numpy as np

from service.games.compiled import helper, kernel
from service.games.neighbour_pile.solver.bits import lesser_bytes, lowest, ones, pick, signed, unsigned
from service.games.neighbour_pile.solver.encoding import (
    CLEARED,
    FEET,
    HEIGHTS,
    MOVE,
    PILE,
    STRIDE,
    TURN,
    TURNS,
    UNCLEARABLE,
    UNDECIDED,
    Words,
    unpack,
)
from service.games.neighbour_pile.solver.supply import COLUMNS, DEMAND, STOCK, SUPPLY, is_supplied, tabulate

_FEWEST = 15
_NEVER = 17
_UNMARKED = int.from_bytes(bytes([_NEVER] * 8))
_GRADES = 64
# An empty column's rank, which never fits.
_NO_RANK = 13

# Within a level six heights imply the seventh, so the index leaves it out.
_SLOTS = 6**6
WIDEST = 24_017  # The largest level: the ways in which seven heights add up to 17.

# Everything lies in the scratch, so that the hot loops need one pointer. After the slots come tables by a foot's
# place: its rank, what playing it takes from a key, its demand, and what the cards played from its column have done
# to the slack. Then tables by turns made: the stock's supply, all bits set unless that is never, and two words with
# the next turn that gives each rank a neighbour. Slacks have a table for their low word and one for their high word.
_RANK, _STEP, _DEMAND, _DEMAND_HIGH, _SPENT, _SPENT_HIGH, _STOCK, _STOCK_HIGH, _POSSIBLE, _WAITS, _COUNTS = (
    unsigned(_SLOTS // 4 + 42 * table) for table in range(11)
)
_EDGES = _COUNTS + unsigned(_GRADES + 4)
_KEYS = _EDGES + unsigned(2 * 7 * WIDEST)
_MARKS = _KEYS + unsigned(HEIGHTS)
SCRATCH_WORDS = int(_MARKS) + 2 * (HEIGHTS + 1)

_ONE, _TWO, _EIGHT = map(unsigned, (1, 2, 8))


@helper
def _prepare(board: bytes, chains: Words, scratch: Words, octets: Words) -> int:
    """Fill the tables, and give the number of cards in the columns."""
    cards = low = high = 0
    for place in range(41, -1, -1):
        empty, at = place - place % 6, unsigned(place)
        rank = board[place] if place > empty else _NO_RANK
        scratch[_RANK + at], scratch[_STEP + at] = rank, (STRIDE[place] % _SLOTS << 42) + (1 << place >> 1)
        if place >= empty + board[empty]:
            low = high = 0
        scratch[_SPENT + at], scratch[_SPENT_HIGH + at] = low, high
        scratch[_DEMAND + at], scratch[_DEMAND_HIGH + at] = chains[DEMAND + 2 * rank], chains[DEMAND + 2 * rank + 1]
        low += chains[DEMAND + 2 * rank] - chains[SUPPLY + 2 * rank]
        high += chains[DEMAND + 2 * rank + 1] - chains[SUPPLY + 2 * rank + 1]
        cards += empty < place <= empty + board[empty]
    waits = signed(_WAITS)
    scratch[waits + 2 * _NEVER] = scratch[waits + 2 * _NEVER + 1] = _UNMARKED
    for turned in range(_NEVER, -1, -1):
        at = unsigned(turned)
        scratch[_STOCK + at], scratch[_STOCK_HIGH + at] = chains[STOCK + 2 * turned], chains[STOCK + 2 * turned + 1]
        scratch[_POSSIBLE + at] = -signed(turned < _NEVER)
        if turned:
            row = waits + 2 * (turned - 1)
            scratch[row], scratch[row + 1] = scratch[row + 2], scratch[row + 3]
            if turned <= board[TURNS]:
                rank = board[PILE + turned]
                octets[8 * row + (rank + 1) % 13] = octets[8 * row + (rank + 12) % 13] = turned
    return cards


@helper
def _narrow(scratch: Words, first: int, end: int, width: int) -> None:
    """Move the `width` best nodes to the front: few turns spent, and even columns, which keep feet in play."""
    least = 1 << 30
    for node in range(first, end):
        grade = 10 * (scratch[_MARKS + _TWO * node + _ONE] >> 56)
        for height in range(1, 6):
            grade += height * height * ones(scratch[_KEYS + node] & CLEARED << height)
        scratch[_EDGES + node - first] = grade
        least = min(least, grade)
    for at in range(_COUNTS, _EDGES):
        scratch[at] = 0
    for at in range(_EDGES, _EDGES + end - first):
        scratch[at] = grade = min(scratch[at] - least, _GRADES - 1)
        scratch[_COUNTS + unsigned(grade)] += 1
    worst, room = 0, width
    while scratch[_COUNTS + unsigned(worst)] < room:
        room -= scratch[_COUNTS + unsigned(worst)]
        worst += 1
    kept = first
    for node in range(first, end):
        grade, old, new = scratch[_EDGES + node - first], _MARKS + _TWO * node, _MARKS + _TWO * kept
        scratch[_KEYS + kept] = scratch[_KEYS + node]
        scratch[new], scratch[new + _ONE] = scratch[old], scratch[old + _ONE]
        room -= grade == worst
        kept += unsigned((grade < worst) | (grade == worst) & (room >= 0))


@helper
def _retrace(board: bytes, scratch: Words, octets: Words, last: int, line: bytearray) -> int:
    """Walk back from the cleared node through parents that are early enough, then write the moves out."""
    keys, marks, waits, places = signed(_KEYS), 8 * signed(_MARKS), 8 * signed(_WAITS), signed(_EDGES)
    cards, feet, due, later = 0, CLEARED, _NEVER - 1, -1
    for node in range(last - 1, -1, -1):
        parent = scratch[unsigned(keys + node)] & FEET
        card = parent & ~feet
        if ones(card) != 1 or parent != feet + (card >> 1):
            continue
        place = signed(lowest(card))
        rank = signed(board[place])
        ready, apart = signed(octets[marks + 16 * node + rank]), (rank - later) % 13
        if ready <= due and (later < 0 or apart == 1 or apart == 12 or octets[waits + 16 * ready + later] <= due):
            scratch[places + cards] = place
            cards, feet, due, later = cards + 1, parent, ready, rank
    length, top, next_turn = 0, board[PILE], PILE + 1
    while cards:
        place = scratch[places + cards - 1]
        apart = (board[place] + 13 - top) % 13
        if apart == 1 or apart == 12:
            line[length], top = MOVE[place], board[place]
            cards -= 1
        else:
            line[length], top = TURN, board[next_turn]
            next_turn += 1
        length += 1
    return length


@helper
def _expand(scratch: Words, octets: Words, first: int, end: int, slack: int, slack_high: int) -> int:
    """List the edges out of these nodes, each as a key and `turns << 4 | top`, and give the list's end.

    Every edge is written, and counted only if it is sound: which are is too random to branch on.
    """
    edge = _EDGES
    for node in range(first, end):
        key, at = scratch[_KEYS + node], _MARKS + _TWO * node
        # A rank fits by the turns of the top below it, of the top above it, or of the next stock card that will do.
        low, high = scratch[at], scratch[at + _ONE]
        waits = _WAITS + _TWO * unsigned(high >> 56)
        below, below_high = low << 8 | high >> 32 & 255, (high & 0xFFFFFFFF) << 8 | low >> 56
        above, above_high = low >> 8 | high << 56, high >> 8 & 0xFFFFFFFF | (low & 255) << 32
        scratch[at] = lesser_bytes(lesser_bytes(below, above), scratch[waits])
        ready = lesser_bytes(lesser_bytes(below_high, above_high), scratch[waits + _ONE])
        scratch[at + _ONE] = ready | _NEVER << 8 * (_NO_RANK - 8)
        low, high, rest = slack, slack_high, key
        for _ in range(7):
            low += scratch[_SPENT + lowest(rest)]
            high += scratch[_SPENT_HIGH + lowest(rest)]
            rest &= rest - 1
        rest = key
        for _ in range(7):
            foot = lowest(rest)
            rest &= rest - 1
            top = unsigned(scratch[_RANK + foot])
            turns = unsigned(octets[_EIGHT * at + top])
            supplied = is_supplied(
                low + scratch[_DEMAND + foot] + scratch[_STOCK + turns] & scratch[_POSSIBLE + turns],
                high + scratch[_DEMAND_HIGH + foot] + scratch[_STOCK_HIGH + turns],
            )
            scratch[edge], scratch[edge + _ONE] = key - scratch[_STEP + foot], turns << unsigned(4) | top
            edge = pick(supplied, edge + _TWO, edge)
    return edge


@kernel
def search(board: bytes, width: int, scratch: Words, line: bytearray) -> int:
    """Write a solution into `line` and give its length, or UNCLEARABLE, or UNDECIDED if nodes were dropped."""
    slots, octets = scratch.view(np.uint16), scratch.view(np.uint8)
    feet, index = unpack(board, scratch)
    for word in range(_RANK):
        scratch[word] = 0
    chains = tabulate(board)
    cards = _prepare(board, chains, scratch, octets)

    scratch[_KEYS] = index % _SLOTS << 42 | feet
    scratch[_MARKS] = scratch[_MARKS + _ONE] = _UNMARKED
    octets[_EIGHT * _MARKS + board[PILE]] = octets[_EIGHT * _MARKS + unsigned(_FEWEST)] = 0
    first, end, failure = unsigned(0), _ONE, UNCLEARABLE
    for _ in range(cards):
        edge, last = _EDGES, _expand(scratch, octets, first, end, chains[COLUMNS], chains[COLUMNS + 1])
        if edge == last:
            return failure
        # A slot holds its node's number within the level, from 1.
        first, count = end, unsigned(0)
        while edge < last:
            key, label = scratch[edge], scratch[edge + _ONE]
            edge += _TWO
            fresh = _MARKS + _TWO * (first + count)
            scratch[fresh] = scratch[fresh + _ONE] = _UNMARKED
            number = unsigned(slots[unsigned(key >> 42)])
            count += unsigned(not number)
            slots[unsigned(key >> 42)] = number = pick(not number, count, number)
            child = first + number - _ONE
            scratch[_KEYS + child] = key
            marks, turns = _EIGHT * (_MARKS + _TWO * child), np.uint8(label >> 4)
            own, fewest = marks + unsigned(label & 15), marks + unsigned(_FEWEST)
            octets[own] = min(octets[own], turns)
            octets[fewest] = min(octets[fewest], turns)
        end += count
        for node in range(first, end):
            slots[unsigned(scratch[_KEYS + node] >> 42)] = 0
        if signed(count) > width:
            _narrow(scratch, first, end, width)
            end, failure = first + unsigned(width), UNDECIDED
    return _retrace(board, scratch, octets, signed(first), line)
