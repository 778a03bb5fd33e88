"""The shuffle that a seed stands for, and which seeds a practice number or a date may deal.

None of it may ever change. docs/rules.md spells it out step by step.
"""

import hmac
import struct
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import TypeAlias

from dealproof.cards import DECK, Card

MAX_SEED = 2**53 - 1
MAX_NUMBER = 10**12
FIRST_DAY, LAST_DAY = date(2000, 1, 1), date(9998, 12, 31)
CANDIDATES = 256
# Only one seed in 700 is a gentle Dead King deal.
GOLF_CANDIDATES = 65_536
DAILY_SEEDS = range(2**48, 2**49)

Candidates: TypeAlias = Callable[[int], int]
"""Gives candidate seed 0, 1, 2, … of one practice number or one day."""

_STEP, _FIRST_MIX, _SECOND_MIX, _WORD = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 2**64 - 1


def practice_seed(number: int, index: int) -> int:
    return number * CANDIDATES + index


def golf_practice_seed(number: int, index: int) -> int:
    """The top 48 bits of SplitMix64's output `index`, from the state `number`."""
    z = (number + (index + 1) * _STEP) & _WORD
    z = (z ^ z >> 30) * _FIRST_MIX & _WORD
    z = (z ^ z >> 27) * _SECOND_MIX & _WORD
    return (z ^ z >> 31) >> 16


PRACTICE_SEEDS = {CANDIDATES: practice_seed, GOLF_CANDIDATES: golf_practice_seed}
"""By how many candidates a game's deals have."""


def daily_seed(secret: str, game: str, day: date, index: int) -> int:
    digest = hmac.digest(secret.encode(), f"{game}/{day.isoformat()}/{index}".encode(), "sha256")
    return DAILY_SEEDS.start + int.from_bytes(digest[:6], "big")


@cache
def _lanes(count: int) -> tuple[int, int, int, struct.Struct]:
    """SplitMix64's nth state is seed + n × its step, so all its outputs can be worked out side by side in one integer.

    Each has 128 bits, which leaves room for a product. That is several times faster than a loop in Python.
    """
    ones = sum(1 << 128 * lane for lane in range(count))
    steps = sum((lane + 1) * _STEP << 128 * lane for lane in range(count))
    return ones, steps, ones * _WORD, struct.Struct("<" + "Q8x" * count)


def _split_mix(seed: int, count: int) -> tuple[int, ...]:
    ones, steps, words, lanes = _lanes(count)
    z = (seed * ones + steps) & words
    z = ((z ^ z >> 30) & words) * _FIRST_MIX & words
    z = ((z ^ z >> 27) & words) * _SECOND_MIX & words
    return lanes.unpack((z ^ z >> 31).to_bytes(lanes.size, "little"))


def shuffle(seed: int, decks: int = 1) -> list[Card]:
    """Fisher–Yates from the top of the ordered deck, or of several one after another, drawing on SplitMix64."""
    cards, i = list(DECK * decks), len(DECK) * decks
    for output in _split_mix(seed, i - 1):
        j = output % i
        i -= 1
        cards[i], cards[j] = cards[j], cards[i]
    return cards


def endless_deck(seed: int, count: int) -> list[Card]:
    """Each card is drawn afresh from the ordered deck, so any may come again."""
    return [DECK[output % len(DECK)] for output in _split_mix(seed, count)]
