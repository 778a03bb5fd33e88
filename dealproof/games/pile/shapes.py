"""A shape: a table whose cards are dealt by seeds."""

import math
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Literal

import msgspec

from dealproof.cards import DECK, Card
from dealproof.errors import BadInput
from dealproof.games.fields import as_label
from dealproof.games.pile.coordinates import misfit
from dealproof.games.pile.layouts import TriPeaksLayout
from dealproof.games.pile.table import NO_KINDS, STOCK, Kinds, Table, check_specials, parse_table
from dealproof.numbering import endless_deck, shuffle


class GivenShape(Table, kw_only=True):
    """As users write it. A place of `table` that is null is dealt, and so are all places if there is no `table`."""

    table: list[Card | None] | None = None
    stock: int = STOCK
    deck: Literal["shuffled", "endless"] = "shuffled"
    name: str | int | None = None


class Shape(GivenShape, kw_only=True):
    table: list[Card | None]
    covered_by: list[list[int]]
    name: str | None = None
    reserve: int = 0
    """As many cards as its specials need."""

    @cached_property
    def _shared(self) -> list[str]:
        """The fields that its layouts have as it has them."""
        names = (name for name in Table.__struct_fields__ if name not in ("table", "covered_by"))
        return [name for name in names if getattr(self, name) is not None]

    def decks(self) -> int:
        """How many are shuffled together. Sizes of stock that take as many begin with the same cards."""
        return 1 if self.deck == "endless" else math.ceil(self._cards_dealt() / len(DECK))

    def _cards_dealt(self) -> int:
        return self.table.count(None) + 1 + self.stock + self.reserve

    def cards(self, seed: int) -> list[Card]:
        return endless_deck(seed, self._cards_dealt()) if self.deck == "endless" else shuffle(seed, self.decks())

    def lay_out(self, cards: Sequence[Card]) -> TriPeaksLayout:
        """The cards go to the places that have none, and then to the pile, the stock and the reserve."""
        dealt = iter(cards)
        table = [card or next(dealt) for card in self.table]
        pile, *rest = dealt
        covered_by = list(map(list.copy, self.covered_by))
        shared = {name: copy(getattr(self, name)) for name in self._shared}
        if self.specials:
            shared["specials"] = msgspec.to_builtins(self.specials)  # A deep copy, and a quick one.
            shared["reserve"] = rest[self.stock : self.stock + self.reserve] or None
        return TriPeaksLayout(table, covered_by, pile, rest[: self.stock], **shared)


def parse_shape(given: object, kinds: Kinds = NO_KINDS) -> Shape:
    """From decoded JSON, or BadInput naming what is wrong."""
    try:
        shape = msgspec.convert(given, GivenShape)
    except msgspec.ValidationError as error:
        fields = ", ".join(f"`{name}`" for name in GivenShape.__struct_fields__)
        whole = f"a shape is an object that may have {fields}, and no more"
        raise BadInput(misfit(error, "a field of the shape is wrong" if " - at `$." in str(error) else whole)) from None
    name = None if shape.name in (None, "") else as_label(str(shape.name), "name")
    table = parse_table(shape, shape.stock)
    table["table"] = table["table"] or [None] * len(table["covered_by"])
    return Shape(**table, stock=shape.stock, deck=shape.deck, name=name, reserve=check_specials(table, kinds))
