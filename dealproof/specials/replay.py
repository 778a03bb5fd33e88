"""A game with special cards, as the pile games ask for one: it takes moves, and says why one is illegal."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random

from dealproof.errors import blaming
from dealproof.games.fields import StockRule
from dealproof.games.pile import rules
from dealproof.games.pile.layouts import TriPeaksLayout
from dealproof.games.pile.table import TURN, Kinds, geometry
from dealproof.specials import player
from dealproof.specials.kinds import parse_specials, showing_errors
from dealproof.specials.position import Position
from dealproof.specials.search import Search


class Replay(rules.Position):
    """Every card's code runs through here, so that a fault in it names the level."""

    def __init__(self, layout: TriPeaksLayout, fits: rules.Fits, rule: StockRule, kinds: Kinds) -> None:
        self.geometry, self.fits, self.rule, self.moves = geometry(layout.covered_by), fits, rule, []
        self._layout, specials = layout, parse_specials(layout.specials or (), len(layout.table), kinds)
        with self._naming_the_level():
            self._go_to(Position(self.geometry, fits, layout, specials))

    def _go_to(self, now: Position) -> None:
        self.now, self.table, self.pile, self.stock = now, now.table, now.pile, now.stock
        self.free = {place: place for place in now.free}

    @property
    def left(self) -> list[int]:
        return list(self.now.left)

    @contextmanager
    def _naming_the_level(self) -> Iterator[None]:
        with blaming(vars(self._layout).get("level", "the layout")), showing_errors(self._layout):
            yield

    @contextmanager
    def searching(self, effort: float) -> Iterator[Search]:
        with self._naming_the_level():
            yield Search(self.now, self.rule == "any-time", effort)

    def scores(self, games: int, skill: float, seed: str) -> list[int]:
        """Of the player's games from here. Its luck depends on nothing but the seed."""
        luck = Random(seed)
        with self._naming_the_level():
            return [player.play(self.now, skill, luck)[0] for _ in range(games)]

    def score(self) -> int:
        return self.now.score()

    def is_cleared(self) -> bool:
        return self.score() <= 0

    def legal_moves(self) -> list[int]:
        with self._naming_the_level():
            return self.now.legal_moves(self.rule == "any-time")

    def _try(self, moves: Iterable[int]) -> str | None:
        for move in moves:
            is_legal = move in self.legal_moves()
            with self._naming_the_level():
                if not is_legal:
                    return self._objection(move)
                self._go_to(self.now.after(move))
            self.moves.append(move)
        return None

    def _objection(self, move: int) -> str:
        if self.now.is_lost:
            return "a special card has lost the game"
        if move == TURN:
            if self.stock and (plays := self.now.plays()):
                return f"a card still fits: place {plays[0]} can be played"
            return "empty stock: no card is left to turn"
        if move not in self.free:
            return self.geometry.not_free.format(move)
        if (card := self.now.specials.get(move)) and self.now.fits(card.ranks(self.now)):
            return f"the {card.kind} card at place {move} may not be played now"
        return f"not a neighbour: {self.table[move]} does not go on {self.pile}"
