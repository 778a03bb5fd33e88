"""How the solver holds a position.

A card's code is 16 × suit + rank, with ranks from 1, so six bits and never 0. A position is seven integers.
The first six are bit planes: bit i of plane b is bit b of the card on pile i, counting from the RIGHT end.
So one shift compares every pile with the pile three to its left. The seventh has a bit for each top card's
code, which makes it four 16-bit sets of ranks, one a suit.

A move is 2 × the moving pile + 1 if it goes three places. Kernels return a move as a pair of cards instead,
64 × the moving card's code + the covered card's code.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dealproof.cards import RANKS, SUITS, Card
from dealproof.compiling.kernels import helper, kernel

Planes: TypeAlias = tuple[int, int, int, int, int, int, int]
Ints: TypeAlias = NDArray[np.int64]
Play: TypeAlias = list[tuple[Card, Card]]
"""Moves in order, each as the moving card and the card that it covers."""

_CODES = {rank + suit: 16 * s + r for s, suit in enumerate(SUITS) for r, rank in enumerate(RANKS, 1)}
_PAIRS = {64 * _CODES[card] + _CODES[onto]: (card, onto) for card in _CODES for onto in _CODES}


def encode(line: Iterable[Card]) -> Planes:
    return _slice(bytes(map(_CODES.__getitem__, line)))


def decode(pairs: Ints) -> Play:
    return list(map(_PAIRS.__getitem__, pairs.tolist()))


@kernel
def _slice(codes: bytes) -> Planes:
    a = b = c = d = e = f = tops = 0
    for code in codes:
        a, b, c = 2 * a + (code & 1), 2 * b + (code >> 1 & 1), 2 * c + (code >> 2 & 1)
        d, e, f = 2 * d + (code >> 3 & 1), 2 * e + (code >> 4 & 1), 2 * f + (code >> 5 & 1)
        tops |= 1 << code
    return a, b, c, d, e, f, tops


@helper
def matches(p: Planes, piles: int, reach: int) -> int:
    """The piles that share a rank or a suit with the pile `reach` places to their left."""
    other_rank = p[0] ^ p[0] >> reach | p[1] ^ p[1] >> reach | p[2] ^ p[2] >> reach | p[3] ^ p[3] >> reach
    other_suit = p[4] ^ p[4] >> reach | p[5] ^ p[5] >> reach
    return ~(other_rank & other_suit) & ((1 << piles) - 1 >> reach)


@helper
def card_at(p: Planes, pile: int) -> int:
    low = (p[0] >> pile & 1) | (p[1] >> pile & 1) << 1 | (p[2] >> pile & 1) << 2
    return low | (p[3] >> pile & 1) << 3 | (p[4] >> pile & 1) << 4 | (p[5] >> pile & 1) << 5


@helper
def target(move: int) -> int:
    return (move >> 1) + 1 + 2 * (move & 1)


@helper
def pair(p: Planes, move: int) -> int:
    return 64 * card_at(p, move >> 1) + card_at(p, target(move))


@helper
def _fold(plane: int, source: int, onto: int) -> int:
    plane ^= ((plane >> source ^ plane >> onto) & 1) << onto
    right = (1 << source) - 1
    return plane & right | plane >> 1 & ~right


@helper
def after(p: Planes, move: int) -> Planes:
    source, onto = move >> 1, target(move)
    return (
        _fold(p[0], source, onto),
        _fold(p[1], source, onto),
        _fold(p[2], source, onto),
        _fold(p[3], source, onto),
        _fold(p[4], source, onto),
        _fold(p[5], source, onto),
        p[6] ^ 1 << card_at(p, onto),
    )


@kernel
def islands(tops: int) -> int:
    """How many groups the top cards form, where a shared suit or rank joins two cards.

    No move joins two groups or removes a group's last card, so at least this many piles will be left.
    """
    a, b, c, d = tops & 0xFFFF, tops >> 16 & 0xFFFF, tops >> 32 & 0xFFFF, tops >> 48
    # Each suit in turn is merged into every later suit that it touches; if there is none, it closes a group.
    closed_a = (a != 0) & (a & (b | c | d) == 0)
    to_b, to_c, to_d = -int(a & b != 0), -int(a & c != 0), -int(a & d != 0)
    b, c, d = b | a & to_b, c | a & to_c, d | a & to_d
    closed_b = (b != 0) & (b & (c | d) == 0)
    c, d = c | b & -int(b & c != 0), d | b & -int(b & d != 0)
    return int(closed_a) + int(closed_b) + int((c != 0) & (c & d == 0)) + int(d != 0)


@kernel
def scatter(p: Planes) -> int:
    """A hash of the position, best in its high bits."""
    low = (p[0] * 0x1E3779B97F4A7C15 + p[1]) * 0x3F58476D1CE4E5B9 + p[2]
    high = (p[3] * 0x14D049BB133111EB + p[4]) * 0x2545F4914F6CDD1D + p[5]
    mixed = low * 0x5851F42D4C957F2D + high
    return (mixed ^ mixed >> 29) * 0x369DEA0F31A53F85


@helper
def load(rows: Ints, row: int) -> Planes:
    return rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3], rows[row, 4], rows[row, 5], rows[row, 6]


@helper
def save(rows: Ints, row: int, p: Planes) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3], rows[row, 4], rows[row, 5], rows[row, 6] = p
