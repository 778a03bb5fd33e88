"""Release 0.2.0's functions for a text that holds one board. The library reads files as streams, and needs none."""

from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from dealproof.errors import BadInput
from dealproof.files import accordion_boards, golf_boards
from dealproof.files.board_json import is_json
from dealproof.files.board_text import numbered
from dealproof.games.accordion.rules import AccordionLayout
from dealproof.games.golf.rules import GolfLayout

T = TypeVar("T")


def parse_json(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        raise BadInput(f"the board is not valid JSON: {error}") from None
    except RecursionError:
        raise BadInput("the board's JSON is nested too deeply") from None


def only_board(boards: Iterable[T]) -> T:
    first, *others = boards
    if others:
        raise BadInput(f"this text holds {len(others) + 1} boards, where one is wanted")
    return first


def read_accordion_board(text: str) -> AccordionLayout:
    text = text.removeprefix("\ufeff")
    if is_json(text):
        return accordion_boards.read_json(parse_json(text))
    return only_board(accordion_boards.read_boards(numbered(text)))


def read_board_text(text: str) -> GolfLayout:
    return only_board(golf_boards.read_boards(numbered(text)))
