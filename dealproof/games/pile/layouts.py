"""A layout of TriPeaks or of any other table: as users give it, as it is printed, and packed."""

import json
from collections import Counter
from collections.abc import Sequence
from graphlib import TopologicalSorter
from statistics import mean
from typing import Self

import msgspec

from dealproof.cards import Card, pack_cards, parse_card, unpack_cards
from dealproof.errors import BadInput, blaming
from dealproof.games.fields import picture
from dealproof.games.pile.table import MAX_STOCK, PEAKS, Kinds, Table, check_specials, parse_table

# In a packed layout that is more than TriPeaks's cards, this follows them. Then comes a list in MessagePack:
# `covered_by`, `wrap`, and a map of any other fields.
_MORE = b"\xff"


class GivenTriPeaksLayout(Table, kw_only=True):
    """Any table of 1 to 64 places, with up to 64 cards in the stock. Cards may repeat with `covered_by` or `at`.

    Left out, `covered_by` follows from `at`, or is TriPeaks's. If `pile` is null, the stock's first card becomes it.
    """

    table: list[Card]
    pile: Card | None
    stock: list[Card]
    reserve: list[Card] | None = None


class _Cards(Table):
    table: list[Card]
    covered_by: list[list[int]]
    pile: Card
    stock: list[Card]


class TriPeaksLayout(_Cards, kw_only=True):
    """`table` has the card at each place, and `covered_by` the places that must be gone before it is free.

    The stock is in turning order. With `wrap`, ace and king are neighbours. `at` and `card_size` say where to draw.
    """

    wrap: bool
    reserve: list[Card] | None = None

    def __str__(self) -> str:
        rows = _draw([f"{place}:{card}".rjust(5) for place, card in enumerate(self.table)], self.covered_by)
        lines = [("" if at else "table", [row]) for at, row in enumerate(rows)]
        cards = [*self.table, self.pile, *self.stock]
        if self.covered_by != PEAKS or len(set(cards)) < len(cards):
            pairs = [f"{place}:{'+'.join(map(str, above))}" for place, above in enumerate(self.covered_by) if above]
            lines.append(("covered by", pairs or ["none"]))
        # These come before the stock, so that text which has lost them is no whole board.
        lines += [("special", [json.dumps(special)]) for special in self.specials or ()]
        lines += [("reserve", self.reserve)] if self.reserve else []
        lines += [("pile", [self.pile]), ("stock", self.stock)]
        return picture(lines if self.wrap else [*lines, ("wrap", ["no"])])

    def pack(self) -> bytes:
        cards = pack_cards([*self.table, self.pile, *self.stock])
        more = {name: value for name in _OPTIONAL if (value := getattr(self, name)) is not None}
        if self.covered_by == PEAKS and self.wrap and not more:
            return cards
        return cards + _MORE + msgspec.msgpack.encode([self.covered_by, self.wrap, *filter(None, [more])])

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        indexes, _, rest = packed.partition(_MORE)
        covered_by, wrap, *more = msgspec.msgpack.decode(rest) if rest else (PEAKS, True)
        cards, places = unpack_cards(indexes), len(covered_by)
        fields = {"table": cards[:places], "pile": cards[places], "stock": cards[places + 1 :]}
        return msgspec.convert(dict(*more, **fields, covered_by=covered_by, wrap=wrap), cls)


_OPTIONAL = [field.name for field in msgspec.structs.fields(TriPeaksLayout) if not field.required]


def _draw(cells: Sequence[str], covered_by: Sequence[Sequence[int]]) -> list[str]:
    """The free cards make the lowest row. Every other card stands above the middle of those that cover it."""
    order = TopologicalSorter(dict(enumerate(covered_by)))
    order.prepare()
    rows, indent = list[str](), dict[int, int]()
    while places := order.get_ready():
        row = ""
        for wanted, place in sorted((mean([indent[c] for c in covered_by[p]] or [0]), p) for p in places):
            row = row.ljust(int(wanted))
            indent[place] = len(row)
            row += cells[place] + " "
        rows.insert(0, row)
        order.done(*places)
    return rows


def parse_layout(given: GivenTriPeaksLayout, kinds: Kinds) -> TriPeaksLayout:
    """A user's layout with its cards spelled the standard way, or BadInput naming what is wrong."""
    rest = given.stock if given.pile is None else [given.pile, *given.stock]
    if not rest:
        raise BadInput("the pile and the stock are both empty, so no card can start the pile")
    table = parse_table(given, len(rest) - 1)
    pile, *stock = map(parse_card, rest)
    with blaming("reserve"):
        if len(reserve := [parse_card(card) for card in given.reserve or ()]) > MAX_STOCK:
            raise BadInput(f"it may have {MAX_STOCK} cards, and has {len(reserve):,}")
    check_specials(table, kinds, len(reserve))
    counts = Counter([*table["table"], pile, *stock] if (given.covered_by or given.at) is None else [])
    if repeated := [card for card, count in counts.items() if count > 1]:
        raise BadInput(f"repeated {' '.join(repeated)}: cards may repeat only in a layout that gives its covered_by")
    table["covered_by"] = list(map(list, table["covered_by"]))
    return TriPeaksLayout(**table, pile=pile, stock=stock, reserve=reserve or None)
