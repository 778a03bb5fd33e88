"""Reading `calendar.toml`. A fault is named with its line, and never quotes what might be a secret."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from dealproof.calendar.model import ANY, BARE_WEEK_GAME, MAX_REDEALS, Calendar, Week
from dealproof.errors import BadInput, quoted
from dealproof.games.catalogue import GAMES
from dealproof.numbering import FIRST_DAY, LAST_DAY
from dealproof.parsing import SEEDS, parse_daily_date, parse_whole

T = TypeVar("T")

MAX_BYTES = 1024 * 1024
BANDS = (*GAMES[BARE_WEEK_GAME].difficulties, ANY)
_BANDED = [name for name, game in GAMES.items() if game.difficulties]


def read_text(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path.name} is over the limit of {MAX_BYTES:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise BadInput(f"{path.name} is not UTF-8 text") from None
    except OSError as error:
        raise BadInput(f"{path.name} cannot be read: {error.strerror}") from None


def parse_band(band: object) -> str:
    if str(band).lower() not in BANDS:
        raise BadInput(f"{quoted(str(band)[:12])} is not a band: use {', '.join(BANDS)}")
    return str(band).lower()


def parse_week(bands: object) -> Week:
    if not isinstance(bands, list | tuple) or len(bands) != 7:
        raise BadInput("a week is a list of seven bands, Monday first")
    return tuple(map(parse_band, bands))


@cache
def check_clearable(game: str, seed: int) -> None:
    """A day's own seed is held to what a drawn one is. The message leaves it out, since anyone may see that."""
    if GAMES[game].prove(seed, "when-stuck").verdict != "clearable":
        raise BadInput(f"that seed of {game} cannot be cleared under when-stuck, so it cannot be a daily")


def _parse_day(game: str, choice: object) -> str | int:
    if type(choice) is not int:
        return parse_band(choice)
    check_clearable(game, parse_whole(str(choice), "a seed", SEEDS))
    return choice


def _parse_secret(secret: object) -> str:
    if not isinstance(secret, str) or not re.fullmatch(r"\S{16,}", secret):
        raise BadInput("a secret is text in quotes, of 16 characters or more, without spaces")
    return secret


def _parse_redeals(game: str, times: object) -> int:
    if type(times) is not int or not 0 <= times <= MAX_REDEALS:
        raise BadInput(f"a day can be redealt from 0 to {MAX_REDEALS} times: write that number without quotes")
    return times


def _parse_key(key: str) -> date:
    try:
        return parse_daily_date(key)
    except BadInput:
        raise BadInput(f"the key must be a real date from {FIRST_DAY} to {LAST_DAY}, written YYYY-MM-DD") from None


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


def _by_game(
    tables: object, parse: Callable[[str, object], T], name: str, games: Sequence[str]
) -> dict[str, dict[date, T]]:
    found = {}
    for game, table in _entries(tables, name):
        if game not in games:
            raise _Misplaced(f"this goes under {' or '.join(f'[{name}.{each}]' for each in games)}", name, game)
        found[game] = _dated(table, partial(parse, game), name, game)
    return {game: changes for game, changes in found.items() if changes}


def _by_day(by_game: dict[str, dict[date, T]], no_change: T | None = None) -> dict[date, dict[str, T]]:
    found: dict[date, dict[str, T]] = {}
    for game, changes in by_game.items():
        for day, value in changes.items():
            if value != no_change:
                found.setdefault(day, {})[game] = value
    return found


def _calendar(document: dict[str, object]) -> Calendar:
    for name in sorted(document.keys() - {"week", "day", "secret", "redeal"}):
        raise _Misplaced(
            "every entry belongs under [week], [week.<game>], [day.<game>], [redeal.<game>] or [secret]", name
        )
    under_week = dict(_entries(document.get("week", {}), "week"))
    tables = {key: under_week.pop(key) for key, value in list(under_week.items()) if isinstance(value, dict)}
    weeks = _dated(under_week, parse_week, "week")
    game_weeks = _by_game(tables, lambda _, bands: parse_week(bands), "week", _BANDED)
    for day, week in game_weeks.pop(BARE_WEEK_GAME, {}).items():
        if weeks.setdefault(day, week) != week:
            raise _Misplaced("[week] gives this game another week from that date", "week", BARE_WEEK_GAME, str(day))
    return Calendar(
        weeks,
        _dated(document.get("secret", {}), _parse_secret, "secret"),
        _by_day(_by_game(document.get("redeal", {}), _parse_redeals, "redeal", list(GAMES)), no_change=0),
        game_weeks,
        _by_day(_by_game(document.get("day", {}), _parse_day, "day", _BANDED)),
    )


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


def read_calendar(path: Path) -> Calendar:
    return parse_calendar(read_text(path), str(path))
