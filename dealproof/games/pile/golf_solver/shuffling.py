"""Packed boards straight from seeds, for screening. The rules' own shuffle confirms whatever is dealt."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from dealproof.cards import DECK, RANK
from dealproof.compiling.intrinsics import split_mix, unsigned
from dealproof.compiling.kernels import kernel
from dealproof.games.pile.golf_solver.encoding import PILE, Board, Words, pack

_SIZE = PILE + 17
# By its position in the deck: a card's rank before the shuffle, and its place on the board after it.
_RANKS = np.array([RANK[card] for card in DECK], np.uint8)
_PLACES = np.array([6 * (i % 7) + 1 + i // 7 for i in range(35)] + list(range(PILE, _SIZE)))


def boards(seeds: Iterable[int], fits: bytes) -> Iterator[bytes]:
    """A few are shuffled at a time, so that few seeds are worked out in vain for a common band."""
    rest, blank = iter(seeds), pack(Board([bytes(5)] * 7, 0, bytes(16), 0, fits))
    while some := list(islice(rest, 16)):
        _shuffle(np.array(some, np.uint64), cards := bytearray(blank * len(some)))
        yield from (bytes(cards[start : start + _SIZE]) for start in range(0, len(cards), _SIZE))


@kernel
def _shuffle(seeds: Words, cards: bytearray) -> None:
    """Fisher–Yates from the top of the ordered deck, drawing on SplitMix64."""
    for index in range(len(seeds)):
        start, seed = index * _SIZE, seeds[index]
        for i in range(52):
            cards[start + _PLACES[i]] = _RANKS[i]
        for i in range(51, 0, -1):
            one, other = start + _PLACES[i], start + _PLACES[split_mix(seed, 51 - i) % unsigned(i + 1)]
            cards[one], cards[other] = cards[other], cards[one]
