"""How promising a position looks: a weighted sum of counts.

The plan that it rewards is to keep the four cards of one rank, the sweepers, uncovered and near the right
end. Between them they match every card, so they can take what is left at the finish.
"""

import numpy as np

from service.games.accordion.solver.planes import Ints, Position, count, islands, lowest, matches
from service.games.accordion.solver.weights import KNOTS, WEIGHTS
from service.games.compiled import inline, kernel


@inline
def features(p: Position, piles: int, rank: int) -> tuple[int, ...]:
    """The counts, in the order of the rows of WEIGHTS, with `rank` as the sweepers."""
    line = (1 << piles) - 1
    m1, m2, m3 = matches(p, piles, 1), matches(p, piles, 2), matches(p, piles, 3)
    m4, m5 = matches(p, piles, 4), matches(p, piles, 5)
    movable, coverable = m1 | m3, m1 << 1 | m3 << 3
    others = p[0] ^ -(rank & 1) | p[1] ^ -(rank >> 1 & 1) | p[2] ^ -(rank >> 2 & 1) | p[3] ^ -(rank >> 3)
    first = line & ~others
    second = first & first - 1
    third = second & second - 1
    fourth = third & third - 1
    # A sweeper that has been covered counts as standing at the left end.
    end = 1 << piles
    at1, at2, at3, at4 = lowest(first | end), lowest(second | end), lowest(third | end), lowest(fourth | end)
    tops = p[6]
    c, d, h, s = (
        count(tops & 0xFFFF),
        count(tops >> 16 & 0xFFFF),
        count(tops >> 32 & 0xFFFF),
        count(tops >> 48),
    )
    halves = tops | tops >> 32
    return (
        count(m1),
        count(m2),
        count(m3),
        count(m4),
        count(m5),
        count(movable),
        count(coverable & others),
        count(movable & first),
        count(movable | coverable | m2 | m2 << 2 | m4 | m4 << 4),
        count(coverable & ~(line >> 3)),
        count((m2 << 2 | m4 << 4) & ~(line >> 3)),
        count(movable & 7),
        count((m2 | m4) & 7),
        int(movable == 0),
        count(first),
        int(fourth != 0),
        at1,
        at2,
        at3,
        at4,
        min(at1, 2),
        min(at2, 5),
        count(tops & ~((tops >> rank & 0x1000100010001) * 0xFFFF)),
        c * c + d * d + h * h + s * s,
        count((halves | halves >> 16) & 0xFFFF),
        islands(tops),
    )


@inline
def promise(p: Position, piles: int, rank: int, weights: Ints) -> int:
    total = 0
    counts = features(p, piles, rank)
    for index in range(len(counts)):
        total += counts[index] * weights[piles, index]
    return total


@kernel
def rate_ranks(position: Position, piles: int, weights: Ints, ratings: Ints) -> None:
    for rank in range(1, 14):
        ratings[rank] = promise(position, piles, rank, weights)


def choose_sweepers(position: Position, piles: int, weights: Ints) -> list[int]:
    """The ranks, the most promising as sweepers first."""
    ratings = np.empty(14, np.int64)
    rate_ranks(position, piles, weights, ratings)
    return sorted(range(1, 14), key=ratings.tolist().__getitem__, reverse=True)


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
