"""The rules of every pile game. They share no code with the solvers, so that they can check them."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress, count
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
        self.counts = [len(above) for above in covered_by]
        self.covers: list[list[int]] = [[] for _ in covered_by]
        """By place: the places that it covers."""
        for place, above in enumerate(covered_by):
            for cover in above:
                self.covers[cover].append(place)


class Position:
    """A game in progress. `table` keeps every card at its place, played or not."""

    def __init__(
        self, geometry: Geometry, fits: Fits, rule: StockRule, table: Sequence[Card], pile: Card, stock: Sequence[Card]
    ) -> None:
        self.geometry, self.fits, self.rule = geometry, fits, rule
        self.table, self.pile, self.stock = table, pile, list(stock)
        self.free = geometry.free.copy()
        """The free places, by the move that plays each."""
        self._covering = geometry.counts.copy()
        """By place: how many cards still cover it."""
        self.moves: list[Move] = []

    @property
    def left(self) -> list[int]:
        """The places not yet played."""
        return [*self.free.values(), *compress(count(), self._covering)] if self.free else []

    def score(self) -> int:
        """The cards left on the table, and once there are none, minus those left in the stock."""
        return len(self.left) or -len(self.stock)

    def is_cleared(self) -> bool:
        return not self.free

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
        table, free, covering, stock, pile = self.table, self.free, self._covering, self.stock, self.pile
        covers, move_of, goes_on = self.geometry.covers, self.geometry.moves, cards_that_fit(self.fits)
        watched = free.values() if self.rule == "when-stuck" else ()
        try:
            for move in moves:
                if move in free:
                    place = free[move]
                    if table[place] not in goes_on[pile]:
                        cause = "not a neighbour" if goes_on[pile] else "nothing fits on that rank"
                        return f"{cause}: {table[place]} does not go on {pile}"
                    pile = table[place]
                    for below in covers[place]:
                        covering[below] = cards_on_it = covering[below] - 1
                        if not cards_on_it:
                            free[move_of[below]] = below
                    if free[move] == place:  # In a column, the move passes to the next card.
                        del free[move]
                elif move != self.geometry.turn:
                    return self.geometry.not_free.format(move)
                elif not stock or not free:
                    return "empty stock: no card is left to turn"
                else:
                    fitting = goes_on[pile]
                    for place in watched:
                        if table[place] in fitting:
                            return f"a card still fits: {table[place]} goes on {pile}"
                    pile = stock.pop(0)
                self.moves.append(move)
        finally:
            self.pile = pile
        return None

    def _copy(self) -> "Position":
        twin = Position(self.geometry, self.fits, self.rule, self.table, self.pile, self.stock)
        twin.free, twin._covering = dict(self.free), list(self._covering)
        return twin
