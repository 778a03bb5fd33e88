"""Exact figures: one pass over every game that the player may play, a move at a time.

A node is a set of places, the rank on the pile and the turns made, with the probability that the player comes there.
The player has no memory, so two ways into one node merge. Nodes are found through slots that forget on a collision,
since a missed merge only repeats work. Twins are cards of one rank that cover the same places. They lead to positions
that differ only in name, so one of them is played, with the probability of all.
"""

from typing import Any

import numpy as np

from dealproof.compiling.intrinsics import lowest, ones, pick, scatter, signed, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.games.pile.player.choice import MOST, best_of, free_of, see_cards

NODE = np.dtype([("left", np.int64), ("chance", np.float64), ("top", np.uint8), ("turns", np.uint8)], align=True)
SLOTS_A_NODE = 8


@helper
def _reach(nodes: Any, slots: Any, bits: int, end: int, left: int, top: int, turns: int, chance: float) -> int:
    """Add this chance to a node of the level, or to a new one at `end`. Give the level's new end.

    The slots are never cleared: whatever one holds is checked against the node that it names.
    """
    new, slot = nodes[end], scatter(left ^ signed(top) << 57, bits)
    new.left, new.chance, new.top, new.turns = left, 0.0, top, turns
    known = min(unsigned(slots[slot]), end)
    slots[slot] = child = pick((nodes[known].left == left) & (nodes[known].top == top), known, end)
    nodes[child].chance += chance
    return end + unsigned(child == end)


@kernel
def follow(
    memory: Any, ranks: bytes, fits: bytes, skill: float, close_by: int, width: int, levels: Any, slots: Any
) -> tuple[float, float, bool]:
    """Give `win_rate`, `close`, and whether they are whole: the pass gives up at a level of more than `width` nodes.

    Each of the two `levels` must have room for MOST + 1 more than that.
    """
    view, nodes, following = memory[0], levels[0], levels[1]
    see_cards(view, ranks, fits)
    places, twins = ones(view.start), np.zeros(MOST, np.int64)
    for place in range(places):
        for other in range(places):
            twins[place] |= ((ranks[other] == ranks[place]) & (view.covers[other] == view.covers[place])) << other
    stock, win_rate, close = len(ranks) - places - 1, 0.0, 0.0
    count = _reach(nodes, slots, 1, unsigned(0), view.start, ranks[places], 0, 1.0)
    while count:
        end, bits = unsigned(0), 1
        while 1 << bits < 16 * signed(count) and 2 << bits <= len(slots):
            bits += 1
        for at in range(count):
            left, chance, turns = nodes[at].left, nodes[at].chance, signed(nodes[at].turns)
            free = free_of(view, left)
            plays = free & view.fitting[nodes[at].top]
            if not left:
                win_rate += chance
                close += chance * (stock - turns <= close_by)
            elif plays:
                best = best_of(view, left, free, plays) if plays & plays - 1 else plays
                to_any, to_best = chance * (1 - skill) / ones(plays), chance * skill / ones(best)
                while plays:
                    place = lowest(plays)
                    same = plays & twins[place]
                    plays ^= same
                    share = to_any * ones(same) + to_best * ones(same & best)
                    if share > 0:
                        end = _reach(following, slots, bits, end, left ^ 1 << place, view.ranks[place], turns, share)
            elif turns < stock:
                end = _reach(following, slots, bits, end, left, ranks[places + turns + 1], turns + 1, chance)
            else:
                close += chance * (ones(left) <= close_by)
            if signed(end) > width:
                return 0.0, 0.0, False
        nodes, following, count = following, nodes, end
    return win_rate, close, True
