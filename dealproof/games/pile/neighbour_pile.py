"""Neighbour Pile: Golf where ace and king are neighbours, and long runs score points."""

from collections.abc import Iterable
from itertools import accumulate

from dealproof.games import solvers
from dealproof.games.answers import Types
from dealproof.games.fields import StockRule
from dealproof.games.pile import types
from dealproof.games.pile.columns import COLUMNS, HEIGHT, TURN, GolfLayout
from dealproof.games.pile.family import AnyProof
from dealproof.games.pile.finding import Finding
from dealproof.games.pile.golf import Golf
from dealproof.games.pile.rules import Position
from dealproof.numbering import CANDIDATES, Candidates

STEP = 10
MOST_FOR_A_CARD = 80
COLUMN_BONUS = 50
# What a whole run of n cards scores.
_WORTH = list(accumulate(min(STEP * n, MOST_FOR_A_CARD) for n in range(COLUMNS * HEIGHT + 1)))


def _runs(position: Position) -> list[str]:
    return "".join(position.moves).split(TURN)


class NeighbourPile(Golf):
    stock_rules = ("when-stuck", "any-time")
    default_week = None
    candidate_count = CANDIDATES
    types = Types(
        types.NeighbourPileDeal,
        types.NeighbourPileProof,
        types.NeighbourPileRow,
        types.NeighbourPileQuestion,
        types.NeighbourPileAdvice,
        types.NeighbourPileOutcome,
    )

    def score(self, position: Position) -> int:
        return sum([_WORTH[len(run)] for run in _runs(position)]) + COLUMN_BONUS * (COLUMNS - len(position.free))

    def search(self, position: Position) -> Finding:
        board = self.board(position, len(_runs(position)[-1]))
        par, ceiling, chance, solution = solvers.golf.analyse(board, position.rule == "any-time")
        return Finding(solution, {"par": par, "ceiling": ceiling, "chance": chance})

    def prove_for_row(
        self, layout: GolfLayout, rule: StockRule | None, seed: int | None, figures: bool = False
    ) -> AnyProof[GolfLayout]:
        if figures or rule != "any-time":
            return self.prove_layout(layout, rule, seed)
        start = self.start(layout, rule)
        found = Finding(self.quick_search(start).solution, {"ceiling": None, "chance": None}, is_best=False)
        return self.confirmed(layout, seed, start, found)

    def shortlist(self, candidates: Candidates, difficulty: str | None) -> Iterable[int]:
        """Four candidates in five can be cleared, so screening pays only for a band."""
        return super().shortlist(candidates, difficulty) if difficulty else range(self.candidate_count)
