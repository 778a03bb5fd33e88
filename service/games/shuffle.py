"""The shuffle that a seed stands for. It must never change; docs/rules.md spells it out step by step."""

import struct

from service.games.cards import DECK, Card

MAX_SEED = 2**53 - 1

# SplitMix64's nth state is seed + n × its step, so all 51 outputs can be worked out side by side in one integer.
# Each has 128 bits, which leaves room for a product. That is several times faster than a loop in Python.
_ONES = sum(1 << 128 * lane for lane in range(51))
_STEPS = sum((lane + 1) * 0x9E3779B97F4A7C15 << 128 * lane for lane in range(51))
_WORDS = _ONES * (2**64 - 1)
_LANES = struct.Struct("<" + "Q8x" * 51)


def _split_mix(seed: int) -> tuple[int, ...]:
    z = (seed * _ONES + _STEPS) & _WORDS
    z = ((z ^ z >> 30) & _WORDS) * 0xBF58476D1CE4E5B9 & _WORDS
    z = ((z ^ z >> 27) & _WORDS) * 0x94D049BB133111EB & _WORDS
    return _LANES.unpack((z ^ z >> 31).to_bytes(_LANES.size, "little"))


def shuffle(seed: int) -> list[Card]:
    """Fisher–Yates from the top of the ordered deck, drawing on SplitMix64."""
    cards, i = list(DECK), len(DECK)
    for output in _split_mix(seed):
        j = output % i
        i -= 1
        cards[i], cards[j] = cards[j], cards[i]
    return cards
