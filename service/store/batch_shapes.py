"""What a batch is asked to do, and how it stands. These docstrings are public, in openapi.json."""

import datetime as dt
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from service.games.catalogue import GAMES, find_game
from service.games.errors import BadInput
from service.games.game import ITEM_NAMES, ITEMS, Kind
from service.games.own_layouts import OwnLayout, find_entries, own_layout
from service.games.pysol_numbers import check_series, parse_pysol
from service.games.rows import Task
from service.games.shuffle import MAX_SEED

MAX_RANGE = 10_000_000
MAX_LIST = 100_000
MAX_LAYOUTS = 10_000
# Room for the longest list of the largest numbers, indented, or for the most layouts, unindented.
MAX_BODY = 4 * 1024 * 1024

Status: TypeAlias = Literal["queued", "running", "finished", "failed", "cancelled"]
Item: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEED)] | Annotated[str, Meta(max_length=64)]
Instant: TypeAlias = Annotated[dt.datetime, Meta(tz=True)]
_BANDS = [band for game in GAMES.values() for band in game.difficulties]
Band: TypeAlias = Annotated[str, Meta(extra_json_schema={"enum": _BANDS})]
Layouts: TypeAlias = Annotated[
    list[Annotated[dict[str, Any], Meta(extra_json_schema={"additionalProperties": True})]],
    Meta(
        min_length=1,
        max_length=MAX_LAYOUTS,
        description="Each is a layout, or has one as `layout`. Its `id`, `name`, `number` or `seed` labels its row.",
    ),
]


class Range(Struct, forbid_unknown_fields=True):
    """`count` numbers, rising from `first`."""

    first: Item
    count: Annotated[int, Meta(ge=1, le=MAX_RANGE)]


class BatchRequest(Struct, forbid_unknown_fields=True):
    """Give `range` or `items`, or for the kind `layouts`, `layouts`. Only a PySolFC number may be a string.

    With `cache`, proofs of seeds and practice deals under the default rule stay for the public routes.
    `difficulty` deals practice numbers from one band.
    """

    game: str
    kind: Kind
    range: Range | None = None
    items: Annotated[list[Item], Meta(min_length=1, max_length=MAX_LIST)] | None = None
    stock_rule: str | None = None
    cache: bool = True
    difficulty: Band | None = None
    layouts: Layouts | None = None

    def task(self) -> Task:
        """The work asked for, or BadInput naming what is wrong with the request."""
        game = find_game(self.game)
        game.check_kind(self.kind)
        rule = game.parse_rule(self.stock_rule)
        game.check_difficulty(self.difficulty)
        if self.difficulty is not None and self.kind != "practice":
            raise BadInput(f"difficulty does not apply to kind {self.kind}: it chooses practice deals")
        items = self._layouts() if self.kind == "layouts" else self._numbers()
        return Task(game, self.kind, items, rule, self.difficulty)

    def _layouts(self) -> list[OwnLayout]:
        if self.layouts is None or self.range or self.items:
            raise BadInput("kind layouts takes layouts, and neither range nor items")
        game, found = find_game(self.game), list[OwnLayout]()
        for at, document in enumerate(self.layouts):
            try:
                for entry in find_entries(game, document):
                    found.append(own_layout(game, len(found) + 1, entry))
            except BadInput as error:
                raise BadInput(f"layout {at + 1}, at `$.layouts[{at}]`: {error}") from None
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


class Batch(Struct, kw_only=True):
    """What was asked, and counts of result rows. `layouts` is left out, and in a list of batches so is `items`."""

    id: str
    game: str
    kind: Kind
    range: Range | UnsetType = UNSET
    items: list[Item] | UnsetType = UNSET
    stock_rule: str | None
    cache: bool
    difficulty: str | UnsetType = UNSET
    status: Status
    total: int
    done: int = 0
    clearable: int = 0
    unclearable: int = 0
    unknown: int = 0
    error: Annotated[str, Meta(description="Why the batch failed.")] | None = None
    created_at: Instant
    ended_at: Instant | None = None

    def has_ended(self) -> bool:
        return self.status not in ("queued", "running")
