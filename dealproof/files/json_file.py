"""The values of a JSON file of any size: one, or one after another as in NDJSON, or an array of objects."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import TextIO

from dealproof.files.text_file import fault

MAX_VALUE = 1_000_000

_SPACE = re.compile(r"[\s\ufeff]*")
_ARRAY_OF_OBJECTS = re.compile(r"\[\s*\{")
# A number with a fraction or an exponent stays as it was written, so that it is never rounded into a seed.
_DECODER = json.JSONDecoder(parse_float=str, parse_constant=str)


class _Window:
    """A place in a file, with at least MAX_VALUE characters beyond it in memory, unless the file ends sooner."""

    def __init__(self, start: str, rest: TextIO) -> None:
        self._text, self._rest, self._at = start, rest, 0
        self._is_all_read = False
        self.line = 1

    def _move_to(self, at: int) -> None:
        self.line += self._text.count("\n", self._at, at)
        self._at = at
        if len(self._text) - at <= MAX_VALUE and not self._is_all_read:
            more = self._rest.read(2 * MAX_VALUE)
            self._text, self._at, self._is_all_read = self._text[at:] + more, 0, len(more) < 2 * MAX_VALUE

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            assert space
            self._move_to(space.end())
            if not (character := self._text[self._at : self._at + 1]).isspace():
                return character

    def take(self, character: str) -> bool:
        if is_next := self.peek() == character:
            self._move_to(self._at + 1)
        return is_next

    def is_at_array_of_objects(self) -> bool:
        return bool(_ARRAY_OF_OBJECTS.match(self._text, self._at))

    def value(self) -> object:
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            end = len(self._text) if error.msg.startswith("Unterminated") else error.pos
            if end - self._at <= MAX_VALUE:
                line = self.line + self._text.count("\n", self._at, error.pos)
                cause = f"{error.msg.removesuffix(' at')} on line {line}"
                raise fault(self.line, f"what starts here is not valid JSON: {cause}") from None
        except (RecursionError, ValueError):
            raise fault(self.line, "its JSON is nested too deeply, or has a number that is too long") from None
        if end - self._at > MAX_VALUE:
            raise fault(self.line, f"one JSON value may take {MAX_VALUE:,} characters; write an object a line")
        self._move_to(end)
        return value


def json_values(start: str, rest: TextIO) -> Iterator[tuple[str, object]]:
    """Each value, with the words that say where it is."""
    window = _Window(start, rest)
    while window.peek():
        if not window.is_at_array_of_objects():
            yield f"line {window.line}", window.value()
            continue
        window.take("[")
        for place in count(1):
            window.peek()
            yield f"line {window.line}, entry {place}", window.value()
            if not window.take(","):
                break
        if not window.take("]"):
            raise fault(window.line, f"the array is not valid JSON: a comma or ] must follow entry {place}")
