"""What the API says of Accordion. These docstrings and descriptions are public, in openapi.json."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, field

from dealproof.games.accordion.rules import AccordionLayout, AccordionMove
from dealproof.games.answers import Advice, Deal, Outcome, Proof, Question, row_of
from dealproof.games.fields import Printable, Seed, Verdict, figure

Name: TypeAlias = Literal["accordion"]
Moves: TypeAlias = Annotated[list[AccordionMove], Meta(max_length=256, description="The moves made so far.")]
Solution: TypeAlias = Annotated[
    list[AccordionMove], Meta(description="The moves that reach `best`; empty when no move exists.")
]
Best: TypeAlias = Annotated[int, Meta(description="The fewest piles that the solver reached.")]
Par: TypeAlias = Annotated[
    int, figure("The piles left by always taking the move that leaves the most legal moves.", "par")
]


class AccordionDeal(Printable):
    """One of the three deals of a round. It has no solution."""

    seed: Seed
    layout: AccordionLayout
    verdict: Verdict
    best: Best
    par: Par

    def __str__(self) -> str:
        return str(self.layout)


class AccordionRound(Deal, kw_only=True):
    """Three deals, scored by the total of piles left; lower is better. It has a `number` or a `date`."""

    game: Name
    par: Annotated[int, Meta(description="The sum of the three deals' `par`.")]
    deals: list[AccordionDeal]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.deals))


class AccordionProof(Proof):
    """The verdict on a layout. Unless that is `unknown`, no play leaves fewer piles than `best`."""

    game: Name
    seed: Seed | None
    layout: AccordionLayout
    verdict: Verdict
    solution: Solution
    best: Best
    par: Par


AccordionRow = row_of(AccordionProof)


class AccordionQuestion(Question):
    """A position: a seed, a layout, a practice number or a daily's date (one of the four), and the moves so far."""

    layout: AccordionLayout | None = None
    moves: Moves = field(default_factory=list)
    deal: Annotated[int, Meta(ge=1, le=3, description="With `number` or `date`: which of the three.")] | None = None


class AccordionAdvice(Advice):
    """How to go on. The first move of `solution` is the hint.

    `undo` is how many moves to take back to a position proved clearable: 0 if this is one, null if none is.
    `exact` and `undo_exact` are true where `best` and `undo` are proved the fewest.
    """

    game: Name
    verdict: Verdict
    solution: Solution
    best: Best
    exact: bool
    undo: int | None
    undo_exact: bool


class AccordionOutcome(Outcome):
    """`score` is the piles left. `cleared` means one pile, and `finished` that no move is left."""

    game: Name
