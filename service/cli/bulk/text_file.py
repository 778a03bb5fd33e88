"""The lines of a file that a user gives, each with its number."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import TextIO

from service.cli.arguments import check_is_text
from service.games.board_text import Line
from service.games.errors import BadInput

MAX_LINE = 100_000


def fault(line: int, cause: object) -> BadInput:
    return BadInput(f"line {line}: {cause}")


def lines(start: str, rest: TextIO) -> Iterator[Line]:
    """`start` is what has been read already, to tell the file's form."""
    read_line = partial(rest.readline, MAX_LINE + 1)
    for number, line in enumerate(chain(io.StringIO(start + read_line()), iter(read_line, "")), 1):
        check_is_text(line)
        if len(line) > MAX_LINE:
            raise fault(number, f"it is longer than {MAX_LINE:,} characters; write one seed or board a line")
        yield number, line.lstrip("\ufeff")  # Files joined end to end keep each one's byte-order mark.
