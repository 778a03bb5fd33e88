"""What the API says of Neighbour Pile. These docstrings and descriptions are public, in openapi.json."""

import datetime as dt
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from service.games.game import Kind, Label, Seed
from service.games.neighbour_pile.rules import NeighbourPileLayout, StockRule

Name: TypeAlias = Literal["neighbour-pile"]
ExactVerdict: TypeAlias = Literal["clearable", "unclearable"]
Difficulty: TypeAlias = Literal["gentle", "easy", "medium", "hard", "expert"]
Moves: TypeAlias = Annotated[
    str, Meta(max_length=256, description="`1` to `7` plays that column's foot; `S` turns the stock.")
]
Par: TypeAlias = Annotated[int, Meta(description="The highest score of a game that clears the deal.")]
Ceiling: TypeAlias = Annotated[int, Meta(description="The highest score of any game, cleared or not.")]
Chance: TypeAlias = Annotated[
    float, Meta(description="The probability of clearing it by picking at random among the cards that fit.")
]


class NeighbourPileDeal(Struct, kw_only=True):
    """A deal proved clearable under both stock rules. It has a `number` or a `date`, and no solution."""

    game: Name
    number: int | UnsetType = UNSET
    date: dt.date | UnsetType = UNSET
    expires_at: Annotated[dt.datetime, Meta(tz=True)] | UnsetType = UNSET
    seed: Seed
    stock_rule: StockRule
    layout: NeighbourPileLayout
    par: Par
    ceiling: Ceiling
    chance: Chance
    difficulty: Difficulty


class NeighbourPileProof(Struct):
    """The verdict on a layout. Its solution scores `par`; both are null when it cannot be cleared."""

    game: Name
    seed: Seed | None
    stock_rule: StockRule
    layout: NeighbourPileLayout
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
    """A result of a batch. Under `any-time` it has any solution, and null figures."""

    game: Name
    kind: Kind
    item: Annotated[int | str, Meta(description="A string only for a PySolFC number above 2^53 − 1 or with `ms`.")]
    seed: Seed | None
    stock_rule: StockRule
    verdict: ExactVerdict
    solution: Moves | None
    par: Par | None
    ceiling: Ceiling | None
    chance: Chance | None
    difficulty: Difficulty | None
    label: Label | UnsetType = UNSET


class NeighbourPileQuestion(Struct, forbid_unknown_fields=True):
    """A position: a seed or a layout (one of the two), and the moves made so far."""

    seed: Seed | None = None
    layout: NeighbourPileLayout | None = None
    moves: Moves = ""
    stock_rule: StockRule = "when-stuck"


class NeighbourPileLayoutQuestion(Struct, forbid_unknown_fields=True):
    """Your own cards, before any move."""

    layout: NeighbourPileLayout
    stock_rule: StockRule = "when-stuck"


class NeighbourPileAdvice(Struct):
    """How to go on. The first move of `solution` is a safe hint.

    `undo` is the fewest moves to take back to a clearable position: 0 if this is one, null if there is none.
    """

    game: Name
    stock_rule: StockRule
    verdict: ExactVerdict
    solution: Moves | None
    undo: int | None


class NeighbourPileOutcome(Struct):
    """What the moves scored. `finished` means cleared, or no move left."""

    game: Name
    stock_rule: StockRule
    score: int
    cleared: bool
    finished: bool
