"""Users' own layouts, as batches store them and as many of them are kept in little memory."""

from array import array
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from dealproof.errors import BadInput
from dealproof.files.records import Entry
from dealproof.games.fields import Layout
from dealproof.games.patience import Patience
from dealproof.parsing import parse_seed


class OwnLayout(Struct, array_like=True, gc=False):
    """A checked layout in a compact form. Its MessagePack is a stored format."""

    item: int
    cards: bytes
    """Each card's place in the ordered deck, in dealing order."""
    claimed_seed: int | None
    """The seed written beside it, which may belong to another shuffle."""
    label: str | None

    def layout(self, game: Patience) -> Layout:
        return game.unpack_layout(self.cards)


def own_layout(game: Patience, item: int, entry: Entry) -> OwnLayout:
    if entry.layout is None:
        raise BadInput("it has no layout")
    try:
        seed = parse_seed(entry.seed) if entry.seed else None
    except BadInput:
        seed = None  # Another program's seed can be any text.
    return OwnLayout(item, game.pack_layout(entry.layout), seed, entry.label)


def true_seed(game: Patience, layout: Struct, claimed_seed: int | None) -> int | None:
    """The seed, if the layout is its shuffle."""
    return claimed_seed if claimed_seed is not None and game.lay_out("seeds", claimed_seed) == layout else None


class OwnLayouts(Sequence[OwnLayout]):
    """A list that takes about 75 bytes a layout, plus its label."""

    _decoder = msgspec.msgpack.Decoder(OwnLayout)

    def __init__(self) -> None:
        self._packed = bytearray()
        self._starts = array("Q", [0])

    def append(self, layout: OwnLayout) -> None:
        self._packed += msgspec.msgpack.encode(layout)
        self._starts.append(len(self._packed))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, at: Any) -> Any:
        if isinstance(places := range(len(self))[at], range):
            return [self[place] for place in places]
        return self._decoder.decode(self._packed[self._starts[places] : self._starts[places + 1]])
