"""The values of a JSON file of any size: one, or one after another as in NDJSON, or an array of objects."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

import msgspec

from dealproof.errors import BadInput
from dealproof.files.text_file import fault

MAX_VALUE = 1_000_000


class _Written(float):
    """A number with a fraction or an exponent. It prints as it was written, so that it is never rounded into a seed."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


_DECODER = json.JSONDecoder(parse_float=_Written, parse_constant=_Written)
# What stands between two values, outside an array of objects and inside one. The group enters or leaves the array.
_GAPS = re.compile(r"[\s\ufeff]*(\[(?=\s*\{))?"), re.compile(r"[\s,]*(\])?")


def with_numbers(value: object) -> object:
    """For coordinates and the like, where a fraction is just a number, and 8.0 is 8."""
    try:
        return msgspec.to_builtins(value, enc_hook=lambda number: int(number) if number.is_integer() else float(number))
    except RecursionError:
        raise BadInput("its JSON is nested too deeply") from None


def json_values(stream: TextIO, text: str = "") -> Iterator[tuple[str, object]]:
    """Each value, with the words that say where it is. `text` is what has been read already."""
    at, line, entry, is_in_array = 0, 1, 0, False
    while True:
        if len(text) - at <= MAX_VALUE and (more := stream.read(2 * MAX_VALUE)):
            text, at = text[at:] + more, 0
        if at == len(text):
            break
        if (gap := _GAPS[is_in_array].match(text, at)) and gap[0]:
            end, is_in_array = gap.end(), is_in_array != bool(gap[1])
        else:
            value, end = _decode(text, at, line)
            entry = entry + 1 if is_in_array else 0
            yield f"line {line}, entry {entry}" if entry else f"line {line}", value
        line, at = line + text.count("\n", at, end), end
    if is_in_array:
        raise fault(line, f"the file is cut short: a comma or ] must follow entry {entry}")


def _decode(text: str, at: int, line: int) -> tuple[object, int]:
    try:
        value, end = _DECODER.raw_decode(text, at)
    except json.JSONDecodeError as error:
        end = len(text) if error.msg.startswith("Unterminated") else error.pos
        if end - at <= MAX_VALUE:
            cause, below = error.msg.removesuffix(" at"), text.count("\n", at, error.pos)
            raise fault(line, f"what starts here is not valid JSON: {cause} on line {line + below}") from None
    except (RecursionError, ValueError):
        raise fault(line, "its JSON is nested too deeply, or has a number that is too long") from None
    if end - at > MAX_VALUE:
        raise fault(line, f"one JSON value may take {MAX_VALUE:,} characters; write an object a line")
    return value, end
