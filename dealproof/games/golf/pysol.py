"""PySolFC's numbered Golf deals."""

from pysol_cards.cards import CardRenderer, createCards, ms_rearrange
from pysol_cards.random import LCRandom31, MTRandom

from dealproof.games.golf.rules import GolfLayout, lay_out
from dealproof.numbers import MS

# PySolFC changes generator here. pysol-cards' own dealer changes one number later, so only its generators are used.
FIRST_TWISTER_NUMBER = 32000

_DECK = CardRenderer(print_ts=True).render_l(createCards(1))
_MS_DECK = ms_rearrange(_DECK)


def pysol_layout(number: int) -> GolfLayout:
    if FIRST_TWISTER_NUMBER <= number < MS:
        cards = MTRandom(number).shuffle(list(_DECK))
    else:
        cards = LCRandom31(number % MS).shuffle(list(_MS_DECK))
    return lay_out(cards[::-1])
