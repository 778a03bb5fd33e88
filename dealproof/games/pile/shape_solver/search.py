"""One pass over a board's positions, level by level, in which two ways into one position merge.

Under `when-stuck` a level is a number of moves. A node is a set of places and the rank on the pile, and it carries the
probability that a player who picks at random among the cards that fit comes there. Twins lead to positions that differ
only in name, so one of them is played, with the probability of all.

Under `any-time` a level is a number of cards played. It never hurts to come to a position with fewer turns made, so a
node is a set of places, with the fewest turns by which each rank can be played there. With lookups that are filled
backwards, its places are those played earlier than the cards added so far.

Nodes are found through slots that forget on a collision, since a missed merge only repeats work.
A pass keeps the `width` most promising nodes of each level.
"""

from typing import Any

import numpy as np

from dealproof.compiling.intrinsics import lowest, ones, pick, scatter, signed, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.lanes import add, lesser, load, none_negative, store
from dealproof.games.pile.shape_solver.lookups import BATCH, FEWEST, MOST, look_up, worth_playing
from dealproof.games.pile.supply import STOCK, SUPPLY

TURN = -1
# Under `any-time` a node has `marks`. Under `when-stuck` the same bytes hold the three fields after it.
NODE = np.dtype(
    {
        "names": ["left", "marks", "chance", "parent", "top", "grade", "turns"],
        "formats": [np.int64, (np.uint8, 16), np.float64, np.uint32, np.uint8, np.uint8, np.uint8],
        "offsets": [0, 8, 8, 16, 20, 21, 8 + FEWEST],
    }
)
_ONE = unsigned(1)


@helper
def _expand_when_stuck(lookups: Any, nodes: Any, slots: Any, bits: int, first: int, last: int, room: int) -> int:
    """Make the level that follows these nodes, from `last` on, and give its end. It stops once that is past `room`."""
    end = last
    while first < last and end <= room:
        parent, node, first = first, nodes[first], first + _ONE
        free, slack = look_up(lookups, node.left)
        slack = add(slack, add(load(lookups.chains, SUPPLY + node.top), load(lookups.chains, STOCK + node.turns)))
        moves = free & lookups.fitting[node.top]
        turns = node.turns + (moves == 0)
        if not none_negative(slack) or turns > lookups.turns or not node.left:
            continue
        share = node.chance / max(ones(moves), 1)
        while True:  # With no card to play, the one move is to turn.
            place = lowest(moves) & unsigned(MOST - 1)
            left = node.left ^ (moves & 1 << place)
            top = pick(moves == 0, lookups.pile[unsigned(turns)], lookups.ranks[place])
            new = nodes[end]
            new.left, new.chance, new.parent, new.top, new.turns = left, 0.0, parent, top, turns
            slot = scatter(left ^ signed(top) << 57, bits)
            known = unsigned(slots[slot])
            is_known = (known != 0) & (nodes[known].left == left) & (nodes[known].top == top)
            slots[slot] = child = pick(is_known, known, end)
            nodes[child].chance += share * max(ones(moves & lookups.twins[place]), 1)
            end += unsigned(not is_known)
            moves &= ~lookups.twins[place]
            if not moves:
                break
    return end


@helper
def _expand_any_time(lookups: Any, nodes: Any, slots: Any, bits: int, first: int, last: int, room: int) -> int:
    """Which plays are sound is too random to branch on. So each is listed, four at a time, and counted if it is."""
    end = last
    while first < last and end <= room:
        listed = unsigned(0)
        while first < last and listed < BATCH - MOST:
            node, left, first = nodes[first], nodes[first].left, first + _ONE
            free, slack = look_up(lookups, left)
            rest = unsigned(worth_playing(lookups, free))
            while rest:
                for _ in range(4):
                    rank, others = lookups.ranks[lowest(signed(rest))], rest & rest - _ONE
                    play = unsigned(13 * node.marks[rank] + rank)
                    is_sound = none_negative(add(slack, load(lookups.play_slack, play))) & (rest != 0)
                    lookups.listed_left[listed], lookups.listed_play[listed] = left ^ signed(rest ^ others), play
                    listed, rest = listed + unsigned(is_sound), others
        for at in range(listed):
            left, marks = lookups.listed_left[at], load(lookups.gives, lookups.listed_play[at])
            nodes[end].left = left
            store(nodes[end].marks, 0, marks)
            slot = scatter(left, bits)
            known = unsigned(slots[slot])
            is_known = nodes[known].left == left
            slots[slot] = child = pick(is_known, known, end)
            store(nodes[child].marks, 0, lesser(load(nodes[child].marks, 0), marks))
            end += unsigned(not is_known)
    return end


@helper
def _narrow(lookups: Any, nodes: Any, counts: Any, first: int, end: int, width: int) -> None:
    """Move the `width` best nodes to the front: few turns spent, and many cards free."""
    for grade in range(256):
        counts[grade] = 0
    for at in range(first, end):
        node = nodes[at]
        node.grade = 2 * node.turns + MOST - ones(look_up(lookups, node.left)[0])
        counts[node.grade] += 1
    worst, room, kept = 0, width, first
    while counts[worst] < room:
        room -= counts[worst]
        worst += 1
    for at in range(first, end):
        grade = signed(nodes[at].grade)
        nodes[kept] = nodes[at]
        room -= grade == worst
        kept += unsigned(grade < worst + (room >= 0))


@helper
def _retrace(lookups: Any, any_time: bool, nodes: Any, cleared: int) -> None:
    """Write the places in the order of their play.

    Under `any-time`, a parent is any node whose play comes at just the time that the play after it needs.
    """
    cards, at = ones(lookups.start), unsigned(cleared)
    while at and not any_time:
        left, at = nodes[at].left, unsigned(nodes[at].parent)
        if nodes[at].left != left:
            lookups.order[cards - 1 - ones(left)] = lowest(nodes[at].left ^ left)
    left, later_rank, later_turns = 0, FEWEST, signed(nodes[cleared].turns)
    for parent in range(cleared - 1 if any_time else -1, -1, -1):
        node = nodes[unsigned(parent)]
        if (node.left & left == left) & (ones(node.left ^ left) == 1):
            place = lowest(node.left ^ left)
            rank = signed(lookups.ranks[place])
            turns = signed(node.marks[rank])
            if turns <= lookups.turns and lookups.gives[13 * turns + rank, later_rank] == later_turns:
                lookups.order[ones(left) if lookups.backwards else cards - 1 - ones(left)] = place
                left, later_rank, later_turns = node.left, rank, turns


@helper
def _add_turns(lookups: Any, line: Any) -> int:
    """Write the moves that play these places, each as soon as it fits, and give their number."""
    top, turns = lookups.pile[0], 0
    for played in range(ones(lookups.start)):
        place = lookups.order[played]
        while not lookups.fitting[top] >> place & 1:
            line[played + turns], top, turns = TURN, lookups.pile[turns + 1], turns + 1
        line[played + turns], top = place, lookups.ranks[place]
    return ones(lookups.start) + turns


@kernel
def search(
    memory: Any, any_time: bool, width: int, budget: int, nodes: Any, slots: Any, line: Any
) -> tuple[int, int, float, int, bool]:
    """Give the fewest cards left in any position, and if that is 0, the length of the shortest solution, now in `line`.

    Then come the chance, the positions made, and whether no level was narrowed. The pass gives up once the positions
    are more than `budget`, so `nodes` must have room for a BATCH more than that. There must be at least 256 `slots`.
    """
    lookups, root = memory[0], nodes[0]
    root.left, root.chance, root.top, root.turns = lookups.start, 1.0, lookups.pile[0], 0
    if any_time:
        store(root.marks, 0, load(lookups.first_marks, 0))
    first, end, positions, is_whole = unsigned(0), _ONE, 1, True
    fewest, cleared, chance = MOST + 1, 0, 0.0
    while first < end and positions <= budget:
        # The nodes of an `any-time` level all have as many cards left, and its last level has one node.
        for at in range(first, first + _ONE if any_time else end):
            node = nodes[at]
            if not node.left:
                cleared = signed(at) if fewest else cleared
                chance += 0.0 if any_time else node.chance
            fewest = min(fewest, ones(node.left))
        bits = 8
        while 1 << bits < 16 * signed(end - first) and 2 << bits <= len(slots):
            bits += 1
        for slot in range(unsigned(1 << bits)):
            slots[slot] = 0
        room = end + unsigned(budget - positions)
        if any_time:
            first, end = end, _expand_any_time(lookups, nodes, slots, bits, first, end, room)
        else:
            first, end = end, _expand_when_stuck(lookups, nodes, slots, bits, first, end, room)
        positions += signed(end - first)
        if signed(end - first) > width:
            _narrow(lookups, nodes, slots, first, end, width)
            end, is_whole = first + unsigned(width), False
    # A game that is built backwards is no game until its first card has landed on the pile.
    if lookups.backwards and (fewest or nodes[cleared].turns > lookups.turns):
        fewest = MOST + 1
    if fewest:
        return fewest, 0, chance, positions, is_whole
    _retrace(lookups, any_time, nodes, cleared)
    return 0, _add_turns(lookups, line), chance, positions, is_whole
