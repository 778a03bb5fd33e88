"""Neighbour Pile: ace and king are neighbours, and long runs score points."""

import struct
from collections.abc import Iterable
from typing import NamedTuple, cast

from dealproof.errors import FailedReplay
from dealproof.games.engine import Kind, Rule, Shapes
from dealproof.games.golf import proving, shapes
from dealproof.games.golf.family import GolfFamily, pack_solution, unpack_solution
from dealproof.games.golf.rules import WRAP, GolfLayout, Position, StockRule
from dealproof.games.golf.shapes import NeighbourPileProof, NeighbourPileRow, NeighbourPileSummary
from dealproof.numbering import Candidates
from dealproof.numbers import pysol_json

_FIGURES = struct.Struct(">HHd")


class Record(NamedTuple):
    """Stored big-endian: `par` in 2 bytes (0 for none), `ceiling` in 2, `chance` as a double, and the solution."""

    par: int | None
    ceiling: int
    chance: float
    solution: str | None


def pack_record(record: Record) -> bytes:
    return _FIGURES.pack(record.par or 0, record.ceiling, record.chance) + pack_solution(record.solution)


def unpack_record(packed: bytes) -> Record:
    if len(packed) < _FIGURES.size:
        raise FailedReplay("the record is cut short")
    par, ceiling, chance = _FIGURES.unpack_from(packed)
    return Record(par or None, ceiling, chance, unpack_solution(packed[_FIGURES.size :]))


def _analyse(cards: GolfLayout | Position, rule: Rule, run: int = 0) -> Record:
    import dealproof.games.golf.solver as solver

    par, ceiling, chance, solution = solver.analyse(proving.board(cards, WRAP, run), rule == "any-time")
    return Record(par, ceiling, proving.rounded(chance), solution)


def confirmed_proof(layout: GolfLayout, rule: StockRule, seed: int | None, record: Record) -> NeighbourPileProof:
    par, ceiling, chance, solution = record
    score = None if solution is None else proving.confirm(layout, solution, rule, WRAP).points
    if score != par:
        raise FailedReplay(f"solution {solution} scores {score}, not par {par}")
    verdict, band = proving.verdict(solution), proving.difficulty(chance)
    return NeighbourPileProof("neighbour-pile", seed, rule, layout, verdict, solution, par, ceiling, chance, band)


def prove_verdict(layout: GolfLayout, rule: StockRule, seed: int | None) -> NeighbourPileProof:
    """A verdict and any solution, without the figures."""
    solution = proving.any_solution(layout, "", rule, WRAP)
    verdict = proving.verdict(solution)
    return NeighbourPileProof("neighbour-pile", seed, rule, layout, verdict, solution, None, None, None, None)


class NeighbourPile(GolfFamily[NeighbourPileProof]):
    name = "neighbour-pile"
    title = "Neighbour Pile"
    fits = WRAP
    rules = ("when-stuck", "any-time")
    shapes = Shapes(
        shapes.NeighbourPileDeal,
        NeighbourPileProof,
        NeighbourPileSummary,
        NeighbourPileRow,
        shapes.NeighbourPileStart,
        shapes.NeighbourPilePosition,
        shapes.NeighbourPileAdvice,
        shapes.NeighbourPileOutcome,
    )

    def score(self, position: Position) -> int:
        return position.points

    def best_solution(self, position: Position) -> str | None:
        return _analyse(position, position.rule, position.run).solution

    def prove_layout(self, layout: GolfLayout, rule: Rule, seed: int | None = None) -> NeighbourPileProof:
        return confirmed_proof(layout, cast(StockRule, rule), seed, _analyse(layout, rule))

    def prove_for_row(
        self, layout: GolfLayout, rule: Rule, seed: int | None, figures: bool = False
    ) -> NeighbourPileProof:
        if rule == "any-time" and not figures:
            return prove_verdict(layout, "any-time", seed)
        return self.prove_layout(layout, rule, seed)

    def shortlist(self, candidates: Candidates, difficulty: str | None) -> Iterable[int]:
        """Four candidates in five can be cleared, so screening pays only for a band."""
        return super().shortlist(candidates, difficulty) if difficulty else range(self.candidate_count)

    def cost(self, difficulty: str | None = None, figures: bool = False) -> int:
        return 32 if figures else super().cost(difficulty)

    def pack(self, proof: NeighbourPileProof) -> bytes:
        assert proof.ceiling is not None and proof.chance is not None
        return pack_record(Record(proof.par, proof.ceiling, proof.chance, proof.solution))

    def unpack(self, seed: int, rule: Rule, packed: bytes) -> NeighbourPileProof:
        return confirmed_proof(self.lay_out("seeds", seed), cast(StockRule, rule), seed, unpack_record(packed))

    def summarise(self, seed: int, packed: bytes) -> NeighbourPileSummary:
        par, ceiling, chance, solution = unpack_record(packed)
        verdict, band = proving.verdict(solution), proving.difficulty(chance)
        return NeighbourPileSummary(seed, "when-stuck", verdict, par, ceiling, chance, band)

    def row(self, proof: NeighbourPileProof, kind: Kind, item: int) -> NeighbourPileRow:
        figures = proof.par, proof.ceiling, proof.chance, proof.difficulty
        shown = pysol_json(item) if kind == "pysol" else item
        return NeighbourPileRow(
            proof.game, kind, shown, proof.seed, proof.stock_rule, proof.verdict, proof.solution, *figures
        )
