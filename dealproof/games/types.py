"""Questions and answers, whichever game they belong to."""

from collections.abc import Sequence
from types import ModuleType
from typing import Annotated, Any, NamedTuple, TypeAlias

import msgspec
from msgspec import UNSET, Meta, UnsetType, defstruct

from dealproof.games.accordion import types as accordion
from dealproof.games.fields import Kind, Seed
from dealproof.games.table import types as table

Deal: TypeAlias = table.GolfDeal | table.NeighbourPileDeal | table.TriPeaksDeal | accordion.AccordionRound
Proof: TypeAlias = table.GolfProof | table.NeighbourPileProof | table.TriPeaksProof | accordion.AccordionProof
Level: TypeAlias = table.GolfLevel | table.NeighbourPileLevel | table.TriPeaksLevel
LayoutQuestion: TypeAlias = table.GolfLayoutQuestion | table.TriPeaksLayoutQuestion | accordion.AccordionLayoutQuestion
Question: TypeAlias = table.GolfQuestion | table.TriPeaksQuestion | accordion.AccordionQuestion
Advice: TypeAlias = table.GolfAdvice | table.TriPeaksAdvice | accordion.AccordionAdvice
Outcome: TypeAlias = table.GolfOutcome | accordion.AccordionOutcome
# These two are made from each game's proof, below.
Row: TypeAlias = Any
Summary: TypeAlias = Any

_ITEM = Annotated[int | str, Meta(description="A string only for a PySolFC number above 2^53 − 1 or with `ms`.")]
_LABEL = Annotated[str | None, Meta(description="For your own layouts: the input's `id`, `name`, `number` or `seed`.")]


class Types(NamedTuple):
    """One game's choice from each of those. They decode its requests, and type its part of the OpenAPI document."""

    deal: Any
    proof: Any
    layout_question: Any
    question: Any
    advice: Any
    outcome: Any
    level: Any
    row: Any
    summary: Any


def types_named(module: ModuleType, prefix: str) -> Types:
    """`GolfDeal`, `GolfProof` and so on. A row and a summary have the proof's fields, less the bulky ones."""
    kinds = "Deal", "Proof", "LayoutQuestion", "Question", "Advice", "Outcome", "Level"
    deal, proof, *others = list[Any](getattr(module, prefix + kind, None) for kind in kinds)
    figures = {field.name: field.type for field in msgspec.structs.fields(proof)}
    game, layout = figures.pop("game"), figures.pop("layout")
    optional: list[Any] = [("layout", layout | UnsetType, UNSET), ("label", _LABEL | UnsetType, UNSET)]
    row = defstruct(f"{prefix}Row", [("game", game), ("kind", Kind), ("item", _ITEM), *figures.items(), *optional])
    row.__doc__ = "A result of a batch: a proof, with the item asked for. Only `verify --table` writes its `layout`."
    del figures["solution"]
    summary = defstruct(f"{prefix}Summary", (figures | {"seed": Seed}).items())
    summary.__doc__ = "A verified seed, with its verdict and figures under the default stock rule."
    return Types._make([deal, proof, *others, row, summary])


def parts(deal: Deal) -> Sequence[Any]:
    """The deal itself, or each deal of a round. Each has a `seed` and a `layout`."""
    return getattr(deal, "deals", [deal])
