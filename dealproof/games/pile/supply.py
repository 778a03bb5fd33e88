"""The supply prune, which both solvers of pile games use: Hall's condition over chains of ranks.

Every card of the table must land on a card that it fits, and a card is landed on once at most. So the table's cards
whose ranks lie in a chain r, r + 2, … can all be played only if they do not outnumber their *supply*: the cards
that any of them fits on, on the table, in the stock and on top of the pile. Supply less demand is the chain's *slack*.
A slack of -n leaves at least n cards, under either stock rule. None of this needs what fits to be symmetric.

Any choice of chains is safe. The sixteen with the least slack are kept, a signed byte each.
"""

from typing import Any

import numpy as np

from dealproof.compiling.intrinsics import unsigned
from dealproof.compiling.kernels import helper
from dealproof.compiling.lanes import Lanes, add, every, load, store, sub

# `fits` has a byte for each rank on top of the pile. These bits say that the rank below, or the one above, goes on it.
DOWN, UP = 1, 2
# The rank of a card that is not there. It never fits.
NO_RANK = 13
# `chains` has rows of a byte for each chain. These are where its parts start. By rank: 1 if it is in the
# chain. By rank again: 1 if it supplies the chain. By turns made, up to 64: the stock's supply.
DEMAND, SUPPLY, STOCK, ROWS = 0, 14, 27, 92

_CHAINS = [{(first + 2 * i) % 13 for i in range(length)} for length in range(1, 8) for first in range(13)]
_HOLDS = np.array([[rank in chain for chain in _CHAINS] for rank in range(NO_RANK + 1)], np.int16)


@helper
def followers(top: int, fits: int) -> tuple[int, int]:
    """The ranks below and above this one, each `NO_RANK` unless this byte of `fits` lets it be played."""
    return (top + 12) % 13 if fits & DOWN else NO_RANK, (top + 1) % 13 if fits & UP else NO_RANK


@helper
def slack_of(chains: Any, rank: int) -> Lanes:
    """What one card on the table adds."""
    return sub(load(chains, SUPPLY + rank), load(chains, DEMAND + rank))


@helper
def choose_chains(chains: Any, on_table: Any, fits: bytes, pile: bytes, may_leave: int, ahead: bool = False) -> None:
    """`on_table` counts each rank, and `pile` is the top card and then the stock.

    The cards that a game may leave on the table count as part of the stock's supply. A choice that looks `ahead` to
    mid-game may take chains of over three ranks, and weighs the cards of `pile` from 1 at its top to 9 at its end.
    """
    count = 13 * (7 if ahead else 3)
    slacks = np.empty(count, np.int16)
    for chain in range(count):
        slacks[chain] = 128 * may_leave + chain  # A chain's number, in the low bits, settles ties.
    for rank in range(13):
        below, above = followers(rank, fits[rank])
        supply = demand = 128 * on_table[rank]
        for turned, card in enumerate(pile):
            supply += 128 * (1 + 9 * ahead * turned // len(pile)) if card == rank else 0
        for chain in range(count):
            slacks[chain] += (_HOLDS[below, chain] | _HOLDS[above, chain]) * supply - _HOLDS[rank, chain] * demand

    for rank in range(NO_RANK + 1):
        store(chains, DEMAND + rank, every(0))
    for chain in range(count):
        tighter = 0
        for other in range(count):
            tighter += slacks[other] < slacks[chain]
        # Slack never rises, so one that fits in a byte now always will.
        if tighter < 16 and slacks[chain] < 128 * 128:
            for rank in range(13):
                chains[DEMAND + rank, unsigned(tighter)] = _HOLDS[rank, chain]
    for rank in range(13):
        below, above = followers(rank, fits[rank])
        for chain in range(16):
            chains[SUPPLY + rank, chain] = chains[DEMAND + below, chain] | chains[DEMAND + above, chain]
    in_stock = every(may_leave)
    for turned in range(len(pile) - 1, -1, -1):
        store(chains, STOCK + turned, in_stock)
        in_stock = add(in_stock, load(chains, SUPPLY + pile[turned]))
