"""Cards, written as rank then suit, and the ways people spell them."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from dealproof.errors import BadInput, quoted

Card: TypeAlias = str

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
INDEX = {card: index for index, card in enumerate(DECK)}
RANK = {card: index % 13 for card, index in INDEX.items()}
_WHOLE_DECK = set(DECK)

# Filled and hollow suit symbols, and the selectors that phones append to draw them as emoji or text.
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_NUMBERED = {"1": "A", "10": "T", "11": "J", "12": "Q", "13": "K"}


def parse_card(text: str) -> Card:
    """`10H`, `th` and `T♥` are all `TH`. Solvitaire's `1H` is the ace, and its `11H` to `13H` are the court cards."""
    if text in INDEX:
        return text
    card = text.strip().translate(_SYMBOLS).upper()
    card = _NUMBERED.get(card[:-1], card[:-1]) + card[-1:]
    if card not in INDEX:
        raise BadInput(f"unknown card {quoted(text)}: write a rank ({RANKS} or 10), then a suit ({SUITS})")
    return card


def pack_cards(cards: Iterable[Card]) -> bytes:
    """A stored format: each card's index in the ordered deck."""
    return bytes([INDEX[card] for card in cards])


def unpack_cards(packed: bytes) -> list[Card]:
    return [DECK[index] for index in packed]


def check_deck(cards: Iterable[Card]) -> None:
    """Refuse anything but each of the 52 cards once, naming those repeated and missing."""
    given = list(cards)
    if len(given) == len(DECK) and set(given) == _WHOLE_DECK:
        return
    counts = Counter(given)
    faults = {
        "repeated": [card for card in DECK if counts[card] > 1],
        "missing": [card for card in DECK if not counts[card]],
    }
    if named := [f"{fault} {' '.join(found)}" for fault, found in faults.items() if found]:
        raise BadInput(f"a layout needs each of the 52 cards once: {'; '.join(named)}")
