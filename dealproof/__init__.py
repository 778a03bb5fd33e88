"""Patience deals, proved clearable.

    import dealproof

    golf = dealproof.game("golf")
    deal = golf.practice(1)
    print(deal, golf.prove(deal.seed).solution)

The names in `__all__` and in `dealproof.specials` are the whole public interface, and docs/library.md describes it.
Other submodules are private.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, overload

from dealproof import types
from dealproof.arguments import GivenCards, GivenTable
from dealproof.errors import BadInput
from dealproof.library import Deal, Game, campaign, to_dict

__all__ = ["BadInput", "Game", "__version__", "campaign", "game", "to_dict", "types"]
__version__ = "0.5.0"

_TriPeaks: TypeAlias = Game[
    Deal,
    types.TriPeaksProof,
    types.TriPeaksAdvice,
    types.TriPeaksOutcome,
    types.TriPeaksLevel,
    types.TriPeaksLayout,
    Sequence[int],
]


@overload
def game(
    name: Literal["neighbour-pile"],
) -> Game[
    types.NeighbourPileDeal,
    types.NeighbourPileProof,
    types.NeighbourPileAdvice,
    types.NeighbourPileOutcome,
    types.NeighbourPileLevel,
    types.GolfLayout,
    str,
]: ...
@overload
def game(
    name: Literal["golf", "dead-king-golf", "relaxed-golf"],
) -> Game[
    types.GolfDeal, types.GolfProof, types.GolfAdvice, types.GolfOutcome, types.GolfLevel, types.GolfLayout, str
]: ...
@overload
def game(
    name: Literal["accordion"],
) -> Game[
    types.AccordionRound,
    types.AccordionProof,
    types.AccordionAdvice,
    types.AccordionOutcome,
    None,
    types.AccordionLayout,
    Sequence[types.AccordionMove | Mapping[str, str]],
]: ...
@overload
def game(name: Literal["tripeaks"], *, cards: GivenCards | None = None) -> _TriPeaks[types.TriPeaksDeal]: ...
@overload
def game(
    name: Literal["tripeaks"], *, table: GivenTable, cards: GivenCards | None = None
) -> _TriPeaks[types.ShapeDeal]: ...
@overload
def game(name: types.GameName, *, table: GivenTable | None = None, cards: GivenCards | None = None) -> Game: ...
def game(name: types.GameName, *, table: GivenTable | None = None, cards: GivenCards | None = None) -> Game:
    """The game of that name. With `table`, a shape or the path of its file, TriPeaks's seeds deal that shape.

    `cards` are special cards of your own: subclasses of `dealproof.specials.Special`, or the path of their Python file.
    """
    return Game(name, table=table, cards=cards)


def __dir__() -> list[str]:
    return __all__
