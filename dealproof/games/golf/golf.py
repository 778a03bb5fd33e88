"""The Golf games: any table of what fits, with Golf's traditional score."""

import struct
from functools import partial
from typing import cast

from dealproof.errors import FailedReplay
from dealproof.games.engine import Kind, Rule, Shapes
from dealproof.games.golf import proving, shapes
from dealproof.games.golf.family import GolfFamily, pack_solution, unpack_solution
from dealproof.games.golf.rules import STOCK, TURN, Fits, GolfLayout, Position, StockRule
from dealproof.games.golf.shapes import GolfProof, GolfRow, GolfSummary
from dealproof.numbering import GOLF_CANDIDATES, Candidates, golf_practice_seed
from dealproof.numbers import pysol_json

# A record is `chance` as a big-endian double, and then the solution, whose turns give par.
_CHANCE = struct.Struct(">d")


def _unpack_record(packed: bytes) -> tuple[str | None, float]:
    if len(packed) < _CHANCE.size:
        raise FailedReplay("the record is cut short")
    return unpack_solution(packed[_CHANCE.size :]), _CHANCE.unpack_from(packed)[0]


class Golf(GolfFamily[GolfProof]):
    rules = ("any-time", "when-stuck")
    # Left to chance, two thirds or more of the deals of a game without the wrap are hard or expert.
    default_week = proving.GENTLE_WEEK
    candidate_count = GOLF_CANDIDATES
    shapes = Shapes(
        shapes.GolfDeal,
        GolfProof,
        GolfSummary,
        GolfRow,
        shapes.GolfStart,
        shapes.GolfPosition,
        shapes.GolfAdvice,
        shapes.GolfOutcome,
    )

    def __init__(self, name: str, title: str, fits: Fits) -> None:
        self.name, self.title, self.fits = name, title, fits

    def score(self, position: Position) -> int:
        return position.golf_score()

    def _search(self, cards: GolfLayout | Position, rule: Rule) -> tuple[str | None, float]:
        import dealproof.games.golf.solver as solver

        return solver.fewest_turns(proving.board(cards, self.fits), rule == "any-time")

    def _confirmed(
        self, layout: GolfLayout, rule: Rule, seed: int | None, solution: str | None, chance: float
    ) -> GolfProof:
        rule = cast(StockRule, rule)
        par = None if solution is None else proving.confirm(layout, solution, rule, self.fits).golf_score()
        verdict, band = proving.verdict(solution), proving.difficulty(chance)
        return GolfProof(self.name, seed, rule, layout, verdict, solution, par, chance, band)

    def best_solution(self, position: Position) -> str | None:
        return self._search(position, position.rule)[0]

    def prove_layout(self, layout: GolfLayout, rule: Rule, seed: int | None = None) -> GolfProof:
        solution, chance = self._search(layout, rule)
        return self._confirmed(layout, rule, seed, solution, proving.rounded(chance))

    def practice_candidates(self, number: int) -> Candidates:
        return partial(golf_practice_seed, number)

    def cost(self, difficulty: str | None = None, figures: bool = False) -> int:
        return 32 if difficulty else 4

    def pack(self, proof: GolfProof) -> bytes:
        return _CHANCE.pack(proof.chance) + pack_solution(proof.solution)

    def unpack(self, seed: int, rule: Rule, packed: bytes) -> GolfProof:
        return self._confirmed(self.lay_out("seeds", seed), rule, seed, *_unpack_record(packed))

    def summarise(self, seed: int, packed: bytes) -> GolfSummary:
        solution, chance = _unpack_record(packed)
        par = None if solution is None else solution.count(TURN) - STOCK
        return GolfSummary(seed, "any-time", proving.verdict(solution), par, chance, proving.difficulty(chance))

    def row(self, proof: GolfProof, kind: Kind, item: int) -> GolfRow:
        figures = proof.par, proof.chance, proof.difficulty
        shown = pysol_json(item) if kind == "pysol" else item
        return GolfRow(proof.game, kind, shown, proof.seed, proof.stock_rule, proof.verdict, proof.solution, *figures)
