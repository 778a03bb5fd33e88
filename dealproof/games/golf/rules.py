"""The rules of Neighbour Pile and the Golf games. They share no code with the solver, so that they can check it."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from dealproof.cards import DECK, RANK, RANKS, Card, check_deck, parse_card
from dealproof.errors import BadInput, IllegalMove, MalformedMove, quoted
from dealproof.games.engine import Layout, picture

StockRule: TypeAlias = Literal["when-stuck", "any-time"]

COLUMNS = 7
HEIGHT = 5
STOCK = 16
TURN = "S"
MOVES = "1234567" + TURN

# Neighbour Pile's points.
STEP = 10
MOST_FOR_A_CARD = 80
COLUMN_BONUS = 50


class Fits(NamedTuple):
    """What fits on what. Most ranks take the one below and the one above, so games differ only at the two ends."""

    on_ace: str
    on_king: str

    def ranks_on(self, rank: int) -> str:
        """The ranks that may be played on this one, which counts from 0 for the ace."""
        return self.on_ace if rank == 0 else self.on_king if rank == 12 else RANKS[rank - 1] + RANKS[rank + 1]

    def __str__(self) -> str:
        if self == WRAP:
            return "A card fits if it is one rank away, and ace and king are neighbours."
        ace, king = map(_in_words, self)
        return f"A card fits if it is one rank away, but an ace takes {ace} and a king takes {king}."


def _in_words(ranks: str) -> str:
    names = [{"A": "an ace", "2": "a two", "Q": "a queen", "K": "a king"}[rank] for rank in ranks]
    return f"only {names[0]}" if len(names) == 1 else " or ".join(names) or "nothing"


WRAP = Fits(on_ace="2K", on_king="QA")


@cache
def cards_that_fit(fits: Fits) -> dict[Card, frozenset[Card]]:
    """By the card on the pile."""
    return {pile: frozenset(card for card in DECK if card[0] in fits.ranks_on(RANK[pile])) for pile in DECK}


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


def lay_out(cards: Sequence[Card]) -> GolfLayout:
    dealt = COLUMNS * HEIGHT
    columns = [list(cards[column:dealt:COLUMNS]) for column in range(COLUMNS)]
    return GolfLayout(columns, cards[dealt], list(cards[dealt + 1 :]))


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


def parse_moves(text: str) -> str:
    moves = text.replace("s", TURN)
    for index, move in enumerate(moves):
        if move not in MOVES:
            raise MalformedMove(index, f"{quoted(move)} is neither a column, 1 to 7, nor S for the stock")
    return moves


_COLUMN = {str(index + 1): index for index in range(COLUMNS)}
# What the nth card of a run scores.
_WORTH = [min(STEP * n, MOST_FOR_A_CARD) for n in range(len(DECK))]


class Position:
    """A game in progress."""

    def __init__(self, layout: GolfLayout, rule: StockRule, fits: Fits = WRAP) -> None:
        self.columns = list(map(list, layout.columns))
        self.pile = layout.pile
        self.stock = list(layout.stock)
        self.rule = rule
        self.fits = fits
        self.played = 0
        self.run = 0
        self.points = 0

    def golf_score(self) -> int:
        """The cards left in the columns, and once there are none, minus those left in the stock."""
        return sum(map(len, self.columns)) or -len(self.stock)

    def is_cleared(self) -> bool:
        return not any(self.columns)

    def is_finished(self) -> bool:
        return not self.legal_moves()

    def legal_moves(self) -> str:
        fitting = cards_that_fit(self.fits)[self.pile]
        feet = "".join(MOVES[index] for index, column in enumerate(self.columns) if column and column[-1] in fitting)
        may_turn = self.stock and not self.is_cleared() and (self.rule == "any-time" or not feet)
        return feet + TURN if may_turn else feet

    def play(self, moves: str) -> None:
        """Make well-formed moves. At an illegal one, raise IllegalMove and stay as the moves before it left things.

        It is one loop, without a call for each move, because it runs for every deal that is read from Redis.
        """
        columns, table = self.columns, cards_that_fit(self.fits)
        for move in moves:
            fits = table[self.pile]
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
                    cause = "not a neighbour" if fits else "nothing fits on that rank"
                    raise self._refusal(f"{cause}: {column[-1]} does not go on {self.pile}")
                self.pile = column.pop()
                self.run += 1
                self.points += _WORTH[self.run] + (0 if column else COLUMN_BONUS)
            self.played += 1

    def _refusal(self, reason: str) -> IllegalMove:
        if self.is_cleared():
            return IllegalMove(self.played, "the deal is over")
        return IllegalMove(self.played, f"{reason}; the deal is over" if self.is_finished() else reason)


def replay(layout: GolfLayout, moves: str, rule: StockRule, fits: Fits = WRAP) -> Position:
    position = Position(layout, rule, fits)
    position.play(moves)
    return position
