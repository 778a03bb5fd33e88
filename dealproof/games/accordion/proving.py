"""Where the solver meets the rules: nothing that it finds leaves this module unreplayed."""

from collections.abc import Sequence
from itertools import starmap
from typing import TYPE_CHECKING

from dealproof.errors import FailedReplay, IllegalMove
from dealproof.games.accordion.rules import AccordionLayout, AccordionMove, Line, replay
from dealproof.games.accordion.types import AccordionAdvice, AccordionProof
from dealproof.games.fields import Verdict

if TYPE_CHECKING:
    from dealproof.games.accordion.solver import Finding


def confirm(line: Line, solution: Sequence[AccordionMove]) -> int:
    """The piles that a solution leaves, once the rules have played it."""
    try:
        return len(replay(line, solution))
    except IllegalMove as error:
        raise FailedReplay(f"the solution fails: {error}") from error


def _confirmed(line: Line, finding: "Finding") -> tuple[Verdict, list[AccordionMove], int]:
    solution = list(starmap(AccordionMove, finding.play))
    best = confirm(line, solution)
    return "clearable" if best == 1 else "unclearable" if finding.exact else "unknown", solution, best


def prove(layout: AccordionLayout, seed: int | None, effort: int = 1) -> AccordionProof:
    from dealproof.games.accordion import solver

    finding = solver.examine(layout.line, (), solver.budget_for(effort))
    verdict, solution, best = _confirmed(layout.line, finding)
    return AccordionProof("accordion", seed, layout, verdict, solution, best, solver.par(layout.line))


def advise(line: Line, moves: Sequence[AccordionMove], effort: int = 1) -> AccordionAdvice:
    from dealproof.games.accordion import solver

    position = replay(line, moves)
    finding = solver.examine(line, [(move.card, move.onto) for move in moves], solver.budget_for(effort))
    verdict, solution, best = _confirmed(position, finding)
    if finding.undo is not None:
        way_out = [*moves[: len(moves) - finding.undo], *starmap(AccordionMove, finding.way_out)]
        if confirm(line, way_out) != 1:
            raise FailedReplay(f"the solution {finding.undo} moves back does not clear the line")
    return AccordionAdvice("accordion", verdict, solution, best, verdict != "unknown", finding.undo, finding.undo_exact)
