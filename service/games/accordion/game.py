"""Accordion behind the game interface."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import asdict

from service.games.accordion import board, proving, record, rules
from service.games.accordion.rules import AccordionLayout, AccordionMove, Line
from service.games.accordion.shapes import (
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
from service.games.accordion.text_forms import AccordionTextForms
from service.games.cards import Card
from service.games.game import Game, Kind, Occasion, Rule, Shapes, either
from service.games.numbering import Candidates
from service.games.shuffle import shuffle


class Accordion(Game[AccordionLayout, AccordionProof, AccordionQuestion], AccordionTextForms):
    name = "accordion"
    title = "Accordion"
    shapes = Shapes(
        AccordionRound,
        AccordionProof,
        AccordionSummary,
        AccordionRow,
        AccordionQuestion,
        AccordionAdvice,
        AccordionOutcome,
    )
    round_size = 3
    layout_question = AccordionLayoutQuestion
    row_bytes = 250

    def warm(self) -> None:
        from service.games.accordion.solver import warm

        warm()

    def prove_layout(self, layout: AccordionLayout, rule: Rule, seed: int | None = None) -> AccordionProof:
        return proving.prove(layout, seed)

    def choose(
        self, candidates: Candidates, rule: Rule, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, AccordionProof]:
        self.check_difficulty(difficulty)
        first = redeals * self.round_size
        return {index: self.prove(candidates(index), rule) for index in range(first, first + self.round_size)}

    def prove_question(self, question: AccordionLayoutQuestion) -> AccordionProof:
        return self.prove_layout(rules.parse_layout(question.layout), None)

    def solve(self, question: AccordionQuestion) -> AccordionAdvice:
        return proving.advise(self._line(question), rules.parse_moves(question.moves))

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> AccordionLayout:
        self.check_kind(kind)
        return AccordionLayout(shuffle(item))

    def _line(self, question: AccordionQuestion) -> Line:
        cards = either(question.seed, question.layout)
        return shuffle(cards) if isinstance(cards, int) else rules.parse_layout(cards).line

    def replay(self, question: AccordionQuestion) -> AccordionOutcome:
        end = rules.replay(self._line(question), rules.parse_moves(question.moves))
        return AccordionOutcome("accordion", len(end), len(end) == 1, not rules.legal_moves(end))

    def read_layout(self, document: object) -> AccordionLayout:
        return board.read_json(document)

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

    def deal(self, proofs: Sequence[AccordionProof], occasion: Occasion) -> AccordionRound:
        deals = []
        for proof in proofs:
            assert proof.seed is not None
            deals.append(AccordionDeal(proof.seed, proof.layout, proof.verdict, proof.best, proof.par))
        par = sum(deal.par for deal in deals)
        return AccordionRound(game="accordion", par=par, deals=deals, **occasion._asdict())

    def row(self, proof: AccordionProof, kind: Kind, item: int) -> AccordionRow:
        fields = asdict(proof)
        del fields["layout"]
        return AccordionRow(**fields, kind=kind, item=item)

    def solution_text(self, solution: Sequence[AccordionMove]) -> str:
        return " ".join(f"{move.card}>{move.onto}" for move in solution)

    def examples(self) -> dict[str, object]:
        return msgspec.json.decode(Path(__file__).with_name("examples.json").read_bytes(), type=dict[str, object])


GAME = Accordion()
