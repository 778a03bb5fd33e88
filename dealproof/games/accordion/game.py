"""Accordion, as the library and the service see it."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal

from dealproof.cards import pack_cards, unpack_cards
from dealproof.games.accordion import proving, record, rules
from dealproof.games.accordion.rules import AccordionLayout, AccordionMove
from dealproof.games.accordion.types import (
    AccordionAdvice,
    AccordionDeal,
    AccordionLayoutQuestion,
    AccordionOutcome,
    AccordionProof,
    AccordionQuestion,
    AccordionRound,
    AccordionRow,
    AccordionSummary,
)
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience, Step, number_or_date
from dealproof.games.types import Proof, Types
from dealproof.numbering import Candidates, shuffle


class Accordion(Patience):
    name = "accordion"
    title = "Accordion"
    types = Types(
        AccordionRound,
        AccordionProof,
        AccordionSummary,
        AccordionRow,
        AccordionLayoutQuestion,
        AccordionQuestion,
        AccordionAdvice,
        AccordionOutcome,
    )
    round_size = 3
    score_name = "piles"
    row_bytes = 250
    effort: int = 1

    def rule_in_words(self, layout: object = None) -> str:
        return "A pile goes onto the one that is one or three places to its left, if they match in suit or rank."

    def warm(self) -> None:
        from dealproof.games.accordion.solver import warm

        warm()

    def prove_layout(self, layout: AccordionLayout, rule: StockRule | None, seed: int | None = None) -> AccordionProof:
        return proving.prove(layout, seed, self.effort)

    def choose(
        self, candidates: Candidates, rule: StockRule | None, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, Proof]:
        self.check_difficulty(difficulty)
        first = redeals * self.round_size
        return {index: self.prove(candidates(index), rule) for index in range(first, first + self.round_size)}

    def advise(self, question: AccordionQuestion) -> AccordionAdvice:
        return proving.advise(self.layout_of(question).line, rules.parse_moves(question.moves), self.effort)

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> AccordionLayout:
        self.check_kind(kind)
        return AccordionLayout(shuffle(item))

    def parse_layout(self, given: AccordionLayout) -> AccordionLayout:
        return rules.parse_layout(given)

    def replay(self, question: AccordionQuestion) -> AccordionOutcome:
        end = rules.replay(self.layout_of(question).line, rules.parse_moves(question.moves))
        return AccordionOutcome("accordion", len(end), len(end) == 1, not rules.legal_moves(end))

    def steps(self, proof: AccordionProof) -> Iterator[Step]:
        for made, move in enumerate(proof.solution, 1):
            yield Step(f"{move.card} onto {move.onto}", len(proof.layout.line) - made)

    def pack_layout(self, layout: AccordionLayout) -> bytes:
        return pack_cards(layout.line)

    def unpack_layout(self, packed: bytes) -> AccordionLayout:
        return AccordionLayout(unpack_cards(packed))

    def pack(self, proof: AccordionProof) -> bytes:
        return record.pack(proof.layout.line, proof.verdict, proof.par, proof.solution)

    def unpack(self, seed: int, rule: StockRule | None, packed: bytes) -> AccordionProof:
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

    def solution_text(self, solution: Sequence[AccordionMove]) -> str:
        return " ".join(f"{move.card}>{move.onto}" for move in solution)
