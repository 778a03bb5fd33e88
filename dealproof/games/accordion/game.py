"""Accordion. This is where its solver meets the rules: nothing that it finds leaves unreplayed."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import starmap
from operator import attrgetter
from typing import Literal

from dealproof.errors import FailedReplay, IllegalMove
from dealproof.games import solvers
from dealproof.games.accordion import rules
from dealproof.games.accordion.rules import AccordionLayout, AccordionMove, Line
from dealproof.games.accordion.types import (
    AccordionAdvice,
    AccordionDeal,
    AccordionOutcome,
    AccordionProof,
    AccordionQuestion,
    AccordionRound,
    AccordionRow,
)
from dealproof.games.answers import Step, Types, number_or_date
from dealproof.games.fields import StockRule, Verdict
from dealproof.games.patience import Patience
from dealproof.numbering import Candidates, shuffle

_DEAL = attrgetter(*AccordionDeal.__struct_fields__)


def confirm(line: Line, solution: Sequence[AccordionMove]) -> int:
    """The piles that a solution leaves, once the rules have played it."""
    try:
        return len(rules.replay(line, solution))
    except IllegalMove as error:
        raise FailedReplay(f"the solution fails: {error}") from error


def _confirmed(line: Line, play: Sequence[tuple[str, str]], is_exact: bool) -> tuple[Verdict, list[AccordionMove], int]:
    solution = list(starmap(AccordionMove, play))
    best = confirm(line, solution)
    return "clearable" if best == 1 else "unclearable" if is_exact else "unknown", solution, best


class Accordion(Patience[AccordionLayout, AccordionProof, AccordionQuestion]):
    name = "accordion"
    title = "Accordion"
    types = Types(AccordionRound, AccordionProof, AccordionRow, AccordionQuestion, AccordionAdvice, AccordionOutcome)
    parse_layout = staticmethod(rules.parse_layout)
    round_size = 3
    score_name = "piles"
    effort: int = 1

    def rule_in_words(self, layout: object = None) -> str:
        return "A pile goes onto the one that is one or three places to its left, if they match in suit or rank."

    def prove_layout(self, layout: AccordionLayout, rule: StockRule | None, seed: int | None = None) -> AccordionProof:
        found = solvers.accordion.examine(layout.line, effort=self.effort)
        verdict, solution, best = _confirmed(layout.line, found.play, found.exact)
        return AccordionProof("accordion", seed, layout, verdict, solution, best, solvers.accordion.par(layout.line))

    def choose(
        self, candidates: Candidates, rule: StockRule | None, difficulty: str | None = None, redeals: int = 0
    ) -> dict[int, AccordionProof]:
        first = redeals * self.round_size
        return {index: self.prove(candidates(index), rule) for index in range(first, first + self.round_size)}

    def advise(self, question: AccordionQuestion) -> AccordionAdvice:
        line, moves = self.layout_of(question).line, rules.parse_moves(question.moves)
        here = rules.replay(line, moves)
        found = solvers.accordion.examine(line, [(move.card, move.onto) for move in moves], effort=self.effort)
        verdict, solution, best = _confirmed(here, found.play, found.exact)
        if found.undo is not None:
            way_out = [*moves[: len(moves) - found.undo], *starmap(AccordionMove, found.way_out)]
            if confirm(line, way_out) != 1:
                raise FailedReplay(f"the solution {found.undo} moves back does not clear the line")
        return AccordionAdvice("accordion", verdict, solution, best, verdict != "unknown", found.undo, found.undo_exact)

    def lay_out(self, kind: Literal["seeds", "pysol"], item: int) -> AccordionLayout:
        return AccordionLayout(shuffle(item))

    def replay(self, question: AccordionQuestion) -> AccordionOutcome:
        end = rules.replay(self.layout_of(question).line, rules.parse_moves(question.moves))
        return AccordionOutcome("accordion", score=len(end), cleared=len(end) == 1, finished=not rules.legal_moves(end))

    def steps(self, proof: AccordionProof) -> Iterator[Step]:
        for made, move in enumerate(proof.solution, 1):
            yield Step(f"{move.card} onto {move.onto}", len(proof.layout.line) - made)

    def deal(self, proofs: Sequence[AccordionProof], which: int | date) -> AccordionRound:
        deals = [AccordionDeal(*_DEAL(proof)) for proof in proofs]
        par = sum(deal.par for deal in deals)
        return AccordionRound(game="accordion", par=par, deals=deals, **number_or_date(which))
