"""The library's arguments, as Python programs give them. Each function raises BadInput for one that will not do."""

import datetime as dt
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import msgspec

from dealproof.calendar.file import read_calendar
from dealproof.calendar.model import Calendar
from dealproof.errors import BadInput
from dealproof.files.level_files import read_shape
from dealproof.games.catalogue import DEFAULT_GAME, find_game
from dealproof.games.patience import Patience
from dealproof.games.pile.shapes import Shape, parse_shape
from dealproof.games.pile.table import Kinds
from dealproof.games.pile.tripeaks import cards_of, with_cards, with_shape
from dealproof.parsing import parse_daily_date

if TYPE_CHECKING:
    from dealproof.specials import Special

FilePath: TypeAlias = str | os.PathLike[str]
GivenTable: TypeAlias = Mapping[str, Any] | FilePath
"""A shape, or the path of its JSON file."""
GivenCards: TypeAlias = Iterable[type["Special"]] | FilePath
"""A studio's own special cards, or the path of the Python file that has them."""


def as_game(name: object, table: GivenTable | None, cards: GivenCards | None = None) -> Patience[Any, Any, Any]:
    """A table, or cards of a studio's own, imply their game."""
    game = find_game(str(name) if name is not None else DEFAULT_GAME if table is cards is None else "tripeaks")
    if cards is not None:
        from dealproof.specials.kinds import own_kinds

        game = with_cards(game, own_kinds(cards))
    return game if table is None else with_shape(game, as_shape(table, cards_of(game)))


def as_shape(table: GivenTable, cards: Kinds) -> Shape:
    if isinstance(table, str | os.PathLike):
        return read_shape(os.fspath(table), cards)
    return parse_shape(as_json(table), cards)


def as_path(value: object, name: str) -> Path:
    if not isinstance(value, str | os.PathLike) or not isinstance(text := os.fspath(value), str) or "\0" in text:
        raise BadInput(f"{name} must be a path, as text or a pathlib.Path, not this {type(value).__name__}")
    return Path(text)


def as_json(value: object) -> object:
    try:
        return msgspec.to_builtins(value, enc_hook=_plain)
    except (TypeError, RecursionError) as error:
        raise BadInput(str(error)) from None


def _plain(value: Any) -> object:
    """NumPy's arrays and strings, and any other mapping, as JSON's types."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot stand for cards, moves or a shape")


def as_day(value: object) -> dt.date:
    if isinstance(value, dt.datetime):
        raise BadInput("a daily belongs to a date, not to a moment: give .date() in the service's time zone")
    return parse_daily_date(str(value))


def as_secret(value: object) -> str:
    """The line break at the end of the data folder's file is not part of the secret."""
    if isinstance(value, os.PathLike):
        try:
            value = Path(value).read_text("utf-8")
        except (OSError, UnicodeError) as error:
            raise BadInput(f"cannot read the daily secret: {error}") from None
    elif isinstance(value, str) and _is_like_a_path(value.strip()):
        raise BadInput("secret looks like the path of a file: give it as pathlib.Path(...), and that file is read")
    if not isinstance(value, str) or not value.strip():
        raise BadInput("secret must be the service's daily secret, as text or as the Path of its file")
    return value.strip("\r\n")


def _is_like_a_path(text: str) -> bool:
    """A secret in base64 has slashes too, so they alone prove nothing."""
    path = Path(text)
    with suppress(OSError):  # A long secret is too long for a name.
        if path.is_file() or (path.parent.name and path.parent.is_dir()):
            return True
    return bool(re.search(r"(^|[/\\])daily-secret(\.\w+)?$|^[.~]+[/\\]", text))


def as_calendar(path: FilePath | None) -> Calendar:
    if path is None:
        return Calendar()
    if not as_path(path, "calendar").is_file():
        raise BadInput(f"there is no calendar file {os.fspath(path)}: leave `calendar` out if the service has none")
    return read_calendar(Path(path))
