"""One pass over a board's positions, level by level, in which two ways into one position merge.

Under `when-stuck` a level is a number of moves. A node is a set of places and the rank on the pile, and it carries the
probability that a player who picks at random among the cards that fit comes there. Twins lead to positions that differ
only in name, so one of them is played, with the probability of all.

Under `any-time` a level is a number of cards played. It never hurts to come to a position with fewer turns made, so a
node is a set of places, with the fewest turns by which each rank can be played there. Of two free cards of one rank, it
never hurts to play first the one that covers all that the other does: the two can change places in any solution.

A pass keeps the `width` most promising nodes of each level. One that never had more, and ends within its budget, is
exhaustive.
"""

from typing import Any

import numpy as np

from dealproof.compiling.bits import lowest, ones, pick, scatter, signed, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.lanes import add, every, lesser, load, none_negative, store
from dealproof.games.table.shape_solver.tables import BATCH, MOST, TURNS, look_up

TURN = -1
# Under `any-time` a node has `earliest`, by rank. Under `when-stuck` the same bytes hold the fields after it.
NODE = np.dtype(
    {
        "names": ["left", "earliest", "chance", "parent", "top", "move", "turns"],
        "formats": [np.int64, (np.uint8, 16), np.float64, np.uint32, np.uint8, np.int8, np.uint8],
        "offsets": [0, 8, 8, 16, 20, 21, 8 + TURNS],
    }
)
_ONE = unsigned(1)
_GRADES = 512


@helper
def _turn_or_play(tables: Any, nodes: Any, slots: Any, bits: int, first: int, last: int, room: int) -> int:
    """Make the next `when-stuck` level after `last`, and give its end. It stops once that is past `room`."""
    end = last
    for parent in range(first, last):
        node = nodes[parent]
        free, slack = look_up(tables, node.left)
        slack = add(slack, add(load(tables.supply, 16 * node.top), load(tables.in_stock, 16 * node.turns)))
        moves = free & tables.fitting[node.top]
        turns = node.turns + (moves == 0)
        if not none_negative(slack) or turns > tables.turns or not node.left:
            continue
        share = node.chance / max(ones(moves), 1)
        while True:
            place = lowest(moves) & unsigned(63)
            left = node.left ^ (moves & 1 << place)
            top = pick(moves == 0, tables.pile[unsigned(turns)], tables.ranks[place])
            new = nodes[end]
            new.left, new.chance, new.parent, new.top, new.turns = left, 0.0, parent, top, turns
            new.move = signed(place) | -(moves == 0)
            slot = scatter(left ^ signed(top) << 57, bits)
            known = unsigned(slots[slot])
            slots[slot] = child = pick((nodes[known].left == left) & (nodes[known].top == top) & (known != 0), known, end)
            nodes[child].chance += share * max(ones(moves & tables.twins[place]), 1)
            end += unsigned(child == end)
            moves &= ~tables.twins[place]
            if not moves:
                break
        if end > room:
            break
    return end


@helper
def _play_any(tables: Any, nodes: Any, slots: Any, bits: int, first: int, last: int, room: int) -> int:
    """The same under `any-time`. Which plays are sound is too random to branch on, so they are listed first."""
    end = last
    while first < last and end <= room:
        listed = unsigned(0)
        while first < last and listed < BATCH - MOST:
            node = nodes[first]
            first += _ONE
            left = node.left
            free, slack = look_up(tables, left)
            rest = unsigned(free)
            while rest:
                for _ in range(4):
                    place = lowest(signed(rest))
                    rest &= rest - _ONE
                    rank = tables.ranks[place]
                    play = unsigned(16 * (14 * node.earliest[rank] + rank))
                    tables.listed_left[listed], tables.listed_play[listed] = left ^ 1 << (place & 63), play
                    listed += unsigned(none_negative(add(slack, load(tables.cost, play))) & (free & tables.better[place] == 0))
        for at in range(listed):
            left, earliest = tables.listed_left[at], load(tables.after, tables.listed_play[at])
            nodes[end].left = left
            store(nodes[end].earliest, 0, earliest)
            slot = scatter(left, bits)
            known = unsigned(slots[slot])
            is_known = nodes[known].left == left
            slots[slot] = child = pick(is_known, known, end)
            store(nodes[child].earliest, 0, lesser(load(nodes[child].earliest, 0), earliest))
            end += unsigned(not is_known)
    return end


@helper
def _tabulate_plays(tables: Any) -> None:
    """By turns made and the rank on the pile: the fewest turns by which each rank can be played."""
    never = tables.turns + 1
    later = every(never)
    for rank in range(14):
        store(tables.cost, 16 * (14 * never + rank), every(-MOST - 1))
    for turns in range(tables.turns, -1, -1):
        row = 16 * 14 * turns
        for rank in range(13):
            store(tables.after, row + 16 * rank, lesser(later, add(every(turns), load(tables.waits, 16 * rank))))
            store(tables.cost, row + 16 * rank, add(load(tables.in_stock, 16 * turns), load(tables.demand, 16 * rank)))
        later = load(tables.after, row + 16 * tables.pile[turns])


@helper
def _grade(tables: Any, node: Any) -> int:
    """The lower the more promising: few turns spent, and many cards free."""
    return unsigned(3 * node.turns + MOST - ones(look_up(tables, node.left)[0]))


@helper
def _narrow(tables: Any, nodes: Any, first: int, end: int, width: int) -> None:
    """Move the `width` best nodes to the front."""
    counts = np.empty(_GRADES, np.int64)
    for grade in range(_GRADES):
        counts[grade] = 0
    for node in range(first, end):
        counts[_grade(tables, nodes[node])] += 1
    worst, room, kept = 0, width, first
    while counts[worst] < room:
        room -= counts[worst]
        worst += 1
    for node in range(first, end):
        grade = signed(_grade(tables, nodes[node]))
        nodes[kept] = nodes[node]
        room -= grade == worst
        kept += unsigned(grade < worst + (room >= 0))


@helper
def _retrace_any(tables: Any, nodes: Any, cleared: int, line: Any) -> None:
    """Walk back through parents whose play comes at just the time that the play after it needs."""
    left, later_rank, later_turns = 0, TURNS, signed(nodes[cleared].turns)
    for at in range(2 * MOST):
        line[at] = TURN
    for parent in range(signed(cleared) - 1, -1, -1):
        node = nodes[parent]
        if node.left & left == left and ones(node.left ^ left) == 1:
            place = lowest(node.left ^ left)
            rank = signed(tables.ranks[place])
            turns = signed(node.earliest[rank])
            if turns <= tables.turns and tables.after[turns, rank, later_rank] == later_turns:
                line[ones(tables.start ^ node.left) + turns] = place
                left, later_rank, later_turns = node.left, rank, turns


@kernel
def search(
    holder: Any, any_time: bool, width: int, budget: int, nodes: Any, slots: Any, line: Any
) -> tuple[int, int, float, int, bool]:
    """Give the fewest cards left in any position, and if that is 0, the length of the shortest solution, now in `line`.

    Then come the chance, the positions made, and whether no level was narrowed. The pass gives up once the positions
    are more than `budget`, so `nodes` must have room for MOST + 2 more than that.
    """
    tables, root = holder[0], nodes[0]
    root.left, root.chance, root.top, root.turns = tables.start, 1.0, tables.pile[0], 0
    if any_time:
        _tabulate_plays(tables)
        store(root.earliest, 0, load(tables.after, 16 * tables.pile[0]))
    first, end, positions, is_whole = unsigned(0), _ONE, 1, True
    fewest, length, chance = MOST + 1, 0, 0.0
    while first < end and positions <= budget:
        for at in range(first, end):
            node = nodes[at]
            if not node.left:
                chance += 0.0 if any_time else node.chance
                if fewest or ones(tables.start) + node.turns < length:
                    length = ones(tables.start) + node.turns
                    if any_time:
                        _retrace_any(tables, nodes, at, line)
                    else:
                        step = at
                        for move in range(length - 1, -1, -1):
                            line[move], step = nodes[step].move, unsigned(nodes[step].parent)
            fewest = min(fewest, ones(node.left))
        bits = 8
        while 1 << bits < 16 * signed(end - first) and 2 << bits <= len(slots):
            bits += 1
        for slot in range(unsigned(1 << bits)):
            slots[slot] = 0
        room = end + unsigned(budget - positions)
        if any_time:
            first, end = end, _play_any(tables, nodes, slots, bits, first, end, room)
        else:
            first, end = end, _turn_or_play(tables, nodes, slots, bits, first, end, room)
        positions += signed(end - first)
        if signed(end - first) > width:
            _narrow(tables, nodes, first, end, width)
            end, is_whole = first + unsigned(width), False
    return fewest, length, chance, positions, is_whole
