"""Accordion behind the game interface."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import asdict

from service.games.accordion import board, proving, record, rules
from service.games.accordion.rules import AccordionLayout, AccordionMove, Line
from service.games.accordion.shapes import (
    AccordionAdvice,
    AccordionDeal,
    AccordionOutcome,
    AccordionProof,
    AccordionQuestion,
    AccordionRound,
    AccordionRow,
    AccordionSummary,
)
from service.games.cards import Card
from service.games.game import Game, Kind, Occasion, Rule, Shapes, Step, either
from service.games.numbering import Candidates
from service.games.shuffle import shuffle

_ROW = 13
"""Cards in a row of the picture, so that it fits a terminal."""


class Accordion(Game[AccordionLayout, AccordionProof, AccordionQuestion]):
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
    score_name = "piles"
    row_bytes = 250

    def warm(self) -> None:
        from service.games.accordion.solver import warm

        warm()

    def prove_layout(self, layout: AccordionLayout, rule: Rule, seed: int | None = None) -> AccordionProof:
        return proving.prove(layout, seed)

    def choose(self, candidates: Candidates, rule: Rule) -> dict[int, AccordionProof]:
        return {index: self.prove(candidates(index), rule) for index in range(self.round_size)}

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

    def steps(self, proof: AccordionProof) -> Iterator[Step]:
        for made, move in enumerate(proof.solution, 1):
            yield Step(f"{move.card} onto {move.onto}", len(proof.layout.line) - made)

    def picture(self, layout: AccordionLayout) -> list[tuple[str, Sequence[Card]]]:
        starts = range(0, len(layout.line), _ROW)
        return [(f"piles {start + 1}-{start + _ROW}", layout.line[start : start + _ROW]) for start in starts]

    def parts(self, deal: AccordionRound) -> list[AccordionDeal]:
        return deal.deals

    def read_board(self, text: str) -> AccordionLayout:
        return board.read_board(text)

    def write_board(self, layout: AccordionLayout) -> str:
        return board.write_board(layout)


GAME = Accordion()
