"""An `any-time` solution, as a shortest path in stock cards turned.

As the stock may always be turned, it never hurts to reach the same heights and top with fewer turns. So a
node is one set of heights, with the fewest turns by which each rank can be its top, and an edge plays one
foot after the fewest turns that make it fit. Nodes are expanded once each, level by level in cards played,
which bounds the work by the 6**7 sets of heights.

A pass keeps the `width` most promising nodes of each level. A pass that never had more is exhaustive.

A node is a key, `index << 42 | feet`, and sixteen *marks*. Byte 1 + r holds the turns for top r; bytes 0 and
14 repeat the king and the ace, so that the neighbours of rank r are at r and r + 2; byte 15 is the fewest.
"""

import numpy as np

from service.games.compiled import kernel
from service.games.neighbour_pile.solver.bits import lowest, ones, pick, signed, unsigned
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

# Within a level six heights imply the seventh, so the index leaves it out.
_SLOTS = 6**6
_STEP = (STRIDE % _SLOTS << 42) + np.array([1 << place >> 1 for place in range(42)], np.int64)

WIDEST = 24_017  # The largest level: the ways in which seven heights add up to 17.
_EDGES = _SLOTS // 4
_KEYS = _EDGES + 2 * 7 * WIDEST
_MARKS = _KEYS + HEIGHTS
SCRATCH_WORDS = _MARKS + 2 * (HEIGHTS + 1)


@kernel
def _narrow(keys: Words, pairs: Words, marks: Words, grades: Words, first: int, end: int, width: int) -> None:
    """Move the `width` best nodes to the front: few turns spent, and even columns, which keep feet in play."""
    least = 1 << 30
    for node in range(first, end):
        grade = 10 * signed(marks[16 * node + _FEWEST])
        for height in range(1, 6):
            grade += height * height * ones(keys[node] & CLEARED << height)
        grades[node - first] = grade
        least = min(least, grade)
    counts = np.empty(_GRADES, np.int64)
    for grade in range(_GRADES):
        counts[grade] = 0
    for i in range(end - first):
        grades[i] = min(grades[i] - least, _GRADES - 1)
        counts[grades[i]] += 1
    worst, room = 0, width
    while counts[worst] < room:
        room -= counts[worst]
        worst += 1
    kept = first
    for node in range(first, end):
        grade = grades[node - first]
        keys[kept], pairs[2 * kept], pairs[2 * kept + 1] = keys[node], pairs[2 * node], pairs[2 * node + 1]
        room -= grade == worst
        kept += (grade < worst) | (grade == worst) & (room >= 0)


@kernel
def _retrace(board: bytes, keys: Words, marks: Words, waits: Words, last: int, line: bytearray) -> int:
    """Walk back from the cleared node through parents that are early enough, then write the moves out."""
    places = np.empty(35, np.int64)
    cards, feet, due, later = 0, keys[last] & FEET, _NEVER - 1, -1
    for node in range(last - 1, -1, -1):
        card = keys[node] & FEET & ~feet
        if ones(card) != 1 or keys[node] & FEET != feet + (card >> 1):
            continue
        place, at = signed(lowest(card)), 16 * node
        rank = signed(board[place])
        ready = signed(min(marks[at + rank], marks[at + rank + 2], waits[16 * marks[at + _FEWEST] + rank]))
        apart = (rank - later) % 13
        if ready <= due and (later < 0 or apart == 1 or apart == 12 or waits[16 * ready + later] <= due):
            places[cards] = place
            cards, feet, due, later = cards + 1, keys[node] & FEET, ready, rank
    length, top, next_turn = 0, board[PILE], PILE + 1
    while cards:
        place = places[cards - 1]
        apart = (board[place] + 13 - top) % 13
        if apart == 1 or apart == 12:
            line[length], top = MOVE[place], board[place]
            cards -= 1
        else:
            line[length], top = TURN, board[next_turn]
            next_turn += 1
        length += 1
    return length


@kernel
def search(board: bytes, width: int, scratch: Words, line: bytearray) -> int:
    """Write a solution into `line` and give its length, or UNCLEARABLE, or UNDECIDED if nodes were dropped."""
    slots = scratch[:_EDGES].view(np.uint16)
    edges, keys, pairs = scratch[_EDGES:_KEYS], scratch[_KEYS:_MARKS], scratch[_MARKS:]
    marks = pairs.view(np.uint8)
    for slot in range(_SLOTS):
        slots[slot] = 0
    feet, index = unpack(board, edges)
    chains = tabulate(board)

    # By turns made and rank: the next turn that gives that rank a neighbour.
    waits = np.empty(16 * _NEVER, np.uint8)
    for rank in range(13):
        wait = _NEVER
        for turned in range(signed(board[TURNS]), -1, -1):
            waits[16 * turned + rank] = wait
            apart = (board[PILE + turned] + 13 - rank) % 13
            if apart == 1 or apart == 12:
                wait = turned
    # By a foot's place: what the cards played from its column have done to the slack.
    spent = np.empty(2 * 42, np.int64)
    cards = 0
    for empty in range(0, 42, 6):
        cards += board[empty]
        low = high = 0
        for place in range(empty + board[empty], empty - 1, -1):
            spent[2 * place], spent[2 * place + 1] = low, high
            low += chains[DEMAND + 2 * board[place]] - chains[SUPPLY + 2 * board[place]]
            high += chains[DEMAND + 2 * board[place] + 1] - chains[SUPPLY + 2 * board[place] + 1]

    keys[0] = index % _SLOTS << 42 | feet
    pairs[0] = pairs[1] = _UNMARKED
    marks[1 + board[PILE]] = marks[_FEWEST] = 0
    first, end = signed(0), signed(1)
    failure = UNCLEARABLE
    zero, one, two, sixteen = unsigned(0), unsigned(1), unsigned(2), unsigned(16)
    for _ in range(cards):
        # Every edge is written, and counted only if it is sound: which are is too random to branch on.
        found = zero
        for node in range(unsigned(first), unsigned(end)):
            key, at = keys[node], sixteen * node
            marks[at], marks[at + unsigned(14)] = marks[at + unsigned(13)], marks[at + one]
            row = sixteen * unsigned(marks[at + unsigned(_FEWEST)])
            low, high, rest = chains[COLUMNS], chains[COLUMNS + 1], key
            for _ in range(7):
                low += spent[two * lowest(rest)]
                high += spent[two * lowest(rest) + one]
                rest &= rest - 1
            rest = key
            for _ in range(7):
                foot, is_card = lowest(rest), rest & -rest & CLEARED == 0
                rest &= rest - 1
                top = unsigned(board[foot])
                ready = unsigned(min(marks[at + top], marks[at + top + two], waits[row + top]))
                demand, stock = unsigned(DEMAND) + two * top, unsigned(STOCK) + two * ready
                supplied = is_supplied(
                    low + chains[demand] + chains[stock], high + chains[demand + one] + chains[stock + one]
                )
                edges[found], edges[found + one] = key - _STEP[foot], sixteen * ready + top
                found += two * unsigned(is_card & supplied & (ready < unsigned(_NEVER)))
        if not found:
            return failure

        # A slot holds its node's number within the level, from 1.
        first, count = end, zero
        for edge in range(zero, found, two):
            key, label = edges[edge], edges[edge + one]
            fresh = two * (unsigned(first) + count)
            pairs[fresh] = pairs[fresh + one] = _UNMARKED
            number = unsigned(slots[unsigned(key >> 42)])
            count += unsigned(number == zero)
            number = pick(number == zero, count, number)
            slots[unsigned(key >> 42)] = number
            child = unsigned(first - 1) + number
            keys[child] = key
            own, fewest = sixteen * child + unsigned(1 + (label & 15)), sixteen * child + unsigned(_FEWEST)
            marks[own] = min(marks[own], np.uint8(label >> 4))
            marks[fewest] = min(marks[fewest], np.uint8(label >> 4))
        end += signed(count)
        for node in range(unsigned(first), unsigned(end)):
            slots[unsigned(keys[node] >> 42)] = 0
        if end - first > width:
            _narrow(keys, pairs, marks, edges, first, end, width)
            end, failure = first + width, UNDECIDED
    return _retrace(board, keys, marks, waits, first, line)
