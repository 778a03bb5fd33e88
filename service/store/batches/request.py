"""The request for a batch, and its checks. These docstrings are public, in openapi.json."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct

from dealproof.errors import BadInput, blaming
from dealproof.files.entries import Reader, our_names, own_layout
from dealproof.files.json_file import MAX_VALUE
from dealproof.games.catalogue import GAMES, find_game
from dealproof.games.fields import ITEM_NAMES, ITEMS, Kind
from dealproof.games.options import check_difficulty, check_kind
from dealproof.numbering import MAX_SEED
from dealproof.parsing import check_series, parse_pysol
from dealproof.rows import Items, OwnLayout

MAX_RANGE = 10_000_000
MAX_LIST = 100_000
MAX_LAYOUTS = 10_000
# Room for the longest list of the largest numbers, indented, or for the most layouts, unindented.
MAX_BODY = 4 * 1024 * 1024

Item: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEED)] | Annotated[str, Meta(max_length=64)]
_BANDS = list(dict.fromkeys(band for game in GAMES.values() for band in game.difficulties))
Band: TypeAlias = Annotated[str, Meta(extra_json_schema={"enum": _BANDS})]
Layouts: TypeAlias = Annotated[
    list[msgspec.Raw],
    Meta(
        min_length=1,
        max_length=MAX_LAYOUTS,
        description="Each is a layout, or has one as `layout`. Its `id`, `name`, `number` or `seed` labels its row.",
    ),
]


def refuse_specials(layout: object) -> None:
    """Their search is in Python and takes seconds, so it would hold up the service's own work."""
    if layout.get("specials") if isinstance(layout, dict) else getattr(layout, "specials", None):
        commands = "`dealproof solve`, `verify` or `playtest`, without --url"
        raise BadInput(f"the service does not play a layout with `specials`: use {commands}")


def _decode_layout(raw: msgspec.Raw) -> dict[str, Any]:
    """Each is decoded by itself, in a thread, so that a body full of unknown fields holds up no other request."""
    if len(raw) > MAX_VALUE:
        raise BadInput(f"it takes {len(raw):,} bytes, and a layout with its other fields may take {MAX_VALUE:,}")
    try:
        return msgspec.json.decode(raw, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadInput(str(error)) from None
    except RecursionError:
        raise BadInput("it is nested too deeply") from None


class Range(Struct, forbid_unknown_fields=True):
    """`count` numbers, rising from `first`."""

    first: Item
    count: Annotated[int, Meta(ge=1, le=MAX_RANGE)]


class BatchRequest(Struct, forbid_unknown_fields=True):
    """Give `range` or `items`, or for the kind `layouts`, `layouts`. Only a PySolFC number may be a string.

    With `cache`, proofs of seeds and practice deals under the default rule stay for the public routes.
    `difficulty` deals practice numbers from one band. `figures` gives Neighbour Pile's `any-time` rows their figures.
    """

    game: str
    kind: Kind
    range: Range | None = None
    items: Annotated[list[Item], Meta(min_length=1, max_length=MAX_LIST)] | None = None
    stock_rule: str | None = None
    cache: bool = True
    difficulty: Band | None = None
    layouts: Layouts | None = None
    figures: bool = False

    def checked_items(self) -> Items:
        """The numbers or layouts asked for, or BadInput naming what is wrong with the request."""
        game = find_game(self.game)
        check_kind(game, self.kind)
        check_difficulty(game, self.difficulty)
        if self.difficulty is not None and self.kind != "practice":
            raise BadInput(f"difficulty does not apply to kind {self.kind}: it chooses practice deals")
        return self._layouts() if self.kind == "layouts" else self._numbers()

    def _layouts(self) -> list[OwnLayout]:
        if self.layouts is None or self.range or self.items:
            raise BadInput("kind layouts takes layouts, and neither range nor items")
        game, found = find_game(self.game), list[OwnLayout]()
        reader = Reader(game, self.stock_rule or game.default_stock_rule)
        for at, raw in enumerate(self.layouts):
            with blaming(f"layout {at + 1}, at `$.layouts[{at}]`"):
                fields = our_names(_decode_layout(raw))
                # Before the reader, which would refuse a user's own kind of card with advice that is no use here.
                refuse_specials(fields.get("layout", fields))
                for entry in reader.entries(fields):
                    refuse_specials(entry.layout)
                    found.append(own_layout(game, len(found) + 1, entry))
        if len(found) > MAX_LAYOUTS:
            raise BadInput(f"a batch may hold {MAX_LAYOUTS:,} layouts, and these rounds hold {len(found):,}")
        return found

    def _numbers(self) -> Sequence[int]:
        if self.layouts is not None:
            raise BadInput(f"layouts does not apply to kind {self.kind}: use kind layouts")
        if (self.range is None) == (self.items is None):
            raise BadInput("give either range or items" + (", not both" if self.items else ""))
        if self.range is None:
            return [self._number(item, at) for at, item in enumerate(self.items or [])]
        first = self._number(self.range.first, None)
        numbers = range(first, first + self.range.count)
        if self.kind == "pysol":
            check_series(first, numbers[-1])
        else:
            self._number(numbers[-1], None)
        return numbers

    def _number(self, item: int | str, at: int | None) -> int:
        if isinstance(item, str):
            if self.kind == "pysol":
                return parse_pysol(item)
            path = "range.first" if at is None else f"items[{at}]"
            raise BadInput(f"the body does not fit this route: Expected `int`, got `str` - at `$.{path}`")
        if item not in (allowed := ITEMS[self.kind]):
            raise BadInput(f"a {ITEM_NAMES[self.kind]} runs from {allowed[0]} to {allowed[-1]}, not {item}")
        return item
