"""What the player sees, and which cards it thinks best. A set of places is a word with a bit for each."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dealproof.compiling.intrinsics import lowest, ones
from dealproof.compiling.kernels import helper, kernel
from dealproof.games.pile.supply import NO_RANK, followers

MOST = 64
"""The most places, and the most cards in the stock."""
LONGEST_RUN = 6
"""As far as the player counts. With no limit, finding the longest run on a wide table takes exponential time."""

VIEW = np.dtype(
    [
        ("covered", np.int64, (8, 256)),  # By a byte's position in a set of places, and its value: what those cover.
        ("covers", np.int64, MOST),  # By place.
        ("of_rank", np.int64, NO_RANK + 1),  # By rank: the places that have it.
        ("fitting", np.int64, 13),  # By the rank on the pile: the places whose cards go on it.
        ("start", np.int64),  # All the places.
        ("ranks", np.uint8, MOST),  # By place.
        ("sees_all", np.bool_),
    ],
    align=True,
)


@kernel
def see_places(memory: Any, covered_by: Any, sees_all: bool) -> None:
    """`memory` holds one VIEW, which starts as zeros."""
    view = memory[0]
    view.sees_all = sees_all
    for place in range(len(covered_by)):
        view.start |= 1 << place
        for below in range(len(covered_by)):
            view.covers[place] |= (covered_by[below] >> place & 1) << below
        byte, bit = place >> 3, 1 << (place & 7)
        for rest in range(bit):
            view.covered[byte, bit + rest] = view.covered[byte, rest] | view.covers[place]


@helper
def see_cards(view: Any, ranks: Any, fits: bytes) -> None:
    for rank in range(13):
        view.of_rank[rank] = 0
    for place in range(ones(view.start)):
        view.ranks[place] = ranks[place]
        view.of_rank[ranks[place]] |= 1 << place
    for rank in range(13):
        below, above = followers(rank, fits[rank])
        view.fitting[rank] = view.of_rank[below] | view.of_rank[above]


@helper
def free_of(view: Any, left: int) -> int:
    covered = 0
    for byte in range(8):
        covered |= view.covered[byte, left >> 8 * byte & 255]
    return left & ~covered


@helper
def _alike(view: Any, place: int) -> int:
    """The places that begin the same runs as this one. If no run can use what they uncover, only their rank matters."""
    return 1 << place if view.sees_all else view.of_rank[view.ranks[place]]


def _runs_up_to(most: int) -> Callable[[Any, int, int], int]:
    """A function for each depth, so that the recursion compiles to nested loops."""
    if most == 1:
        return helper(lambda view, in_sight, first: 1)
    shorter = _runs_up_to(most - 1)

    @helper
    def run(view: Any, in_sight: int, first: int) -> int:
        in_sight ^= 1 << first
        plays = (free_of(view, in_sight) if view.sees_all else in_sight) & view.fitting[view.ranks[first]]
        longest = 0
        while plays and longest < most - 1:
            place = lowest(plays)
            longest = max(longest, shorter(view, in_sight, place))
            plays &= ~_alike(view, place)
        return 1 + longest

    return run


_longest_run = _runs_up_to(LONGEST_RUN)


@helper
def best_of(view: Any, left: int, free: int, plays: int) -> int:
    """Those of these plays that begin the longest run of cards in sight, and of those, that free the most places."""
    in_sight, best, highest = left if view.sees_all else free, 0, -1
    are_alike = not plays & ~_alike(view, lowest(plays))
    while plays:
        place = lowest(plays)
        run = 0 if are_alike else _longest_run(view, in_sight, place)
        alike = plays & _alike(view, place)
        plays ^= alike
        while alike:
            card = alike & -alike
            alike ^= card
            worth = MOST * run + ones(free_of(view, left ^ card))
            best = best * (worth <= highest) | card * (worth >= highest)
            highest = max(highest, worth)
    return best
