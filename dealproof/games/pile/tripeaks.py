"""TriPeaks, and its rules on a table of any shape."""

import math
import struct
from typing import Any, Literal

import msgspec

from dealproof.cards import DECK, RANK, pack_cards, unpack_cards
from dealproof.errors import FailedReplay, MalformedMove, quoted
from dealproof.games import solvers
from dealproof.games.patience import types_named
from dealproof.games.pile import shapes, types
from dealproof.games.pile.family import Finding, PileGame, fits_bytes, rank_bytes
from dealproof.games.pile.pysol import pysol_deck
from dealproof.games.pile.rules import NO_WRAP, WRAP, Position
from dealproof.games.pile.shapes import PEAKS, STOCK, TURN, Shape, TriPeaksLayout
from dealproof.numbering import shuffle

# A record is big-endian: `chance` as a double, `fewest_left` in a byte, and the solution as one number in base 32,
# with a leading 1 and then a digit a move: 0 for the stock, or the place plus 1.
_FIGURES = struct.Struct(">dB")
# In a packed layout of another shape, this follows the cards, and then come `covered_by` and `wrap` in MessagePack.
_OWN_SHAPE = b"\xff"
_PEAKS = shapes.geometry(PEAKS).covered_by


class TriPeaks(PileGame):
    name = "tripeaks"
    title = "TriPeaks"
    types = types_named(types, "TriPeaks")
    parse_layout = staticmethod(shapes.parse_layout)
    row_bytes = 90
    effort: int = 1
    shape = Shape()

    def with_shape(self, shape: object) -> "TriPeaks":
        game = OwnShape()
        game.shape, game.effort = shapes.parse_shape(shape), self.effort
        return game

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> TriPeaksLayout:
        decks = math.ceil(self.shape.cards_dealt() / len(DECK))
        return self.shape.lay_out(pysol_deck(item) if kind == "pysol" else shuffle(item, decks))

    def start(self, layout: TriPeaksLayout, rule: Any) -> Position:
        fits = WRAP if layout.wrap else NO_WRAP
        return Position(shapes.geometry(layout.covered_by), fits, rule, layout.table, layout.pile, layout.stock)

    def parse_moves(self, moves: list[int], position: Position) -> list[int]:
        for index, move in enumerate(moves):
            if not TURN <= move < len(position.table):
                places = f"0 to {len(position.table) - 1}"
                raise MalformedMove(index, f"{quoted(move)} is neither a place, {places}, nor -1 for the stock")
        return moves

    # Searching

    def board(self, position: Position) -> "solvers.shape.Board":
        left, stock = sum([1 << place for place in position.left]), rank_bytes(position.stock)
        ranks, fits = rank_bytes(position.table), fits_bytes(position.fits)
        return solvers.shape.Board(position.geometry.masks, ranks, left, RANK[position.pile], stock, fits)

    def _effort(self, position: Position) -> float:
        """The three peaks have so few positions that they need no budget."""
        return math.inf if position.geometry.covered_by == _PEAKS and len(position.stock) <= STOCK else self.effort

    def search(self, position: Position) -> Finding:
        found = solvers.shape.analyse(self.board(position), position.rule == "any-time", self._effort(position))
        par = None
        if found.solution is not None and found.is_best:
            par = found.solution.count(TURN) - len(position.stock)
        return Finding(found.solution, par, found.chance, {"fewest_left": found.fewest_left}, found.is_decided)

    def quick_search(self, position: Position, searches: int = 1) -> Finding:
        effort = self._effort(position) / searches
        solution, is_decided = solvers.shape.find_solution(self.board(position), position.rule == "any-time", effort)
        return Finding(solution, is_decided=is_decided)

    def chance(self, seed: int) -> tuple[float | None, int]:
        start = self.start(self.lay_out("seeds", seed), "when-stuck")
        return solvers.shape.chance(self.board(start), self._effort(start))

    # Storing

    def pack_layout(self, layout: TriPeaksLayout) -> bytes:
        cards = pack_cards([*layout.table, layout.pile, *layout.stock])
        if layout.covered_by == PEAKS and layout.wrap:
            return cards
        return cards + _OWN_SHAPE + msgspec.msgpack.encode([layout.covered_by, layout.wrap])

    def unpack_layout(self, packed: bytes) -> TriPeaksLayout:
        cards, _, own = packed.partition(_OWN_SHAPE)
        covered_by, wrap = msgspec.msgpack.decode(own) if own else (PEAKS, True)
        return Shape(covered_by=covered_by, stock=len(cards) - len(covered_by) - 1, wrap=wrap).lay_out(
            unpack_cards(cards)
        )

    def pack(self, proof: Any) -> bytes:
        number = 0 if proof.solution is None else 1
        for move in proof.solution or ():
            number = number << 5 | move - TURN
        return _FIGURES.pack(proof.chance, proof.fewest_left) + number.to_bytes((number.bit_length() + 7) // 8)

    def read_record(self, packed: bytes) -> Finding:
        if len(packed) < _FIGURES.size:
            raise FailedReplay("the record is cut short")
        chance, fewest_left = _FIGURES.unpack_from(packed)
        number = int.from_bytes(packed[_FIGURES.size :])
        if not number:
            return Finding(None, None, chance, {"fewest_left": fewest_left})
        solution = [(number >> shift & 31) + TURN for shift in range(number.bit_length() - 6, -1, -5)]
        return Finding(solution, solution.count(TURN) - STOCK, chance, {"fewest_left": fewest_left})


class OwnShape(TriPeaks):
    has_own_shape = True
    kinds = ("seeds", "practice")
    types = TriPeaks.types._replace(deal=types.ShapeDeal)
