"""The class that every special card extends."""

import inspect
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, TypeAlias, dataclass_transform

if TYPE_CHECKING:
    from dealproof.specials.position import Position

Rank: TypeAlias = Literal["A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K"]
Place: TypeAlias = Annotated[int, "place"]
"""A field of this type, or a list or set of them, may name only places that the level has."""


@dataclass_transform(kw_only_default=True)
@dataclass(kw_only=True)
class Special:
    """A card with a rule of its own. As it stands it plays as a plain card, so override only what differs.

    A subclass is a dataclass, whose fields are read from the level. `play` and the `on_` methods may change the card
    and the position as they like, because each line of play has its own copy. The other methods must change nothing.
    """

    place: Place

    _file: ClassVar[str]
    kind: ClassVar[str]
    priority: ClassVar[int] = 0
    """The player goes for cards above 0 first, and keeps those below 0 until nothing else can be played."""
    discards: ClassVar[int] = 0
    """How often it may call `position.discard()`. The position remembers only that much of the pile."""

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind is not None:
            cls.kind = kind
        # A spawned process gets a class without the name of its file, and without the names that its annotations use.
        cls._file = sys._getframe(1).f_code.co_filename
        cls.__annotations__ = inspect.get_annotations(cls, eval_str=True)
        dataclass(cls, kw_only=True)

    def reserve_needed(self) -> int:
        """How many cards it may take from the reserve."""
        return 0

    def ranks(self, position: "Position") -> str:
        """Every rank that it counts as, on the table and then on the pile."""
        return position.table[self.place][0]

    def may_play(self, position: "Position") -> bool:
        """Whether it can be played now. Only a free card is asked."""
        return position.fits(self.ranks(position))

    def play(self, position: "Position") -> None:
        """What playing it does."""
        position.put(position.table[self.place], self.ranks(position))
        position.remove(self.place)

    def on_free(self, position: "Position") -> None:
        """It has become free, or starts so."""

    def on_move(self, position: "Position") -> None:
        """A move that began with it free has ended, and it is still on the table. A turn is a move too."""

    def on_turn(self, position: "Position") -> None:
        """The stock was turned while it was free."""

    def on_removal(self, position: "Position", place: int) -> None:
        """Another card left the table while it was free."""

    def on_gone(self, position: "Position") -> None:
        """It has left the table, whether it was played or taken."""
