"""The rules of Neighbour Pile. They share no code with the solver, so that they can check it."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from service.games.cards import DECK, RANK, Card, check_deck, parse_card
from service.games.errors import BadInput, IllegalMove, MalformedMove, quoted

StockRule: TypeAlias = Literal["when-stuck", "any-time"]

COLUMNS = 7
HEIGHT = 5
TURN = "S"
MOVES = "1234567" + TURN

STEP = 10
MOST_FOR_A_CARD = 80
COLUMN_BONUS = 50


class NeighbourPileLayout(Struct, forbid_unknown_fields=True):
    """Seven columns of five cards, each with its foot last; the pile's card; sixteen in turning order."""

    columns: list[list[Card]]
    pile: Card
    stock: list[Card]


def lay_out(cards: Sequence[Card]) -> NeighbourPileLayout:
    dealt = COLUMNS * HEIGHT
    columns = [list(cards[column:dealt:COLUMNS]) for column in range(COLUMNS)]
    return NeighbourPileLayout(columns, cards[dealt], list(cards[dealt + 1 :]))


def parse_layout(given: NeighbourPileLayout) -> NeighbourPileLayout:
    """A user's layout with its cards spelled the standard way, or BadInput naming what is wrong."""
    if len(given.columns) != COLUMNS:
        raise BadInput(f"a layout needs {COLUMNS} columns, not {len(given.columns)}")
    columns = [[parse_card(card) for card in column] for column in given.columns]
    layout = NeighbourPileLayout(columns, parse_card(given.pile), [parse_card(card) for card in given.stock])
    faults = [
        f"column {number} has {len(column)} cards and needs {HEIGHT}"
        for number, column in enumerate(columns, 1)
        if len(column) != HEIGHT
    ]
    if len(layout.stock) != 16:
        faults.append(f"the stock has {len(layout.stock)} cards and needs 16")
    try:
        check_deck([card for column in columns for card in column] + [layout.pile, *layout.stock])
    except BadInput as error:
        faults.append(str(error))
    if faults:
        raise BadInput("; ".join(faults))
    return layout


def parse_moves(text: str) -> str:
    moves = text.replace("s", TURN)
    for index, move in enumerate(moves):
        if move not in MOVES:
            raise MalformedMove(index, f"{quoted(move)} is neither a column, 1 to 7, nor S for the stock")
    return moves


def are_neighbours(a: Card, b: Card) -> bool:
    """One rank apart; the ace neighbours both the two and the king."""
    return (RANK[a] - RANK[b]) % 13 in (1, 12)


_FITS = {pile: frozenset(card for card in DECK if are_neighbours(card, pile)) for pile in DECK}
_COLUMN = {str(index + 1): index for index in range(COLUMNS)}
# What the nth card of a run scores.
_WORTH = [min(STEP * n, MOST_FOR_A_CARD) for n in range(len(DECK))]


class Position:
    """A game in progress."""

    def __init__(self, layout: NeighbourPileLayout, rule: StockRule) -> None:
        self.columns = list(map(list, layout.columns))
        self.pile = layout.pile
        self.stock = list(layout.stock)
        self.rule = rule
        self.played = 0
        self.run = 0
        self.score = 0

    def is_cleared(self) -> bool:
        return not any(self.columns)

    def is_finished(self) -> bool:
        return self.is_cleared() or not (self.stock or self.fitting_feet())

    def fitting_feet(self) -> list[Card]:
        fits = _FITS[self.pile]
        return [column[-1] for column in self.columns if column and column[-1] in fits]

    def play(self, moves: str) -> None:
        """Make well-formed moves. At an illegal one, raise IllegalMove and stay as the moves before it left things.

        It is one loop, without a call for each move, because it runs for every deal that is read from Redis.
        """
        columns = self.columns
        for move in moves:
            fits = _FITS[self.pile]
            if move == TURN:
                if not self.stock or not any(columns):
                    raise self._refusal("empty stock: no card is left to turn")
                for column in columns if self.rule == "when-stuck" else ():
                    if column and column[-1] in fits:
                        raise self._refusal(f"a card still fits: {column[-1]} goes on {self.pile}")
                self.pile = self.stock.pop(0)
                self.run = 0
            else:
                column = columns[_COLUMN[move]]
                if not column:
                    raise self._refusal(f"empty column: column {move} has no card left")
                if column[-1] not in fits:
                    raise self._refusal(f"not a neighbour: {column[-1]} does not go on {self.pile}")
                self.pile = column.pop()
                self.run += 1
                self.score += _WORTH[self.run] + (0 if column else COLUMN_BONUS)
            self.played += 1

    def _refusal(self, reason: str) -> IllegalMove:
        if self.is_cleared():
            return IllegalMove(self.played, "the deal is over")
        return IllegalMove(self.played, f"{reason}; the deal is over" if self.is_finished() else reason)


def replay(layout: NeighbourPileLayout, moves: str, rule: StockRule) -> Position:
    position = Position(layout, rule)
    position.play(moves)
    return position
