"""The types in the signatures of the game routes.

Each game has its own. Here they stand as mypy sees them, and `types_of` gives Litestar one game's in their place.
"""

import datetime as dt
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, TypeAlias

from litestar.params import QueryParameter
from msgspec import Struct, defstruct

from dealproof.games import fields
from dealproof.games.answers import Deal, Question, Types
from dealproof.games.fields import Instant
from dealproof.games.patience import Patience

StockRule: TypeAlias = fields.StockRule | None
DefaultStockRule: TypeAlias = StockRule
Difficulty: TypeAlias = str | None
TodaysDeal: TypeAlias = Deal
DatedDeal: TypeAlias = Deal
PracticeDeal: TypeAlias = Deal
LayoutQuestion: TypeAlias = Question
DealPage: TypeAlias = object
SummaryPage: TypeAlias = object

_NEXT = "`next` is the path and query of the following page, or null after the last."


def _option(description: str, choices: Sequence[str | None], default: str | None = None) -> object:
    """A game that has no choices lacks the parameter."""
    extra = {"default": default} if default else None
    return Annotated[
        str | None,
        QueryParameter(description=description, enum=choices, schema_extra=extra, include_in_schema=any(choices)),
    ]


def _struct(name: str, description: str, base: type, **more: Any) -> type:
    return defstruct(name, list(more.items()), bases=(base,), kw_only=True, namespace={"__doc__": description})


def _list_of(item: Any) -> object:
    return list[item]


def types_of(game: Patience) -> dict[str, object]:
    return _types_of(game.types, game.stock_rules, game.difficulties)


@cache
def _types_of(types: Types[Any], rules: tuple[StockRule, ...], difficulties: tuple[str, ...]) -> dict[str, object]:
    default = rules[0]
    deal, summary = types.deal, types.summary
    name = deal.__name__
    practice = _struct(f"Practice{name}", f"A practice {name}.", deal, number=int)
    return {
        "StockRule": _option("Changes the figures, never the cards.", rules, default),
        "DefaultStockRule": _option("Lists are under the default rule.", [default], default),
        "Difficulty": _option("Only this band of `chance`.", difficulties),
        "Question": types.question,
        "LayoutQuestion": types.layout_question,
        "Proof": types.proof,
        "Advice": types.advice,
        "Outcome": types.outcome,
        "TodaysDeal": _struct(f"Todays{name}", f"Today's {name}.", deal, date=dt.date, expires_at=Instant),
        "DatedDeal": _struct(f"Dated{name}", f"The {name} of a day.", deal, date=dt.date),
        "PracticeDeal": practice,
        "DealPage": _struct(f"{name}Page", _NEXT, Struct, deals=_list_of(practice), next=str | None),
        "SummaryPage": _struct(f"{summary.__name__}Page", _NEXT, Struct, seeds=_list_of(summary), next=str | None),
    }
