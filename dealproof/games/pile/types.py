"""What the API says of the pile games. These docstrings and descriptions are public, in openapi.json.

The order of the fields is that of the JSON and of the CSV columns, so each game lists its own figures after `par`.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, Literal, TypeAlias, TypeVar

from msgspec import Meta, field

from dealproof.games.answers import Advice, Deal, Outcome, Proof, Question, row_of
from dealproof.games.fields import Difficulty, Layout, Seed, StockRule, Verdict, figure
from dealproof.games.pile.columns import GivenGolfLayout, GolfLayout
from dealproof.games.pile.layouts import GivenTriPeaksLayout, TriPeaksLayout

ExactVerdict: TypeAlias = Literal["clearable", "unclearable"]
ColumnMoves: TypeAlias = Annotated[
    str, Meta(max_length=256, description="`1` to `7` plays that column's foot; `S` turns the stock.")
]
PlaceMoves: TypeAlias = Annotated[
    list[int], Meta(max_length=256, description="A place's number plays its card; −1 turns the stock.")
]
Par: TypeAlias = Annotated[int, figure("The lowest score of a game that clears the deal, so 0 or less.", "par")]
PointsPar: TypeAlias = Annotated[int, figure("The highest score of a game that clears the deal.", "par")]
Ceiling: TypeAlias = Annotated[int, Meta(description="The highest score of any game, cleared or not.")]
Chance: TypeAlias = Annotated[
    float, figure("The probability of clearing it by picking at random among the cards that fit.", "chance")
]
FewestLeft: TypeAlias = Annotated[
    int,
    figure(
        "The fewest cards that any game leaves on the table, so 0 if it can be cleared.",
        "Those that cannot be cleared leave, at the fewest, these many cards:",
        chart="left",
    ),
]
Band: TypeAlias = Annotated[Difficulty, Meta(description="With `number` or `date`: the band that was asked for.")]

L = TypeVar("L", bound=Layout)
V = TypeVar("V", bound=Verdict)
M = TypeVar("M", bound=Sequence[Any])
P = TypeVar("P", bound=int | None)


class _Deal(Deal, Generic[L, P], kw_only=True):
    seed: Seed
    stock_rule: StockRule
    layout: L
    par: P

    def __str__(self) -> str:
        return str(self.layout)


class _Solved(Proof, Generic[L, V, M, P]):
    seed: Seed | None
    stock_rule: StockRule
    layout: L
    verdict: V
    solution: M | None
    par: P | None


class PileProof(_Solved[L, V, M, P], kw_only=True):
    """A game's own figures come before these, or after them if they are keyword-only. Its rows follow from them."""

    chance: Chance | None
    difficulty: Difficulty | None


class GolfDeal(_Deal[GolfLayout, Par], kw_only=True):
    """A deal proved clearable under both stock rules. It has a `number` or a `date`, and no solution."""

    chance: Chance
    difficulty: Difficulty


class GolfProof(PileProof[GolfLayout, ExactVerdict, ColumnMoves, Par], kw_only=True):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared.

    `difficulty` is null when `chance` is 0: clearing the layout, if that can be done, needs the stock turned early.
    """

    chance: Chance


class GolfQuestion(Question):
    """A position: a seed, a layout, a practice number or a daily's date (one of the four), and the moves so far."""

    layout: GivenGolfLayout | None = None
    moves: ColumnMoves = ""
    stock_rule: StockRule = "any-time"
    difficulty: Band | None = None


class GolfAdvice(Advice):
    """How to go on. The first move of `solution` is a hint that keeps the best score within reach.

    `undo` is the fewest moves to take back to a clearable position: 0 if this is one, null if there is none.
    """

    stock_rule: StockRule
    verdict: ExactVerdict
    solution: ColumnMoves | None
    undo: int | None
    safe: Annotated[
        str, Meta(description="Every legal move after which the deal can still be cleared, in the order `1234567S`.")
    ]


class GolfOutcome(Outcome):
    """`score` is the cards left on the table, and once there are none, minus those left in the stock.

    `finished` means cleared, or no move left.
    """

    stock_rule: StockRule


class NeighbourPileDeal(_Deal[GolfLayout, PointsPar], kw_only=True):
    __doc__ = GolfDeal.__doc__
    ceiling: Ceiling
    chance: Chance
    difficulty: Difficulty


class NeighbourPileProof(PileProof[GolfLayout, ExactVerdict, ColumnMoves, PointsPar]):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared."""

    ceiling: Ceiling | None


class NeighbourPileQuestion(GolfQuestion):
    __doc__ = GolfQuestion.__doc__
    stock_rule: StockRule = "when-stuck"


class NeighbourPileAdvice(GolfAdvice):
    __doc__ = GolfAdvice.__doc__


class NeighbourPileOutcome(GolfOutcome):
    """What the moves scored. `finished` means cleared, or no move left."""


class TriPeaksDeal(_Deal[TriPeaksLayout, Par], kw_only=True):
    __doc__ = GolfDeal.__doc__
    chance: Chance
    difficulty: Difficulty


class ShapeDeal(_Deal[TriPeaksLayout, Par | None], kw_only=True):
    """A deal of your own shape, proved clearable under both stock rules. A figure past the budget is None."""

    chance: Chance | None
    difficulty: Difficulty | None


class TriPeaksProof(PileProof[TriPeaksLayout, Verdict, PlaceMoves, Par], kw_only=True):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared.

    A figure is exact or null. On a large table of your own, those past the solver's budget are null, and the verdict
    is `unknown` unless it was proved. `difficulty` is also null when `chance` is 0.
    """

    fewest_left: FewestLeft | None


class TriPeaksQuestion(Question):
    __doc__ = GolfQuestion.__doc__
    layout: GivenTriPeaksLayout | None = None
    moves: PlaceMoves = field(default_factory=list)
    stock_rule: StockRule = "any-time"
    difficulty: Band | None = None


class TriPeaksAdvice(Advice):
    """How to go on. The first move of `solution` is a hint that keeps the best score found within reach.

    `undo` is the fewest moves to take back to a clearable position: 0 if this is one, null if there is none.
    On a large table of your own, `undo` and `safe` are also null when they are past the solver's budget.
    """

    stock_rule: StockRule
    verdict: Verdict
    solution: PlaceMoves | None
    undo: int | None
    safe: Annotated[
        list[int] | None,
        Meta(description="Every legal move after which the deal can still be cleared: places upwards, then −1."),
    ]


class TriPeaksOutcome(GolfOutcome):
    __doc__ = GolfOutcome.__doc__


GolfRow = row_of(GolfProof)
NeighbourPileRow = row_of(NeighbourPileProof)
TriPeaksRow = row_of(TriPeaksProof)
