"""Accordion behind the engine interface."""

from collections.abc import Iterator, Sequence
from copy import copy
from datetime import date
from typing import Literal, Self

from msgspec.structs import asdict

from dealproof.cards import Card
from dealproof.games.accordion import proving, record, rules
from dealproof.games.accordion.rules import AccordionLayout, AccordionMove
from dealproof.games.accordion.shapes import (
    AccordionAdvice,
    AccordionDeal,
    AccordionOutcome,
    AccordionPosition,
    AccordionProof,
    AccordionRound,
    AccordionRow,
    AccordionStart,
    AccordionSummary,
)
from dealproof.games.engine import Engine, Kind, Rule, Shapes, Step, number_or_date
from dealproof.numbering import Candidates, shuffle


class Accordion(Engine[AccordionLayout, AccordionProof, AccordionPosition]):
    name = "accordion"
    title = "Accordion"
    shapes = Shapes(
        AccordionRound,
        AccordionProof,
        AccordionSummary,
        AccordionRow,
        AccordionStart,
        AccordionPosition,
        AccordionAdvice,
        AccordionOutcome,
    )
    round_size = 3
    score_name = "piles"
    row_bytes = 250
    effort = 1

    def with_effort(self, effort: int) -> Self:
        game = copy(self)
        game.effort = effort
        return game

    def rule_in_words(self) -> str:
        return "A pile goes onto the one that is one or three places to its left, if they match in suit or rank."

    def warm(self) -> None:
        from dealproof.games.accordion.solver import warm

        warm()

    def prove_layout(self, layout: AccordionLayout, rule: Rule, seed: int | None = None) -> AccordionProof:
        return proving.prove(layout, seed, self.effort)

    def choose(
        self, candidates: Candidates, rule: Rule, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, AccordionProof]:
        self.check_difficulty(difficulty)
        first = redeals * self.round_size
        return {index: self.prove(candidates(index), rule) for index in range(first, first + self.round_size)}

    def solve(self, position: AccordionPosition) -> AccordionAdvice:
        return proving.advise(self.layout_of(position).line, rules.parse_moves(position.moves), self.effort)

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> AccordionLayout:
        self.check_kind(kind)
        return AccordionLayout(shuffle(item))

    def parse_layout(self, given: AccordionLayout) -> AccordionLayout:
        return rules.parse_layout(given)

    def replay(self, position: AccordionPosition) -> AccordionOutcome:
        end = rules.replay(self.layout_of(position).line, rules.parse_moves(position.moves))
        return AccordionOutcome("accordion", len(end), len(end) == 1, not rules.legal_moves(end))

    def steps(self, proof: AccordionProof) -> Iterator[Step]:
        for made, move in enumerate(proof.solution, 1):
            yield Step(f"{move.card} onto {move.onto}", len(proof.layout.line) - made)

    def to_cards(self, layout: AccordionLayout) -> list[Card]:
        return layout.line

    def from_cards(self, cards: list[Card]) -> AccordionLayout:
        return AccordionLayout(cards)

    def pack(self, proof: AccordionProof) -> bytes:
        return record.pack(proof.layout.line, proof.verdict, proof.par, proof.solution)

    def unpack(self, seed: int, rule: Rule, packed: bytes) -> AccordionProof:
        verdict, _, par = record.unpack_figures(packed)
        layout = self.lay_out("seeds", seed)
        solution = record.unpack_solution(layout.line, packed)
        best = proving.confirm(layout.line, solution)
        return AccordionProof("accordion", seed, layout, verdict, solution, best, par)

    def summarise(self, seed: int, packed: bytes) -> AccordionSummary:
        return AccordionSummary(seed, *record.unpack_figures(packed))

    def deal(self, proofs: Sequence[AccordionProof], which: int | date) -> AccordionRound:
        deals = []
        for proof in proofs:
            assert proof.seed is not None
            deals.append(AccordionDeal(proof.seed, proof.layout, proof.verdict, proof.best, proof.par))
        par = sum(deal.par for deal in deals)
        return AccordionRound(game="accordion", par=par, deals=deals, **number_or_date(which))

    def row(self, proof: AccordionProof, kind: Kind, item: int) -> AccordionRow:
        fields = asdict(proof)
        del fields["layout"]
        return AccordionRow(**fields, kind=kind, item=item)

    def solution_text(self, solution: Sequence[AccordionMove]) -> str:
        return " ".join(f"{move.card}>{move.onto}" for move in solution)
