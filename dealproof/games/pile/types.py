"""What the API says of the pile games. These docstrings and descriptions are public, in openapi.json.

The order of the fields is that of the JSON and of the CSV columns, so each game lists its own figures after `par`.
"""

import datetime as dt
from typing import Annotated, Generic, Literal, TypeAlias, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType

from dealproof.games.fields import Day, Difficulty, Instant, Number, Printable, Seed, StockRule, Verdict
from dealproof.games.pile.columns import GivenGolfLayout, GolfLayout
from dealproof.games.pile.shapes import GivenTriPeaksLayout, TriPeaksLayout

ExactVerdict: TypeAlias = Literal["clearable", "unclearable"]
ColumnMoves: TypeAlias = Annotated[
    str, Meta(max_length=256, description="`1` to `7` plays that column's foot; `S` turns the stock.")
]
PlaceMoves: TypeAlias = Annotated[
    list[int], Meta(max_length=256, description="A place's number plays its card; −1 turns the stock.")
]
Par: TypeAlias = Annotated[int, Meta(description="The lowest score of a game that clears the deal, so 0 or less.")]
PointsPar: TypeAlias = Annotated[int, Meta(description="The highest score of a game that clears the deal.")]
Ceiling: TypeAlias = Annotated[int, Meta(description="The highest score of any game, cleared or not.")]
Chance: TypeAlias = Annotated[
    float, Meta(description="The probability of clearing it by picking at random among the cards that fit.")
]
FewestLeft: TypeAlias = Annotated[
    int, Meta(description="The fewest cards that any game leaves on the table, so 0 if it can be cleared.")
]
Band: TypeAlias = Annotated[Difficulty, Meta(description="With `number` or `date`: the band that was asked for.")]

L = TypeVar("L")
V = TypeVar("V")
M = TypeVar("M")
P = TypeVar("P")


class _Deal(Printable, Generic[L, P], kw_only=True):
    game: str
    number: int | UnsetType = UNSET
    date: dt.date | UnsetType = UNSET
    expires_at: Instant | UnsetType = UNSET
    seed: Seed
    stock_rule: StockRule
    layout: L
    par: P

    def __str__(self) -> str:
        return str(self.layout)


class _Proof(Struct, Generic[L, V, M, P]):
    game: str
    seed: Seed | None
    stock_rule: StockRule
    layout: L
    verdict: V
    solution: M | None
    par: P | None


class GolfDeal(_Deal[GolfLayout, Par], kw_only=True):
    """A deal proved clearable under both stock rules. It has a `number` or a `date`, and no solution."""

    chance: Chance
    difficulty: Difficulty


class GolfProof(_Proof[GolfLayout, ExactVerdict, ColumnMoves, Par]):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared.

    `difficulty` is null when `chance` is 0: clearing the layout, if that can be done, needs the stock turned early.
    """

    chance: Chance
    difficulty: Difficulty | None


class GolfQuestion(Struct, forbid_unknown_fields=True):
    """A position: a seed, a layout, a practice number or a daily's date (one of the four), and the moves so far."""

    seed: Seed | None = None
    layout: GivenGolfLayout | None = None
    moves: ColumnMoves = ""
    stock_rule: StockRule = "any-time"
    date: Day | None = None
    difficulty: Band | None = None
    number: Number | None = None


class GolfAdvice(Struct):
    """How to go on. The first move of `solution` is a hint that keeps the best score within reach.

    `undo` is the fewest moves to take back to a clearable position: 0 if this is one, null if there is none.
    """

    game: str
    stock_rule: StockRule
    verdict: ExactVerdict
    solution: ColumnMoves | None
    undo: int | None
    safe: Annotated[
        str, Meta(description="Every legal move after which the deal can still be cleared, in the order `1234567S`.")
    ]


class GolfOutcome(Struct):
    """`score` is the cards left on the table, and once there are none, minus those left in the stock.

    `finished` means cleared, or no move left.
    """

    game: str
    stock_rule: StockRule
    score: int
    cleared: bool
    finished: bool


class NeighbourPileDeal(_Deal[GolfLayout, PointsPar], kw_only=True):
    __doc__ = GolfDeal.__doc__
    ceiling: Ceiling
    chance: Chance
    difficulty: Difficulty


class NeighbourPileProof(_Proof[GolfLayout, ExactVerdict, ColumnMoves, PointsPar]):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared."""

    ceiling: Ceiling | None
    chance: Chance | None
    difficulty: Difficulty | None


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


class TriPeaksProof(_Proof[TriPeaksLayout, Verdict, PlaceMoves, Par]):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared.

    A figure is exact or null. On a large table of your own, those past the solver's budget are null, and the verdict
    is `unknown` unless it was proved. `difficulty` is also null when `chance` is 0.
    """

    chance: Chance | None
    difficulty: Difficulty | None
    fewest_left: FewestLeft | None


class TriPeaksQuestion(Struct, forbid_unknown_fields=True):
    __doc__ = GolfQuestion.__doc__
    seed: Seed | None = None
    layout: GivenTriPeaksLayout | None = None
    moves: PlaceMoves = []
    stock_rule: StockRule = "any-time"
    date: Day | None = None
    difficulty: Band | None = None
    number: Number | None = None


class TriPeaksAdvice(Struct):
    """How to go on. The first move of `solution` is a hint that keeps the best score found within reach.

    `undo` is the fewest moves to take back to a clearable position: 0 if this is one, null if there is none.
    On a large table of your own, `undo` and `safe` are also null when they are past the solver's budget.
    """

    game: str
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


class GolfLevel(GolfProof):
    """A proof with its place in a pack, from 1."""

    level: int


class NeighbourPileLevel(NeighbourPileProof):
    __doc__ = GolfLevel.__doc__
    level: int


class TriPeaksLevel(TriPeaksProof):
    __doc__ = GolfLevel.__doc__
    level: int
