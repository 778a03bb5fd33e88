"""A level: a proof with its place in a pack."""

from typing import TypeAlias, TypeVar, cast, get_type_hints

from msgspec import UNSET, UnsetType, defstruct

from dealproof.games.pile.types import GolfProof, NeighbourPileProof, TriPeaksProof


class _Placed:
    """`level` counts from 1. The rest are unset unless the plan has labels, or asks for a win rate or for `close`."""

    __slots__ = ()
    level: int
    label: str | UnsetType | None
    skill: float | UnsetType
    win_rate: float | UnsetType
    close: float | UnsetType
    margin: float | UnsetType
    games: int | UnsetType | None


T = TypeVar("T", bound=type)
LEVEL_FIELDS = get_type_hints(_Placed)


def _placed(level: T) -> T:
    """A struct cannot inherit fields from two sides, so these are added after the proof's."""
    members = [(name, kind, UNSET) for name, kind in LEVEL_FIELDS.items()]
    return cast(T, defstruct(level.__name__, members, bases=(level,), kw_only=True, module=__name__))


@_placed
class GolfLevel(_Placed, GolfProof):
    pass


@_placed
class NeighbourPileLevel(_Placed, NeighbourPileProof):
    pass


@_placed
class TriPeaksLevel(_Placed, TriPeaksProof):
    pass


Level: TypeAlias = GolfLevel | NeighbourPileLevel | TriPeaksLevel
