"""What the API says of Accordion. These docstrings and descriptions are public, in openapi.json."""

import datetime as dt
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from dealproof.games.accordion.rules import AccordionLayout, AccordionMove
from dealproof.games.fields import Day, Instant, Number, Printable, Seed, Verdict

Name: TypeAlias = Literal["accordion"]
Moves: TypeAlias = Annotated[list[AccordionMove], Meta(max_length=256, description="The moves made so far.")]
Solution: TypeAlias = Annotated[
    list[AccordionMove], Meta(description="The moves that reach `best`; empty when no move exists.")
]
Best: TypeAlias = Annotated[int, Meta(description="The fewest piles that the solver reached.")]
Par: TypeAlias = Annotated[
    int, Meta(description="The piles left by always taking the move that leaves the most legal moves.")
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


class AccordionRound(Printable, kw_only=True):
    """Three deals, scored by the total of piles left; lower is better. It has a `number` or a `date`."""

    game: Name
    number: int | UnsetType = UNSET
    date: dt.date | UnsetType = UNSET
    expires_at: Instant | UnsetType = UNSET
    par: Annotated[int, Meta(description="The sum of the three deals' `par`.")]
    deals: list[AccordionDeal]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.deals))


class AccordionProof(Struct):
    """The verdict on a layout. Unless that is `unknown`, no play leaves fewer piles than `best`."""

    game: Name
    seed: Seed | None
    layout: AccordionLayout
    verdict: Verdict
    solution: Solution
    best: Best
    par: Par


class AccordionQuestion(Struct, forbid_unknown_fields=True):
    """A position: a seed, a layout, a practice number or a daily's date (one of the four), and the moves so far."""

    seed: Seed | None = None
    layout: AccordionLayout | None = None
    moves: Moves = []
    date: Day | None = None
    deal: Annotated[int, Meta(ge=1, le=3, description="With `number` or `date`: which of the three.")] | None = None
    number: Number | None = None


class AccordionAdvice(Struct):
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


class AccordionOutcome(Struct):
    """`score` is the piles left. `cleared` means one pile, and `finished` that no move is left."""

    game: Name
    score: int
    cleared: bool
    finished: bool
