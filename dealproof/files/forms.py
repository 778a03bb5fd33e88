"""The board files that each game reads and writes."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct

from dealproof.files import accordion_boards, golf_boards
from dealproof.files.board_text import Line
from dealproof.games.patience import Patience
from dealproof.games.table.golf import Golf


class Forms(NamedTuple):
    read_json: Callable[[object], Struct]
    """A checked layout from decoded JSON: this API's, alone or under `layout`, or another solver's."""
    read_boards: Callable[[Iterable[Line]], Iterator[Struct]]
    """The checked layouts of a text that holds one board or many. It is refused if it holds none."""
    write_board: Callable[[Any], str]


def forms(game: Patience) -> Forms:
    if isinstance(game, Golf):
        read_json = partial(golf_boards.read_json, game=game.name)
        return Forms(read_json, golf_boards.read_boards, golf_boards.write_board_text)
    return Forms(accordion_boards.read_json, accordion_boards.read_boards, accordion_boards.write_board)
