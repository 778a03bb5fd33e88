"""Reading `calendar.toml`. A fault is named with its line, and never quotes what might be a secret."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeVar

from service.calendar.model import ANY, LAST_DAY, MAX_REDEALS, Calendar
from service.clock import parse_day
from service.games.catalogue import DEFAULT_GAME, GAMES
from service.games.errors import BadInput, quoted
from service.games.numbering import FIRST_DAY

T = TypeVar("T")

MAX_BYTES = 1024 * 1024
BANDS = (*GAMES[DEFAULT_GAME].difficulties, ANY)


class CalendarText(NamedTuple):
    text: str
    modified: float
    """0 for a file that does not exist, so that any other calendar is newer."""


def read_text(path: Path) -> CalendarText:
    try:
        status = path.stat()
        if status.st_size > MAX_BYTES:
            raise BadInput(f"{path.name} is over the limit of {MAX_BYTES:,} bytes")
        return CalendarText(path.read_text(encoding="utf-8-sig"), status.st_mtime)
    except FileNotFoundError:
        return CalendarText("", 0)
    except UnicodeDecodeError:
        raise BadInput(f"{path.name} is not UTF-8 text") from None
    except OSError as error:
        raise BadInput(f"{path.name} cannot be read: {error.strerror}") from None


def parse_week(bands: object) -> tuple[str, ...]:
    if not isinstance(bands, list | tuple) or len(bands) != 7:
        raise BadInput("a week is a list of seven bands, Monday first")
    for band in bands:
        if str(band).lower() not in BANDS:
            raise BadInput(f"{quoted(str(band)[:12])} is not a band: use {', '.join(BANDS)}")
    return tuple(band.lower() for band in bands)


def _parse_secret(secret: object) -> str:
    if not isinstance(secret, str) or not re.fullmatch(r"\S{16,}", secret):
        raise BadInput("a secret is text in quotes, of 16 characters or more, without spaces")
    return secret


def _parse_redeals(times: object) -> int:
    if type(times) is not int or not 0 <= times <= MAX_REDEALS:
        raise BadInput(f"a day can be redealt from 0 to {MAX_REDEALS} times: write that number without quotes")
    return times


def _parse_key(key: str) -> date:
    try:
        day = parse_day(key)
    except BadInput:
        raise BadInput("the key must be a real date, written YYYY-MM-DD") from None
    if not FIRST_DAY <= day <= LAST_DAY:
        raise BadInput(f"dates run from {FIRST_DAY} to {LAST_DAY}")
    return day


class _Misplaced(Exception):
    """What is wrong, and the tables and key under which it stands."""

    def __init__(self, cause: object, *keys: str) -> None:
        self.cause, self.keys = cause, keys


def _entries(table: object, *keys: str) -> Iterator[tuple[str, object]]:
    if not isinstance(table, dict):
        raise _Misplaced(f"write [{'.'.join(keys)}] on a line of its own, with its entries below", *keys)
    yield from table.items()


def _dated(table: object, parse: Callable[[object], T], *keys: str) -> dict[date, T]:
    changes = {}
    for key, value in _entries(table, *keys):
        try:
            changes[_parse_key(key)] = parse(value)
        except BadInput as error:
            raise _Misplaced(error, *keys, key) from None
    return changes


def _calendar(document: dict[str, object]) -> Calendar:
    for name in sorted(document.keys() - {"week", "secret", "redeal"}):
        raise _Misplaced("every entry belongs under [week], [secret] or [redeal.<game>]", name)
    redeals: dict[date, dict[str, int]] = {}
    for game, table in _entries(document.get("redeal", {}), "redeal"):
        if game not in GAMES:
            raise _Misplaced(f"redeals go under {' or '.join(f'[redeal.{name}]' for name in GAMES)}", "redeal", game)
        for day, times in _dated(table, _parse_redeals, "redeal", game).items():
            if times:
                redeals.setdefault(day, {})[game] = times
    weeks = _dated(document.get("week", {}), parse_week, "week")
    return Calendar(weeks, _dated(document.get("secret", {}), _parse_secret, "secret"), redeals)


def _line_of(text: str, keys: Sequence[str]) -> int:
    """TOML parsers keep no positions, so this looks for each key in turn, outside comments."""
    lines, at = [line.partition("#")[0] for line in text.split("\n")], 0
    for key in keys:
        at = next((number for number in range(at, len(lines)) if key in lines[number]), at)
    return at + 1


def parse_calendar(text: str, name: str) -> Calendar:
    try:
        return _calendar(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        cause = str(error).replace("at end of document", f"at line {len(text.rstrip().splitlines())}")
        raise BadInput(f"{name} is not valid TOML: {cause}") from None
    except RecursionError:
        raise BadInput(f"{name} is nested too deeply") from None
    except _Misplaced as error:
        raise BadInput(f"{name}, line {_line_of(text, error.keys)}: {error.cause}") from None
