"""PySolFC's numbered shuffles."""

from pysol_cards.cards import CardRenderer, createCards, ms_rearrange
from pysol_cards.random import LCRandom31, MTRandom

from dealproof.cards import Card
from dealproof.parsing import MS

# PySolFC changes generator here. pysol-cards' own dealer changes one number later, so only its generators are used.
FIRST_TWISTER_NUMBER = 32000

_DECK = CardRenderer(print_ts=True).render_l(createCards(1))
_MS_DECK = ms_rearrange(_DECK)


def pysol_deck(number: int) -> list[Card]:
    """In dealing order."""
    if FIRST_TWISTER_NUMBER <= number < MS:
        cards = MTRandom(number).shuffle(list(_DECK))
    else:
        cards = LCRandom31(number % MS).shuffle(list(_MS_DECK))
    return list(reversed(cards))
