"""Reading `calendar.toml`. A fault is named with its line, and never quotes what might be a secret."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from pathlib import Path

from dealproof.calendar.model import ANY, BARE_WEEK_GAME, MAX_REDEALS, Calendar, Week
from dealproof.errors import BadInput, quoted
from dealproof.games.catalogue import GAMES
from dealproof.numbering import FIRST_DAY, LAST_DAY
from dealproof.parsing import SEEDS, parse_daily_date, parse_whole

MAX_BYTES = 1024 * 1024
BANDS = (*GAMES[BARE_WEEK_GAME].difficulties, ANY)
_BANDED = [name for name, game in GAMES.items() if game.difficulties]
_GAMES_UNDER = {"week": _BANDED, "day": _BANDED, "redeal": list(GAMES)}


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


def _parse_redeals(times: object) -> int:
    if type(times) is not int or not 0 <= times <= MAX_REDEALS:
        raise BadInput(f"a day can be redealt from 0 to {MAX_REDEALS} times: write that number without quotes")
    return times


def _parse_key(key: str) -> date:
    try:
        return parse_daily_date(key)
    except BadInput:
        raise BadInput(f"the key must be a real date from {FIRST_DAY} to {LAST_DAY}, written YYYY-MM-DD") from None


def _walk(section: dict[str, object], *above: str) -> Iterator[tuple[tuple[str, ...], object]]:
    """Each section, before what is under it, and each entry, with the keys that lead to them."""
    for key, value in section.items():
        yield (keys := (*above, key)), value
        if isinstance(value, dict):
            yield from _walk(value, *keys)


def _enter(calendar: Calendar, keys: tuple[str, ...], value: object) -> None:
    match keys:
        case [section] if section != "secret" and section not in _GAMES_UNDER:
            raise BadInput("every entry belongs under [week], [week.<game>], [day.<game>], [redeal.<game>] or [secret]")
        case ["secret", key]:
            calendar.secrets[_parse_key(key)] = _parse_secret(value)
        case ["week", key] if not isinstance(value, dict):
            _enter(calendar, ("week", BARE_WEEK_GAME, key), value)
        case [section, game] if game not in _GAMES_UNDER[section]:
            raise BadInput(f"this goes under {' or '.join(f'[{section}.{each}]' for each in _GAMES_UNDER[section])}")
        case [_] | [_, _] if not isinstance(value, dict):
            raise BadInput(f"write [{'.'.join(keys)}] on a line of its own, with its entries below")
        case ["week", game, key]:
            day, week = _parse_key(key), parse_week(value)
            weeks = calendar.weeks if game == BARE_WEEK_GAME else calendar.game_weeks.setdefault(game, {})
            if weeks.setdefault(day, week) != week:
                raise BadInput(f"[week] and [week.{game}] give this game different weeks from that date")
        case ["day", game, key]:
            calendar.days.setdefault(_parse_key(key), {})[game] = _parse_day(game, value)
        case ["redeal", game, key]:
            day, times = _parse_key(key), _parse_redeals(value)
            if times:
                calendar.redeals.setdefault(day, {})[game] = times


def _line_of(text: str, keys: Sequence[str]) -> int:
    """TOML parsers keep no positions, so this looks for each key in turn, outside comments."""
    lines, at = [line.partition("#")[0] for line in text.split("\n")], 0
    for key in keys:
        at = next((number for number in range(at, len(lines)) if key in lines[number]), at)
    return at + 1


def parse_calendar(text: str, name: str) -> Calendar:
    calendar = Calendar()
    try:
        for keys, value in _walk(tomllib.loads(text)):
            _enter(calendar, keys, value)
    except tomllib.TOMLDecodeError as error:
        cause = str(error).replace("at end of document", f"at line {len(text.rstrip().splitlines())}")
        raise BadInput(f"{name} is not valid TOML: {cause}") from None
    except RecursionError:
        raise BadInput(f"{name} is nested too deeply") from None
    except BadInput as error:
        raise BadInput(f"{name}, line {_line_of(text, keys)}: {error}") from None
    return calendar


def read_calendar(path: Path) -> Calendar:
    return parse_calendar(read_text(path), str(path))
