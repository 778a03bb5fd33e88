"""What the API says of the Golf family. These docstrings and descriptions are public, in openapi.json.

Neighbour Pile has types of its own, because its `ceiling` stands among the other figures, in JSON and in CSV.
"""

import datetime as dt
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from dealproof.games.engine import Instant, Kind, Label, Printable, Seed
from dealproof.games.golf.rules import GivenGolfLayout, GolfLayout, StockRule

Name: TypeAlias = Literal["neighbour-pile"]
GolfName: TypeAlias = Annotated[str, Meta(description="The name of the Golf game.")]
ExactVerdict: TypeAlias = Literal["clearable", "unclearable"]
Difficulty: TypeAlias = Literal["gentle", "easy", "medium", "hard", "expert"]
Moves: TypeAlias = Annotated[
    str, Meta(max_length=256, description="`1` to `7` plays that column's foot; `S` turns the stock.")
]
Par: TypeAlias = Annotated[int, Meta(description="The highest score of a game that clears the deal.")]
GolfPar: TypeAlias = Annotated[int, Meta(description="The lowest score of a game that clears the deal, so 0 or less.")]
Ceiling: TypeAlias = Annotated[int, Meta(description="The highest score of any game, cleared or not.")]
Chance: TypeAlias = Annotated[
    float, Meta(description="The probability of clearing it by picking at random among the cards that fit.")
]
Item: TypeAlias = Annotated[
    int | str, Meta(description="A string only for a PySolFC number above 2^53 − 1 or with `ms`.")
]


class _Deal(Printable, kw_only=True):
    """All of a deal but its figures."""

    game: GolfName
    number: int | UnsetType = UNSET
    date: dt.date | UnsetType = UNSET
    expires_at: Instant | UnsetType = UNSET
    seed: Seed
    stock_rule: StockRule
    layout: GolfLayout

    def __str__(self) -> str:
        return str(self.layout)


class GolfDeal(_Deal, kw_only=True):
    """A deal proved clearable under both stock rules. It has a `number` or a `date`, and no solution."""

    par: GolfPar
    chance: Chance
    difficulty: Difficulty


class GolfProof(Struct):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared.

    `difficulty` is null when `chance` is 0: clearing the layout, if that can be done, needs the stock turned early.
    """

    game: GolfName
    seed: Seed | None
    stock_rule: StockRule
    layout: GolfLayout
    verdict: ExactVerdict
    solution: Moves | None
    par: GolfPar | None
    chance: Chance
    difficulty: Difficulty | None


class GolfSummary(Struct):
    """A verified seed with its verdict and figures under `any-time`."""

    seed: Seed
    stock_rule: StockRule
    verdict: ExactVerdict
    par: GolfPar | None
    chance: Chance
    difficulty: Difficulty | None


class GolfRow(Struct):
    """A result of a batch. It has its figures under both stock rules."""

    game: GolfName
    kind: Kind
    item: Item
    seed: Seed | None
    stock_rule: StockRule
    verdict: ExactVerdict
    solution: Moves | None
    par: GolfPar | None
    chance: Chance
    difficulty: Difficulty | None
    label: Label | UnsetType = UNSET


class GolfStart(Struct, forbid_unknown_fields=True):
    """Your own cards, before any move."""

    layout: GivenGolfLayout
    stock_rule: StockRule = "any-time"


class GolfPosition(Struct, forbid_unknown_fields=True):
    """A position: a seed or a layout (one of the two), and the moves made so far."""

    seed: Seed | None = None
    layout: GivenGolfLayout | None = None
    moves: Moves = ""
    stock_rule: StockRule = "any-time"


class GolfAdvice(Struct):
    """How to go on. The first move of `solution` is a hint that keeps the best score within reach.

    `undo` is the fewest moves to take back to a clearable position: 0 if this is one, null if there is none.
    """

    game: GolfName
    stock_rule: StockRule
    verdict: ExactVerdict
    solution: Moves | None
    undo: int | None
    safe: Annotated[
        str, Meta(description="Every legal move after which the deal can still be cleared, in the order `1234567S`.")
    ]


class GolfOutcome(Struct):
    """`score` is the cards left in the columns, and once there are none, minus those left in the stock.

    `finished` means cleared, or no move left.
    """

    game: GolfName
    stock_rule: StockRule
    score: int
    cleared: bool
    finished: bool


class NeighbourPileDeal(_Deal, kw_only=True):
    """A deal proved clearable under both stock rules. It has a `number` or a `date`, and no solution."""

    game: Name
    par: Par
    ceiling: Ceiling
    chance: Chance
    difficulty: Difficulty


class NeighbourPileProof(Struct):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared."""

    game: Name
    seed: Seed | None
    stock_rule: StockRule
    layout: GolfLayout
    verdict: ExactVerdict
    solution: Moves | None
    par: Par | None
    ceiling: Ceiling | None
    chance: Chance | None
    difficulty: Difficulty | None


class NeighbourPileSummary(Struct):
    """A verified seed with its verdict and figures under `when-stuck`."""

    seed: Seed
    stock_rule: StockRule
    verdict: ExactVerdict
    par: Par | None
    ceiling: Ceiling
    chance: Chance
    difficulty: Difficulty | None


class NeighbourPileRow(Struct):
    """A result of a batch. Under `any-time` it has any solution and null figures, unless `figures` was asked for."""

    game: Name
    kind: Kind
    item: Item
    seed: Seed | None
    stock_rule: StockRule
    verdict: ExactVerdict
    solution: Moves | None
    par: Par | None
    ceiling: Ceiling | None
    chance: Chance | None
    difficulty: Difficulty | None
    label: Label | UnsetType = UNSET


class NeighbourPileStart(GolfStart):
    __doc__ = GolfStart.__doc__
    stock_rule: StockRule = "when-stuck"


class NeighbourPilePosition(GolfPosition):
    __doc__ = GolfPosition.__doc__
    stock_rule: StockRule = "when-stuck"


class NeighbourPileAdvice(GolfAdvice):
    __doc__ = GolfAdvice.__doc__
    game: Name


class NeighbourPileOutcome(GolfOutcome):
    """What the moves scored. `finished` means cleared, or no move left."""

    game: Name
