"""What a batch is asked to do, and how it stands. These docstrings are public, in openapi.json."""

import datetime as dt
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from service.games.catalogue import find_game
from service.games.errors import BadInput
from service.games.game import ITEM_NAMES, ITEMS, Kind
from service.games.shuffle import MAX_SEED

MAX_RANGE = 10_000_000
MAX_LIST = 100_000

Status: TypeAlias = Literal["queued", "running", "finished", "failed", "cancelled"]
Item: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEED)]
Instant: TypeAlias = Annotated[dt.datetime, Meta(tz=True)]


class Range(Struct, forbid_unknown_fields=True):
    """`count` numbers, rising from `first`."""

    first: Item
    count: Annotated[int, Meta(ge=1, le=MAX_RANGE)]


class BatchRequest(Struct, forbid_unknown_fields=True):
    """Give `range` or `items`. With `cache`, proofs under the default rule stay for the public routes."""

    game: str
    kind: Kind
    range: Range | None = None
    items: Annotated[list[Item], Meta(min_length=1, max_length=MAX_LIST)] | None = None
    stock_rule: str | None = None
    cache: bool = True

    def check(self) -> None:
        game = find_game(self.game)
        game.check_kind(self.kind)
        game.parse_rule(self.stock_rule)
        if (self.range is None) == (self.items is None):
            raise BadInput("give either range or items" + (", not both" if self.items else ""))
        allowed = ITEMS[self.kind]
        ends = [self.range.first, self.range.first + self.range.count - 1] if self.range else []
        for item in self.items or ends:
            if item not in allowed:
                raise BadInput(f"a {ITEM_NAMES[self.kind]} runs from {allowed[0]} to {allowed[-1]}, not {item}")


class Batch(Struct, kw_only=True):
    """What was asked, and counts of result rows. A list of batches leaves `items` out."""

    id: str
    game: str
    kind: Kind
    range: Range | UnsetType = UNSET
    items: list[Item] | UnsetType = UNSET
    stock_rule: str | None
    cache: bool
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
