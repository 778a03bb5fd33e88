"""How the kernels hold a board: as arrays to look things up in, so that a position is little more than a set of places.

A set of places is a word with a bit for each. What holds for a whole set is looked up a byte of it at a time.
A *play* is a rank and the turns made before it is played, as the number `13 * turns + rank`.

Lookups that are filled `backwards` make the same search build a game from its last card to its first. What covers what
is then the other way round, and the turns count back from the end of the stock.
"""

from typing import Any

import numpy as np

from dealproof.compiling.intrinsics import lowest, ones, unsigned
from dealproof.compiling.kernels import helper, kernel
from dealproof.compiling.lanes import Lanes, add, every, load, store, sub
from dealproof.games.pile.supply import (
    DEMAND,
    DOWN,
    NO_RANK,
    ROWS,
    STOCK,
    SUPPLY,
    UP,
    choose_chains,
    followers,
    slack_of,
)

MOST = 64
"""The most places, and the most cards in the stock."""
BATCH = 512
"""The most plays that a search lists before it makes them."""
FEWEST = 15
"""*Marks* are the fewest turns by which each rank can be played. This spare one has the turns made so far.

Backwards, it has those at which the stock could start a run with the card last added.
"""

# Only `fill` writes these, apart from the list and the order. The entries for the empty set are never written,
# and must start as 0.
LOOKUPS = np.dtype(
    [
        ("chains", np.int8, (ROWS, 16)),  # As in supply.py.
        ("slack", np.int8, (8, 256, 16)),  # By a byte's position in a set of places, and its value.
        ("covered", np.int64, (8, 256)),  # Likewise: the places that those cover.
        ("outranked", np.int64, (8, 256)),  # Likewise: those of the same rank that cover less, and the later twins.
        ("play_slack", np.int8, (13 * (MOST + 2), 16)),  # By play: what it adds to the table's slack.
        ("gives", np.uint8, (13 * (MOST + 1), 16)),  # By play: the marks after it.
        ("first_marks", np.uint8, 16),  # The marks before any play.
        ("covers", np.int64, MOST),  # By place: all that cannot be free before it is gone.
        ("twins", np.int64, MOST),  # By place: those of its rank that cover the same, itself included.
        ("of_rank", np.int64, NO_RANK + 1),  # By rank: the places left that have it.
        ("fitting", np.int64, 13),  # By the rank on the pile: the places whose cards go on it.
        ("listed_left", np.int64, BATCH),  # The list of plays, with the places that each leaves.
        ("listed_play", np.uint64, BATCH),
        ("order", np.int64, MOST),  # A solution's places.
        ("start", np.int64),  # The places not yet played.
        ("bytes", np.uint64),  # How many bytes a set of places takes.
        ("turns", np.int64),  # How often the stock can be turned.
        ("backwards", np.bool_),
        ("on_table", np.int16, 13),  # By rank: how many are left.
        ("ranks", np.uint8, MOST + 1),  # By place. The last is for the lowest place of an empty set.
        ("pile", np.uint8, MOST + 2),  # By turns made: the top card, and then the stock.
    ],
    align=True,
)


@helper
def look_up(lookups: Any, left: int) -> tuple[int, Lanes]:
    """Those of these places that are free, and the slack of them all."""
    covered, slack = 0, every(0)
    for byte in range(lookups.bytes):
        value = left >> 8 * byte & 255
        covered, slack = covered | lookups.covered[byte, value], add(slack, load(lookups.slack, 256 * byte + value))
    return left & ~covered, slack


@helper
def worth_playing(lookups: Any, free: int) -> int:
    """Under `any-time`. A card may wait for a free one of its rank that covers all that it covers itself.

    That is safe because the two can change places in any game that plays them in the other order.
    """
    outranked = 0
    for byte in range(lookups.bytes):
        outranked |= lookups.outranked[byte, free >> 8 * byte & 255]
    return free & ~outranked


@helper
def _fill_places(lookups: Any, masks: Any, places: int) -> None:
    covers = lookups.covers
    for place in range(places):
        under = 0
        for below in range(places):
            under |= (masks[below] >> place & 1) << below
        covers[place] = masks[place] if lookups.backwards else under
    for between in range(places):
        for place in range(places):
            covers[place] |= covers[between] & -(covers[place] >> between & 1)
    for place in range(places):
        twins = outranked = 0
        others = lookups.of_rank[lookups.ranks[place]]
        while others:
            other = lowest(others)
            others ^= 1 << other
            is_twin = covers[other] == covers[place]
            twins |= is_twin << other
            outranked |= (other > unsigned(place) if is_twin else covers[other] & ~covers[place] == 0) << other
        lookups.twins[place] = twins
        byte, bit, slack = place >> 3, 1 << (place & 7), slack_of(lookups.chains, lookups.ranks[place])
        for rest in range(bit):
            lookups.covered[byte, bit + rest] = lookups.covered[byte, rest] | covers[place]
            lookups.outranked[byte, bit + rest] = lookups.outranked[byte, rest] | outranked
            store(lookups.slack, 256 * byte + bit + rest, add(load(lookups.slack, 256 * byte + rest), slack))


@helper
def _fill_plays(lookups: Any, fits: bytes, pile: bytes) -> None:
    from_stock = every(len(pile))
    for turns in range(len(pile) - 1, -1, -1):
        in_stock = load(lookups.chains, STOCK + turns)
        for rank in range(13):
            play, (below, above) = unsigned(13 * turns + rank), followers(rank, fits[rank])
            store(lookups.play_slack, play, add(in_stock, load(lookups.chains, DEMAND + rank)))
            store(lookups.gives, play, from_stock)
            lookups.gives[play, below] = lookups.gives[play, above] = lookups.gives[play, FEWEST] = turns
        from_stock = load(lookups.gives, 13 * turns + pile[turns])
    store(lookups.first_marks, 0, from_stock)


@helper
def _fill_plays_backwards(lookups: Any, fits: bytes, pile: bytes) -> None:
    """A play follows a card of the table that it fits on, at once. Or else it lands on the latest card of the stock
    that it fits on, and follows any card that is played before that one is turned.

    The play and the table's cards before it have only those cards, and the pile so far, for their supply.
    """
    for rank in range(13):
        lower, higher = followers(rank, DOWN | UP)
        lower, higher = lower if fits[lower] & UP else NO_RANK, higher if fits[higher] & DOWN else NO_RANK
        supply, landing = sub(every(0), load(lookups.chains, SUPPLY + rank)), len(pile)
        for turned in range(len(pile)):
            turns = len(pile) - 1 - turned
            play, supply = unsigned(13 * turns + rank), add(supply, load(lookups.chains, SUPPLY + pile[turned]))
            landing = turns if (pile[turned] == lower) | (pile[turned] == higher) else landing
            store(lookups.play_slack, play, supply)
            store(lookups.gives, play, every(min(landing + 1, len(pile))))
            lookups.gives[play, lower] = lookups.gives[play, higher] = turns
            lookups.gives[play, FEWEST] = landing
    store(lookups.first_marks, 0, every(0))


@kernel
def fill(memory: Any, masks: Any, ranks: bytes, pile: bytes, fits: bytes, may_leave: int, backwards: bool) -> None:
    """`memory` holds one LOOKUPS. `masks` has the places that cover each place, and last the places left."""
    lookups, places = memory[0], len(ranks)
    lookups.start, lookups.bytes, lookups.turns = masks[places], (places + 7) // 8, len(pile) - 1
    lookups.backwards = backwards
    for turns in range(len(pile)):
        lookups.pile[turns] = pile[turns]
    for rank in range(13):
        lookups.of_rank[rank] = 0
    for place in range(places):
        lookups.ranks[place] = ranks[place]
        lookups.of_rank[ranks[place]] |= lookups.start & 1 << place
    for rank in range(13):
        below, above = followers(rank, fits[rank])
        lookups.fitting[rank] = lookups.of_rank[below] | lookups.of_rank[above]
        lookups.on_table[rank] = ones(lookups.of_rank[rank])
        # One turn more than the stock allows stands for never. Such a play takes more than any table's slack.
        store(lookups.play_slack, 13 * len(pile) + rank, every(-MOST - 1))
    choose_chains(lookups.chains, lookups.on_table, fits, pile, may_leave)
    _fill_places(lookups, masks, places)
    if backwards:
        _fill_plays_backwards(lookups, fits, pile)
    else:
        _fill_plays(lookups, fits, pile)
