"""The lines of a file that a user gives, each with its number."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import TextIO, TypeAlias

from dealproof.errors import BadInput

Line: TypeAlias = tuple[int, str]
"""A line's number, counted from 1, and its text."""

MAX_LINE = 100_000
_NOT_UTF_8 = 'the file is not UTF-8 text: save it with the encoding UTF-8 or, from a spreadsheet, as "CSV UTF-8"'


@contextmanager
def reading(name: str) -> Iterator[TextIO]:
    """A UTF-8 file, or standard input for `-`. Whatever goes wrong meanwhile is BadInput, with the file's name."""
    source = sys.stdin.fileno() if name == "-" else name
    try:
        with open(source, encoding="utf-8-sig", closefd=name != "-") as stream:
            yield stream
    except (BadInput, OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error if isinstance(error, BadInput) else _NOT_UTF_8
        raise BadInput(cause if name == "-" else f"{name}: {cause}") from None


def fault(line: int, cause: object) -> BadInput:
    return BadInput(f"line {line}: {cause}")


def lines(stream: TextIO, start: str = "") -> Iterator[Line]:
    """`start` is what has been read already, to tell the file's form."""
    read_line = partial(stream.readline, MAX_LINE + 1)
    for number, line in enumerate(chain(io.StringIO(start + read_line()), iter(read_line, "")), 1):
        if len(line) > MAX_LINE:
            raise fault(number, f"it is longer than {MAX_LINE:,} characters; write one seed or board a line")
        yield number, line.lstrip("\ufeff")  # Files joined end to end keep each one's byte-order mark.
