"""Users' own layouts: finding them in JSON, with their labels, and keeping many of them in little memory."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, overload

import msgspec
from msgspec import Struct

from dealproof.errors import BadInput
from dealproof.files.board_text import MAX_BOARD, holds_cards, is_field_of_cards
from dealproof.games.patience import Patience
from dealproof.parsing import parse_seed

LABEL_FIELDS = ("id", "name", "number", "seed")
PLAY_FIELDS = ("solution", "moves")
"""Cards in these fields or columns are moves, not a layout."""
MAX_LABEL = 255


class FileItem(NamedTuple):
    """One thing to prove, as a user wrote it: a checked layout, a seed that is not checked yet, or both."""

    layout: Struct | None
    seed: str | None = None
    label: str | None = None
    has_moves: bool = False


class OwnLayout(Struct, array_like=True, gc=False):
    """A checked layout in a compact form. Its MessagePack is a stored format."""

    item: int
    cards: bytes
    """Each card's place in the ordered deck, in dealing order."""
    claimed_seed: int | None
    """The seed written beside it, which may belong to another shuffle."""
    label: str | None

    def layout(self, game: Patience) -> Struct:
        return game.unpack_layout(self.cards)


def checked_label(label: str | None) -> str | None:
    if label and len(label) > MAX_LABEL:
        raise BadInput(f"its label has {len(label):,} characters, and may have {MAX_LABEL}")
    # Half of a surrogate pair, from a JSON escape or a file's name, cannot be written as UTF-8.
    return label and label.encode(errors="replace").decode()


def own_layout(game: Patience, item: int, entry: FileItem) -> OwnLayout:
    if entry.layout is None:
        raise BadInput("it has no layout")
    try:
        seed = parse_seed(entry.seed) if entry.seed else None
    except BadInput:
        seed = None  # Another program's seed can be any text.
    label = checked_label(entry.label)
    return OwnLayout(item, game.pack_layout(entry.layout), seed, label)


def true_seed(game: Patience, layout: Struct, claimed_seed: int | None) -> int | None:
    """The seed, if the layout is its shuffle."""
    return claimed_seed if claimed_seed is not None and game.lay_out("seeds", claimed_seed) == layout else None


def find_items(read_layout: Callable[[object], Struct], document: object) -> list[FileItem]:
    """What a JSON value asks for: itself, or each of its `deals` if it is a round or a page."""
    try:
        return list(_items(read_layout, document))
    except RecursionError:
        raise BadInput("its JSON is nested too deeply") from None


def _items(read_layout: Callable[[object], Struct], document: object) -> Iterator[FileItem]:
    if not isinstance(document, dict):
        yield FileItem(read_layout(document))
    elif isinstance(deals := document.get("deals"), list) and deals:
        inherited = {name: document[name] for name in document if name in ("game", "rules", *LABEL_FIELDS)}
        inherited |= {name: value for name, value in document.items() if isinstance(value, bool)}  # Such as "wrap".
        for deal in deals:
            yield from _items(read_layout, inherited | deal if isinstance(deal, dict) else deal)
    elif "seed" in document and not _has_cards(document):
        yield FileItem(None, _as_text(document["seed"]) or "")
    else:
        label = next((document[name] for name in LABEL_FIELDS if document.get(name) is not None), None)
        layout = read_layout(document | {"moves": None} if "moves" in document else document)
        yield FileItem(layout, _as_text(document.get("seed")), _as_text(label), bool(document.get("moves")))


def _has_cards(document: Mapping[str, object]) -> bool:
    """Cards in a form that cannot be read count too, so that they are refused rather than passed over."""
    return document.get("layout") is not None or any(
        holds_cards(text := str(value[:MAX_BOARD] if isinstance(value, str | list) else value)[:MAX_BOARD])
        or is_field_of_cards(name, text)
        for name, value in document.items()
        if isinstance(value, (str, list, dict)) and name not in PLAY_FIELDS
    )


def _as_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else str(value)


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

    @overload
    def __getitem__(self, at: int) -> OwnLayout: ...
    @overload
    def __getitem__(self, at: slice) -> list[OwnLayout]: ...
    def __getitem__(self, at: int | slice) -> OwnLayout | list[OwnLayout]:
        places = range(len(self))[at]
        if isinstance(places, range):
            return [self[place] for place in places]
        return self._decoder.decode(self._packed[self._starts[places] : self._starts[places + 1]])
