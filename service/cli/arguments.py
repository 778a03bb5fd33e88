"""The flags that say which seeds or deals a command is about."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TextIO

from service.games.catalogue import DEFAULT_GAME, find_game
from service.games.errors import BadInput, quoted
from service.games.game import ITEM_NAMES, ITEMS, AnyGame, Kind, Rule
from service.games.numbers import parse_whole
from service.games.pysol_numbers import check_series, parse_pysol


def parse_game(name: str | None, stock_rule: str | None) -> tuple[AnyGame, Rule]:
    game = find_game(name or DEFAULT_GAME)
    try:
        return game, game.parse_rule(stock_rule)
    except BadInput as error:
        raise BadInput(f"--stock-rule: {error}") from None


def pick_one(game: AnyGame, flags: Mapping[Kind, str | None], other: str | None, usage: str) -> tuple[Kind, str] | None:
    """The one flag given, or None if `other` is given instead."""
    given = [(kind, text) for kind, text in flags.items() if text is not None]
    if len(given) + (other is not None) != 1:
        raise BadInput(f"give exactly one of {usage}")
    if given and given[0][0] not in game.kinds:
        raise BadInput(f"--{given[0][0]} does not apply to {game.name}")
    return given[0] if given else None


def parse_item(kind: Kind, text: str) -> int:
    if kind == "pysol":
        return parse_pysol(text)
    return parse_whole(text.strip(), f"a {ITEM_NAMES[kind]}", ITEMS[kind])


def parse_span(kind: Kind, text: str) -> range:
    """`A..B` with both ends included, or one number."""
    first, dots, last = text.partition("..")
    try:
        span = range(parse_item(kind, first), parse_item(kind, last if dots else first) + 1)
    except BadInput as error:
        raise BadInput(f"--{kind} takes a range such as 1..1000: {error}") from None
    if not span:
        raise BadInput(f"--{kind} {quoted(text)} runs backwards")
    if kind == "pysol":
        check_series(span.start, span.stop - 1)
    if span.stop - span.start > sys.maxsize:
        raise BadInput(f"--{kind} {quoted(text)} is too long a range ever to finish")
    return span


def check_difficulty(game: AnyGame, kind: Kind | None, difficulty: str | None) -> None:
    game.check_difficulty(difficulty)
    if difficulty is not None and kind != "practice":
        raise BadInput("--difficulty chooses practice deals, so it applies only with --practice")


@contextmanager
def reading(name: str) -> Iterator[TextIO]:
    """A UTF-8 file, or standard input for `-`. A stray byte in a title or a note does no harm."""
    source = sys.stdin.fileno() if name == "-" else name
    with open(source, encoding="utf-8-sig", errors="replace", closefd=name != "-") as stream:
        yield stream


def check_is_text(text: str) -> None:
    if "\0" in text:
        raise BadInput("the file is not UTF-8 text (perhaps UTF-16, or a workbook): save it as UTF-8 text or CSV")
