"""The shuffle that a seed stands for. It must never change."""

from service.games.cards import DECK, Card

MAX_SEED = 2**53 - 1
_WORD = 2**64 - 1


def shuffle(seed: int) -> list[Card]:
    """Fisher–Yates from the top of the ordered deck, drawing on SplitMix64."""
    cards = list(DECK)
    state = seed
    for i in range(51, 0, -1):
        state = (state + 0x9E3779B97F4A7C15) & _WORD
        z = ((state ^ (state >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _WORD
        j = (z ^ (z >> 31)) % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return cards
