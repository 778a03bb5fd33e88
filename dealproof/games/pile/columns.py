"""Golf's layout: seven columns of five, with sixteen cards in the stock."""

from collections.abc import Sequence
from operator import itemgetter

from dealproof.cards import Card, check_deck, pack_cards, parse_card, unpack_cards
from dealproof.errors import BadInput
from dealproof.games.fields import Layout, picture
from dealproof.games.pile.rules import Geometry

COLUMNS = 7
HEIGHT = 5
STOCK = 16
TURN = "S"
MOVES = "1234567" + TURN

_PLACES = COLUMNS * HEIGHT
columns_of = itemgetter(*[slice(column, _PLACES, COLUMNS) for column in range(COLUMNS)])
"""From the cards, or their ranks, in dealing order."""
# Places count in dealing order, row by row. Only a column's foot is free, so the column's number names the move.
GEOMETRY = Geometry(
    covered_by=[[place + COLUMNS] if place + COLUMNS < _PLACES else [] for place in range(_PLACES)],
    moves=MOVES[:COLUMNS] * HEIGHT,
    turn=TURN,
    not_free="empty column: column {} has no card left",
)


class GivenGolfLayout(Layout):
    """A layout whose pile may be null. The stock then has 17 cards, and the first of them becomes the pile."""

    columns: list[list[Card]]
    pile: Card | None
    stock: list[Card]


class GolfLayout(GivenGolfLayout):
    """Seven columns of five cards, each with its foot last; the pile's card; sixteen in turning order."""

    pile: Card

    def __str__(self) -> str:
        columns = [(f"column {number}", column) for number, column in enumerate(self.columns, 1)]
        return picture([*columns, ("pile", [self.pile]), ("stock", self.stock)])

    def pack(self) -> bytes:
        return pack_cards([*by_place(self), self.pile, *self.stock])

    @classmethod
    def unpack(cls, packed: bytes) -> "GolfLayout":
        return lay_out(unpack_cards(packed))


def lay_out(cards: list[Card]) -> GolfLayout:
    return GolfLayout(list(columns_of(cards)), cards[_PLACES], cards[_PLACES + 1 :])


def by_place(layout: GolfLayout) -> Sequence[Card]:
    return sum(zip(*layout.columns, strict=True), ())


def parse_layout(given: GivenGolfLayout) -> GolfLayout:
    """A user's layout with its cards spelled the standard way, or BadInput naming what is wrong."""
    if len(given.columns) != COLUMNS:
        raise BadInput(f"a layout needs {COLUMNS} columns, not {len(given.columns)}")
    columns = [[parse_card(card) for card in column] for column in given.columns]
    rest = [parse_card(card) for card in (given.stock if given.pile is None else [given.pile, *given.stock])]
    faults = [
        f"column {number} has {len(column)} cards and needs {HEIGHT}"
        for number, column in enumerate(columns, 1)
        if len(column) != HEIGHT
    ]
    if len(rest) != 1 + STOCK:
        needed = f"{1 + STOCK}, since the pile is empty" if given.pile is None else STOCK
        faults.append(f"the stock has {len(given.stock)} cards and needs {needed}")
    try:
        check_deck([card for column in columns for card in column] + rest)
    except BadInput as error:
        faults.append(str(error))
    if faults:
        raise BadInput("; ".join(faults))
    return GolfLayout(columns, rest[0], rest[1:])
