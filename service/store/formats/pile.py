"""The stored form of a pile game's proof: its figures, big-endian, and then its solution as one number.

That number has a leading 1 and then a digit a move, with 0 for the stock. No solution takes no bytes.
"""

import struct
from collections.abc import Sequence
from typing import Any, cast

from dealproof.errors import FailedReplay
from dealproof.games.answers import Proof, Summary
from dealproof.games.catalogue import GAMES
from dealproof.games.fields import StockRule
from dealproof.games.pile import columns, table
from dealproof.games.pile.family import PileGame
from dealproof.games.pile.finding import Finding
from dealproof.games.pile.rules import Move


class GolfFormat:
    """The digits are octal, and name columns."""

    row_bytes = 70
    names: tuple[str, ...] = ("chance",)
    figures = struct.Struct(">d")
    turn: Move = columns.TURN
    stock = columns.STOCK

    def __init__(self, name: str) -> None:
        self.game = cast(PileGame, GAMES[name])

    def number(self, solution: Any) -> int:
        return int("1" + solution.replace(self.turn, "0"), 8)

    def solution(self, number: int) -> Sequence[Move]:
        return f"{number:o}"[1:].replace("0", self.turn)

    def pack(self, proof: Proof) -> bytes:
        number = 0 if proof.solution is None else self.number(proof.solution)
        figures = self.figures.pack(*[getattr(proof, name) or 0 for name in self.names])
        return figures + number.to_bytes((number.bit_length() + 7) // 8)

    def _read(self, packed: bytes) -> Finding:
        if len(packed) < self.figures.size:
            raise FailedReplay("the record is cut short")
        figures = dict(zip(self.names, self.figures.unpack_from(packed), strict=True))
        number = int.from_bytes(packed[self.figures.size :])
        return Finding(self.solution(number) if number else None, figures)

    def unpack(self, seed: int, rule: StockRule | None, packed: bytes) -> Proof:
        layout = self.game.lay_out("seeds", seed)
        return self.game.confirmed(layout, seed, self.game.start(layout, rule), self._read(packed))

    def summarise(self, seed: int, packed: bytes) -> Summary:
        found = self._read(packed)
        par = found.solution and found.figures.get("par", found.solution.count(self.turn) - self.stock)
        return self.game.types.summary(seed=seed, stock_rule=self.game.default_stock_rule, **found.fields(par))


class NeighbourPileFormat(GolfFormat):
    """A par of 0 stands for none."""

    names = "par", "ceiling", "chance"
    figures = struct.Struct(">HHd")


class TriPeaksFormat(GolfFormat):
    """The digits are in base 32, and each is a place plus 1."""

    row_bytes = 90
    names = "chance", "fewest_left"
    figures = struct.Struct(">dB")
    turn, stock = table.TURN, table.STOCK

    def number(self, solution: Sequence[int]) -> int:
        number = 1
        for move in solution:
            number = number << 5 | move + 1
        return number

    def solution(self, number: int) -> list[int]:
        return [(number >> shift & 31) - 1 for shift in range(number.bit_length() - 6, -1, -5)]
