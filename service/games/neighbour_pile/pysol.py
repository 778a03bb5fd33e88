"""PySolFC's numbered Golf deals."""

from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

from service.games.neighbour_pile.board import read_board_text
from service.games.neighbour_pile.rules import NeighbourPileLayout


def pysol_layout(number: int) -> NeighbourPileLayout:
    dealer = Game("golf", number, RandomBase.DEALS_PYSOLFC)
    return read_board_text(dealer.calc_layout_string(CardRenderer(print_ts=True)))
