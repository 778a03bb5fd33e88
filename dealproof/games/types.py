"""Questions and answers, whichever game they belong to."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from dealproof.games.accordion import types as accordion
from dealproof.games.table import types as table

Deal: TypeAlias = table.GolfDeal | table.NeighbourPileDeal | table.TriPeaksDeal | accordion.AccordionRound
Proof: TypeAlias = table.GolfProof | table.NeighbourPileProof | table.TriPeaksProof | accordion.AccordionProof
Level: TypeAlias = table.GolfLevel | table.NeighbourPileLevel | table.TriPeaksLevel
Summary: TypeAlias = table.GolfSummary | table.NeighbourPileSummary | accordion.AccordionSummary
Row: TypeAlias = table.GolfRow | table.NeighbourPileRow | table.TriPeaksRow | accordion.AccordionRow
LayoutQuestion: TypeAlias = table.GolfLayoutQuestion | table.TriPeaksLayoutQuestion | accordion.AccordionLayoutQuestion
Question: TypeAlias = table.GolfQuestion | table.TriPeaksQuestion | accordion.AccordionQuestion
Advice: TypeAlias = table.GolfAdvice | table.TriPeaksAdvice | accordion.AccordionAdvice
Outcome: TypeAlias = table.GolfOutcome | accordion.AccordionOutcome


class Types(NamedTuple):
    """One game's choice from each of those. They decode its requests, and type its part of the OpenAPI document."""

    deal: Any
    proof: Any
    summary: Any
    row: Any
    layout_question: Any
    question: Any
    advice: Any
    outcome: Any
    level: Any = None


def parts(deal: Deal) -> Sequence[Any]:
    """The deal itself, or each deal of a round. Each has a `seed` and a `layout`."""
    return getattr(deal, "deals", [deal])
