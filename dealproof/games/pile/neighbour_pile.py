"""Neighbour Pile: Golf where ace and king are neighbours, and long runs score points."""

import struct
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from dealproof.games import solvers
from dealproof.games.fields import StockRule
from dealproof.games.patience import Proof, types_named
from dealproof.games.pile import types
from dealproof.games.pile.columns import COLUMNS, HEIGHT, TURN
from dealproof.games.pile.family import Finding
from dealproof.games.pile.golf import Golf, pack_solution, split_record
from dealproof.games.pile.rules import Position
from dealproof.numbering import CANDIDATES, Candidates

STEP = 10
MOST_FOR_A_CARD = 80
COLUMN_BONUS = 50
# What a whole run of n cards scores.
_WORTH = list(accumulate(min(STEP * n, MOST_FOR_A_CARD) for n in range(COLUMNS * HEIGHT + 1)))
# A record is big-endian: `par` in 2 bytes (0 for none), `ceiling` in 2, `chance` as a double, and the solution.
_FIGURES = struct.Struct(">HHd")


def _runs(position: Position) -> list[str]:
    return "".join(position.moves).split(TURN)


class NeighbourPile(Golf):
    stock_rules = ("when-stuck", "any-time")
    default_week = None
    candidate_count = CANDIDATES
    types = types_named(types, "NeighbourPile")

    def score(self, position: Position) -> int:
        return sum([_WORTH[len(run)] for run in _runs(position)]) + COLUMN_BONUS * (COLUMNS - len(position.free))

    def search(self, position: Position) -> Finding:
        board = self.board(position, len(_runs(position)[-1]))
        par, ceiling, chance, solution = solvers.golf.analyse(board, position.rule == "any-time")
        return Finding(solution, par, chance, {"ceiling": ceiling})

    def prove_for_row(self, layout: Any, rule: StockRule | None, seed: int | None, figures: bool = False) -> Proof:
        if figures or rule != "any-time":
            return self.prove_layout(layout, rule, seed)
        start = self.start(layout, rule)
        return self._proof(layout, seed, start, Finding(self.quick_search(start).solution, more={"ceiling": None}))

    def shortlist(self, candidates: Candidates, difficulty: str | None) -> Iterable[int]:
        """Four candidates in five can be cleared, so screening pays only for a band."""
        return super().shortlist(candidates, difficulty) if difficulty else range(self.candidate_count)

    def cost(self, difficulty: str | None = None, figures: bool = False) -> int:
        return 32 if figures else 5 if difficulty else 1

    def pack(self, proof: Any) -> bytes:
        return _FIGURES.pack(proof.par or 0, proof.ceiling, proof.chance) + pack_solution(proof.solution)

    def read_record(self, packed: bytes) -> Finding:
        solution, par, ceiling, chance = split_record(_FIGURES, packed)
        return Finding(solution, par if par or solution else None, chance, {"ceiling": ceiling})
