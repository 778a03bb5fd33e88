"""The flags that say which seeds or deals a command is about."""

import sys
from collections.abc import Mapping

from dealproof.errors import BadInput, quoted
from dealproof.files.shape_file import with_shape_file
from dealproof.games.catalogue import DEFAULT_GAME, find_game
from dealproof.games.fields import ITEM_NAMES, ITEMS, Kind, StockRule
from dealproof.games.patience import EFFORTS, Patience
from dealproof.parsing import check_series, parse_pysol, parse_whole


def parse_game(
    name: str | None, stock_rule: str | None, effort: int = 1, table: str | None = None
) -> tuple[Patience, StockRule | None]:
    """A table implies its game."""
    game = find_game(name or DEFAULT_GAME) if table is None else with_shape_file(find_game(name or "tripeaks"), table)
    game = game.with_effort(parse_whole(str(effort), "--effort", EFFORTS))
    try:
        return game, game.parse_stock_rule(stock_rule)
    except BadInput as error:
        raise BadInput(f"--stock-rule: {error}") from None


def pick_one(
    game: Patience, flags: Mapping[Kind, str | None], other: str | None, usage: str
) -> tuple[Kind, str] | None:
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


def check_difficulty(game: Patience, kind: Kind | None, difficulty: str | None) -> None:
    game.check_difficulty(difficulty)
    if difficulty is not None and kind != "practice":
        raise BadInput("--difficulty chooses practice deals, so it applies only with --practice")
