"""How promising a position looks: a weighted sum of counts.

The plan that it rewards is to keep the four cards of one rank, the sweepers, uncovered and near the right
end. Between them they match every card, so they can take what is left at the finish.
"""

import numpy as np

from dealproof.compiling.intrinsics import lowest, ones
from dealproof.compiling.kernels import helper, kernel
from dealproof.games.accordion.solver.planes import Ints, Planes, card_at, islands, matches
from dealproof.games.accordion.solver.weights import KNOTS, WEIGHTS


@helper
def promise(p: Planes, piles: int, rank: int, weights: Ints) -> int:
    """With `rank` as the sweepers. The terms are in the order of WEIGHTS, which names them."""
    m1, m2, m3, m4 = matches(p, piles, 1), matches(p, piles, 2), matches(p, piles, 3), matches(p, piles, 4)
    coverable = m1 << 1 | m3 << 3
    others = p[0] ^ -(rank & 1) | p[1] ^ -(rank >> 1 & 1) | p[2] ^ -(rank >> 2 & 1) | p[3] ^ -(rank >> 3)
    # A sweeper that has been covered counts as standing at the left end.
    end = 1 << piles
    first = ~others & end - 1
    second = first & first - 1
    third = second & second - 1
    fourth = third & third - 1
    halves = p[6] | p[6] >> 32
    total: int = (
        weights[0] * ones(m1)
        + weights[1] * ones(m2)
        + weights[2] * ones(m3)
        + weights[3] * ones(m4)
        + weights[4] * ones(coverable & others)
        + weights[5] * ones((coverable | m2 << 2 | m4 << 4) & others)
        + weights[6] * (coverable == 0)
        + weights[7] * lowest(first | end)
        + weights[8] * lowest(second | end)
        + weights[9] * lowest(third | end)
        + weights[10] * lowest(fourth | end)
        + weights[11] * ones(others & 7)
        + weights[12] * (others & ~(m3 | m4) & 1)
        + weights[13] * ones((halves | halves >> 16) & 0xFFFF)
    )
    if not fourth:  # four sweepers make one island
        total += weights[14] * (4 - ones(first)) + weights[15] * (islands(p[6]) - 1)
    return total


@kernel
def _rate_ranks(position: Planes, piles: int, costs: Ints) -> None:
    for pile in range(piles):
        costs[card_at(position, pile) & 15] += pile - 2 * piles


def choose_sweepers(position: Planes, piles: int) -> list[int]:
    """The ranks, first the one with most cards on top and those nearest the right end."""
    costs = np.zeros(14, np.int64)
    _rate_ranks(position, piles, costs)
    return sorted(range(1, 14), key=costs.tolist().__getitem__)


def spread(at_knots: Ints) -> Ints:
    """A row of weights for each number of piles, on straight lines between those given at KNOTS."""
    rows = np.zeros((KNOTS[-1] + 1, len(at_knots)), np.int64)
    for index in range(len(KNOTS) - 1):
        low, high = KNOTS[index : index + 2]
        for piles in range(low, high + 1):
            blend = at_knots[:, index] * (high - piles) + at_knots[:, index + 1] * (piles - low)
            rows[piles] = blend // (high - low)
    return rows


FITTED = spread(np.array(list(WEIGHTS.values()), np.int64))
