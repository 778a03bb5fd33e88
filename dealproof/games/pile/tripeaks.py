"""TriPeaks, and its rules on a table of any shape."""

import math
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from typing import TYPE_CHECKING, Any, Literal, TypeGuard

from msgspec.structs import replace

from dealproof.cards import RANK
from dealproof.errors import BadInput, MalformedMove, quoted
from dealproof.games import solvers
from dealproof.games.answers import Types
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from dealproof.games.pile import layouts, types
from dealproof.games.pile.family import PileGame, fits_bytes, rank_bytes
from dealproof.games.pile.finding import Finding
from dealproof.games.pile.layouts import GivenTriPeaksLayout, TriPeaksLayout
from dealproof.games.pile.pysol import pysol_deck
from dealproof.games.pile.rules import NO_WRAP, WRAP, Position
from dealproof.games.pile.shapes import Shape, parse_shape
from dealproof.games.pile.table import NO_KINDS, PEAKS, STOCK, TURN, Kinds, geometry

if TYPE_CHECKING:
    from dealproof.games.pile.shape_solver import Search
    from dealproof.specials.replay import Replay
    from dealproof.specials.search import Search as SpecialSearch

_TYPES = types.TriPeaksProof, types.TriPeaksRow, types.TriPeaksQuestion, types.TriPeaksAdvice, types.TriPeaksOutcome


def has_specials(position: Position) -> TypeGuard["Replay"]:
    return type(position) is not Position


class TriPeaks(PileGame[TriPeaksLayout]):
    name = "tripeaks"
    title = "TriPeaks"
    types = Types(types.TriPeaksDeal, *_TYPES)
    effort: int = 1
    shape: Shape = parse_shape({})
    cards = NO_KINDS

    def parse_layout(self, given: GivenTriPeaksLayout) -> TriPeaksLayout:
        return layouts.parse_layout(given, self.cards)

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> TriPeaksLayout:
        layout = self.shape.lay_out(pysol_deck(item) if kind == "pysol" else self.shape.cards(item))
        if layout.specials:
            vars(layout)["level"] = f"seed {item} of {self.label or 'the shape'}"
        return layout

    def start(self, layout: TriPeaksLayout, rule: StockRule | None) -> Position:
        fits, rule = WRAP if layout.wrap else NO_WRAP, rule or self.stock_rules[0]
        if layout.specials:
            from dealproof.specials.replay import Replay

            return Replay(layout, fits, rule, self.cards)
        return Position(geometry(layout.covered_by), fits, rule, layout.table, layout.pile, layout.stock)

    def parse_moves(self, moves: list[int], position: Position) -> list[int]:
        for index, move in enumerate(moves):
            if not TURN <= move < len(position.table):
                places = f"0 to {len(position.table) - 1}"
                raise MalformedMove(index, f"{quoted(move)} is neither a place, {places}, nor -1 for the stock")
        return moves

    def _searching(self, position: Position, searches: int = 1) -> AbstractContextManager["Search | SpecialSearch"]:
        if has_specials(position):
            return position.searching(self.effort / searches)
        # The three peaks have so few positions that the compiled solver needs no budget.
        effort = math.inf if position.geometry is geometry(PEAKS) and len(position.stock) <= STOCK else self.effort
        left, stock = sum([1 << place for place in position.left]), rank_bytes(position.stock)
        ranks, fits = rank_bytes(position.table), fits_bytes(position.fits)
        board = solvers.shape.Board(position.geometry.masks, ranks, left, RANK[position.pile], stock, fits)
        return nullcontext(solvers.shape.Search(board, position.rule == "any-time", effort / searches))

    def search(self, position: Position) -> Finding:
        with self._searching(position) as search:
            return search.analyse()

    def quick_search(self, position: Position, searches: int = 1) -> Finding:
        with self._searching(position, searches) as search:
            return search.find_solution()

    def chance(self, layout: TriPeaksLayout) -> tuple[float | None, int]:
        with self._searching(self.start(layout, "when-stuck")) as search:
            return search.chance(), search.cost


class OwnShape(TriPeaks):
    has_own_shape = True
    kinds = ("seeds", "practice")
    types = Types(types.ShapeDeal, *_TYPES)

    def __init__(self, shape: Shape, like: TriPeaks) -> None:
        self.shape, self.label, self.effort, self.cards = shape, shape.name, like.effort, like.cards
        self.is_slow = bool(shape.specials)


def with_cards(game: Patience, cards: Kinds) -> Patience[Any, Any, Any]:
    """The game that knows these special cards, as well as those built in."""
    if not isinstance(game, TriPeaks):
        raise BadInput(f"special cards do not apply to {game.name}: they are played as tripeaks")
    twin = copy(game)
    twin.cards = cards
    return twin


def cards_of(game: Patience[Any, Any, Any]) -> Kinds:
    return game.cards if isinstance(game, TriPeaks) else NO_KINDS


def with_shape(game: Patience, shape: Shape) -> PileGame[Any]:
    """The game whose seeds deal this shape."""
    if not isinstance(game, TriPeaks):
        raise BadInput(f"a table of your own does not apply to {game.name}: it is played as tripeaks")
    return OwnShape(shape, game)


def with_stock(game: Patience[Any, Any, Any], size: int) -> OwnShape:
    if not isinstance(game, TriPeaks):
        raise BadInput(f"{game.name}'s stock is fixed: only tripeaks and tables of your own take another")
    return OwnShape(replace(game.shape, stock=size), game)
