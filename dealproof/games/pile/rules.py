"""The rules of every pile game. They share no code with the solvers, so that they can check them."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from dealproof.cards import DECK, RANK, RANKS, Card
from dealproof.errors import IllegalMove
from dealproof.games.fields import StockRule

Move: TypeAlias = Any
"""A character in a game of columns, and a number in TriPeaks."""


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
NO_WRAP = Fits(on_ace="2", on_king="Q")


@cache
def cards_that_fit(fits: Fits) -> dict[Card, frozenset[Card]]:
    """By the card on the pile."""
    return {pile: frozenset(card for card in DECK if card[0] in fits.ranks_on(RANK[pile])) for pile in DECK}


class Geometry:
    """Which places cover which, and how a game writes its moves.

    `moves` has the move that plays each place, and `turn` turns the stock. `not_free` says why a move finds no card.
    """

    def __init__(self, covered_by: Sequence[Sequence[int]], moves: Sequence[Move], turn: Move, not_free: str) -> None:
        self.covered_by, self.moves, self.turn, self.not_free = covered_by, moves, turn, not_free
        self.places = frozenset(range(len(covered_by)))
        self.free = {moves[place]: place for place, above in enumerate(covered_by) if not above}
        self.masks = tuple(sum(1 << cover for cover in above) for above in covered_by)
        """`covered_by` with a bit for each place, as a solver takes it."""
        self.covers: list[list[tuple[int, Move, Sequence[int]]]] = [[] for _ in covered_by]
        """By place: each place that it covers, with the move that plays that one, and its covers if it has several."""
        for place, above in enumerate(covered_by):
            for cover in above:
                self.covers[cover].append((place, moves[place], above if len(above) > 1 else ()))


class Position:
    """A game in progress. `table` keeps every card at its place, and `left` has the places not yet played."""

    def __init__(
        self, geometry: Geometry, fits: Fits, rule: StockRule, table: Sequence[Card], pile: Card, stock: Sequence[Card]
    ) -> None:
        self.geometry, self.fits, self.rule = geometry, fits, rule
        self.table, self.pile, self.stock = table, pile, list(stock)
        self.left = set(geometry.places)
        self.free = dict(geometry.free)
        """The free places, by the move that plays each."""
        self.moves: list[Move] = []

    def is_cleared(self) -> bool:
        return not self.left

    def is_finished(self) -> bool:
        return not self.legal_moves()

    def legal_moves(self) -> list[Move]:
        return [move for move in (*sorted(self.free), self.geometry.turn) if not self._copy()._try([move])]

    def play(self, moves: Iterable[Move]) -> None:
        """Make well-formed moves. At an illegal one, raise IllegalMove and stay as the moves before it left things."""
        if objection := self._try(moves):
            ending = f"{objection}; the deal is over" if self.is_finished() else objection
            raise IllegalMove(len(self.moves), "the deal is over" if self.is_cleared() else ending)

    def _try(self, moves: Iterable[Move]) -> str | None:
        """Make moves until one is illegal, and say why it is. It is one loop, because every proof is replayed."""
        table, free, left, made, covers = self.table, self.free, self.left, self.moves, self.geometry.covers
        fitting = (goes_on := cards_that_fit(self.fits))[self.pile]
        for move in moves:
            if move in free:
                if (card := table[place := free[move]]) not in fitting:
                    cause = "not a neighbour" if fitting else "nothing fits on that rank"
                    return f"{cause}: {card} does not go on {self.pile}"
                del free[move]
                left.remove(place)
                for below, its_move, above in covers[place]:
                    if not above or left.isdisjoint(above):
                        free[its_move] = below
            elif move != self.geometry.turn:
                return self.geometry.not_free.format(move)
            elif not self.stock or not left:
                return "empty stock: no card is left to turn"
            else:
                for place in free.values() if self.rule == "when-stuck" else ():
                    if table[place] in fitting:
                        return f"a card still fits: {table[place]} goes on {self.pile}"
                card = self.stock.pop(0)
            self.pile, fitting = card, goes_on[card]
            made.append(move)
        return None

    def _copy(self) -> "Position":
        twin = Position(self.geometry, self.fits, self.rule, self.table, self.pile, self.stock)
        twin.left, twin.free = set(self.left), dict(self.free)
        return twin
