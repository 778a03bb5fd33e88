"""PySolFC's game numbers, as it shows and accepts them.

It has two series: plain numbers of up to 20 digits, and `ms1` onwards, which it shuffles as Microsoft's FreeCell does.
Here `ms` n is the integer MS + n, so that both series can be counted through and stored alike.
"""

import re

from service.games.errors import BadInput, quoted
from service.games.numbers import parse_whole
from service.games.shuffle import MAX_SEED

PLAIN_NUMBERS = range(1, 10**20)
MS_NUMBERS = range(1, 2**33)
MS = 10**21

# PySolFC drops all punctuation. In a short number it is dropped only as a thousands separator, because "1-500" or
# "12.5" is more likely a slip. The numbers that PySolFC draws at random have at least 17 digits.
_PUNCTUATED = re.compile(r"\d{1,3}([.,]\d{3})+|(\d[-.,]?){16,}\d")


def parse_pysol(text: str) -> int:
    squeezed = re.sub(r"[\s#_]", "", text).lower().removesuffix("l")
    if squeezed.startswith("ms"):
        return MS + parse_whole(squeezed[2:], "a PySolFC number after ms", MS_NUMBERS)
    digits = re.sub(r"[-.,]", "", squeezed) if _PUNCTUATED.fullmatch(squeezed) else squeezed
    return parse_whole(digits, "a PySolFC number", PLAIN_NUMBERS)


def pysol_json(number: int) -> int | str:
    """A string wherever JavaScript would round a number."""
    return number if number <= MAX_SEED else f"ms{number - MS}" if number > MS else str(number)


def check_series(first: int, last: int) -> None:
    """Refuse a range that leaves the series in which it starts."""
    if not (last - MS in MS_NUMBERS if first > MS else last in PLAIN_NUMBERS):
        end = f"ms{MS_NUMBERS[-1]}" if first > MS else PLAIN_NUMBERS[-1]
        raise BadInput(f"PySolFC numbers from {quoted(pysol_json(first))} run to {end}, and no further")
