"""Flags that several commands share."""

from dataclasses import dataclass
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from dealproof.games.catalogue import DEFAULT_GAME, GAMES


def setting(help: str, default: object = "none") -> Parameter:
    return Parameter(help=f"{help} Default: {default}.", show_default=False)


_BANDS = ", ".join(GAMES[DEFAULT_GAME].difficulties)
_GAMES = f"One of {', '.join(GAMES)}."

GameFlag: TypeAlias = Annotated[str, setting(_GAMES, DEFAULT_GAME)]
TableFlag: TypeAlias = Annotated[
    str | None, Parameter(help="A JSON file with a shape of your own, for seeds and numbers to deal as tripeaks.")
]
StockRuleFlag: TypeAlias = Annotated[
    str | None, Parameter(help="when-stuck or any-time. Default: when-stuck for Neighbour Pile, otherwise any-time.")
]
Difficulty: TypeAlias = Annotated[str | None, Parameter(help=f"Deal from one band: {_BANDS}. Accordion has none.")]
Effort: TypeAlias = Annotated[int, Parameter(help="Multiply the solver's budget, for Accordion and large tables.")]
Span: TypeAlias = Annotated[
    str | None, Parameter(help="A range, A..B, with both ends included.", allow_leading_hyphen=True)
]
InputFile: TypeAlias = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class GameFlags:
    game: Annotated[str | None, setting(_GAMES, f"{DEFAULT_GAME}, or tripeaks for a shape or a size of stock")] = None
    table: TableFlag = None
    cards: Annotated[str | None, Parameter(help="A Python file with special cards of your own, which is run.")] = None
    stock_rule: StockRuleFlag = None
    effort: Effort = 1
