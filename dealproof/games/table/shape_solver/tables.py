"""How the kernels hold a board: as tables to look things up in, so that a position is little more than a set of places.

A set of places is a word with a bit for each. What a set covers, and its slack, are looked up a byte of it at a time.

*Slack* belongs to the supply prune. Every card of the table must land on a card that it fits, and a card is landed on
once at most. So the table's cards whose ranks lie in a chain r, r + 2, r + 4 cannot outnumber their supply: the cards
that any of them fits on, on the table, in the stock and on top of the pile. If they do, the excess is never played.
Supply less demand is the chain's slack. The sixteen chains with the least at the start are kept, a signed byte each.
"""

from typing import Any

import numpy as np

from dealproof.compiling.bits import lowest, ones, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.lanes import Lanes, add, load, store, sub

MOST = 64
"""The most places, and the most cards in the stock."""
NEVER = 128
"""A number of turns that is at least this stands for a play that never comes."""
BATCH = 512
TURNS = 15
"""Among sixteen bytes that go by rank, this spare one counts turns."""

TABLES = np.dtype(
    [
        ("slack", np.int8, (8, 256, 16)),  # By a byte's position in a set of places, and its value.
        ("demand", np.int8, (13, 16)),  # By rank: 1 for each chain that holds it.
        ("supply", np.int8, (13, 16)),  # By rank: 1 for each chain that it supplies.
        ("in_stock", np.int8, (MOST + 1, 16)),  # By turns made: the stock's supply, and the cards that may be left.
        ("waits", np.uint8, (13, 16)),  # By the rank on the pile: 0 for each rank that fits, or else NEVER.
        ("after", np.uint8, (MOST + 1, 14, 16)),
        ("cost", np.int8, (MOST + 2, 14, 16)),
        ("listed_left", np.int64, BATCH),
        ("listed_play", np.uint64, BATCH),
        ("covered", np.int64, (8, 256)),  # As `slack`: the places that those cover.
        ("covers", np.int64, MOST),  # By place: all that cannot be free before it is gone.
        ("twins", np.int64, MOST),  # By place: those of its rank that cover the same, itself included.
        ("better", np.int64, MOST + 1),  # By place: those of its rank that cover more, and its earlier twins.
        ("of_rank", np.int64, 13),
        ("fitting", np.int64, 13),  # By the rank on the pile: the places whose cards go on it.
        ("start", np.int64),  # The places not yet played.
        ("bytes", np.uint64),  # How many bytes a set of places takes.
        ("turns", np.int64),  # How often the stock can be turned.
        ("ranks", np.uint8, MOST + 8),
        ("pile", np.uint8, MOST + 2),  # By turns made: the top card, and then the stock.
    ],
    align=True,
)

_CHAINS = [{(first + 2 * i) % 13 for i in range(length)} for length in (1, 2, 3) for first in range(13)]
_COUNT = len(_CHAINS)
_HOLDS = np.array([[rank in chain for chain in _CHAINS] for rank in range(13)], np.int16)


@helper
def look_up(tables: Any, left: int) -> tuple[int, Lanes]:
    """Those of these places that are free, and the slack of them all."""
    covered, slack = tables.covered[0, left & 255], load(tables.slack, 16 * (left & 255))
    for byte in range(unsigned(1), tables.bytes):
        value = left >> 8 * byte & 255
        covered, slack = (
            covered | tables.covered[byte, value],
            add(slack, load(tables.slack, 16 * (256 * byte + value))),
        )
    return left & ~covered, slack


@helper
def _relate_places(tables: Any, masks: Any, places: int) -> None:
    covers = tables.covers
    for place in range(places):
        covers[place] = 0
        for below in range(places):
            covers[place] |= (masks[below] >> place & 1) << below
    for between in range(places):
        for place in range(places):
            covers[place] |= covers[between] & -(covers[place] >> between & 1)
    for place in range(places):
        twins = better = 0
        others = tables.of_rank[tables.ranks[place]]
        while others:
            other = lowest(others)
            others ^= 1 << other
            twins |= (covers[other] == covers[place]) << other
            if not covers[place] & ~covers[other] and (covers[other] != covers[place] or other < place):
                better |= 1 << other
        tables.twins[place], tables.better[place] = twins, better


@helper
def _choose_chains(tables: Any, fits: bytes, may_leave: int) -> None:
    slacks = np.empty(_COUNT, np.int16)
    for chain in range(_COUNT):
        slacks[chain] = 64 * may_leave + chain  # A chain's number, in the low bits, settles ties.
    for rank in range(13):
        below, above, down, up = (rank + 12) % 13, (rank + 1) % 13, fits[rank] & 1, fits[rank] >> 1 & 1
        demand = supply = ones(tables.of_rank[rank])
        for turned in range(tables.turns + 1):
            supply += tables.pile[turned] == rank
        for chain in range(_COUNT):
            supplies = _HOLDS[below, chain] & down | _HOLDS[above, chain] & up
            slacks[chain] += 64 * (supplies * supply - _HOLDS[rank, chain] * demand)
        for lane in range(16):
            tables.demand[rank, lane] = 0
    for chain in range(_COUNT):
        tighter = 0
        for other in range(_COUNT):
            tighter += slacks[other] < slacks[chain]
        # Slack never rises, so one that fits in a byte now always will.
        if tighter < 16 and slacks[chain] < 64 * 128:
            for rank in range(13):
                tables.demand[rank, tighter] = _HOLDS[rank, chain]
    for rank in range(13):
        below, above, down, up = (rank + 12) % 13, (rank + 1) % 13, fits[rank] & 1, fits[rank] >> 1 & 1
        for lane in range(16):
            tables.supply[rank, lane] = tables.demand[below, lane] & down | tables.demand[above, lane] & up
            tables.waits[rank, lane] = 0 if (lane == below and down) or (lane == above and up) else NEVER
        tables.waits[rank, TURNS] = 0
        tables.fitting[rank] = tables.of_rank[below] & -down | tables.of_rank[above] & -up


@kernel
def fill(holder: Any, masks: Any, ranks: bytes, pile: bytes, fits: bytes, may_leave: int) -> None:
    """`masks` has the places that cover each place, and last the places left."""
    tables, places = holder[0], len(ranks)
    tables.start, tables.bytes, tables.turns = masks[places], (places + 7) // 8, len(pile) - 1
    for turned in range(len(pile)):
        tables.pile[turned] = pile[turned]
    for rank in range(13):
        tables.of_rank[rank] = 0
    for place in range(places):
        tables.ranks[place] = ranks[place]
        tables.of_rank[ranks[place]] |= tables.start & 1 << place
    tables.ranks[MOST], tables.better[MOST] = 0, -1
    _relate_places(tables, masks, places)
    _choose_chains(tables, fits, may_leave)

    for lane in range(16):
        tables.in_stock[tables.turns, lane] = may_leave
    for turned in range(tables.turns, 0, -1):
        supply = add(load(tables.in_stock, 16 * turned), load(tables.supply, 16 * pile[turned]))
        store(tables.in_stock, 16 * (turned - 1), supply)
    # The row for no places is never written, and so stays 0.
    for place in range(places):
        byte, bit = place >> 3, 1 << (place & 7)
        card = sub(load(tables.supply, 16 * ranks[place]), load(tables.demand, 16 * ranks[place]))
        for rest in range(bit):
            tables.covered[byte, bit + rest] = tables.covered[byte, rest] | tables.covers[place]
            row = 16 * (256 * byte + rest)
            store(tables.slack, row + 16 * bit, add(load(tables.slack, row), card))
