"""Whole numbers, PySolFC's numbers and dates, as users write them in a URL, a flag or a file."""

import operator
import re
from contextlib import suppress
from datetime import date
from typing import Any, SupportsIndex

from dealproof.errors import BadInput, quoted
from dealproof.numbering import FIRST_DAY, LAST_DAY, MAX_SEED

SEEDS = range(MAX_SEED + 1)

_FAULTS = {
    r"": "it is empty",
    r"[-−]\d.*": "it is negative",
    r"\d+([.,]\d+)?[eE][-+]?\d+": "it is in scientific notation, so a spreadsheet may have dropped digits",
    r"\d{1,3}([.,'’_\s]\d{3})+": "it has a thousands separator or a fraction",
    r"\d*[.,]\d+": "it has a fraction",
}


def parse_whole(text: str, name: str, allowed: range) -> int:
    """Plain digits within `allowed`. Anything else raises BadInput with the cause, and is never rounded."""
    if text.isascii() and text.isdigit():
        digits = text.lstrip("0") or "0"
        if len(digits) <= 20 and int(digits) in allowed:
            return int(digits)
        fault = "it is out of range"
    else:
        faults = (fault for pattern, fault in _FAULTS.items() if re.fullmatch(pattern, text[:60]))
        fault = next(faults, "it is not written in digits")
    raise BadInput(f"{name} must be a whole number from {allowed[0]} to {allowed[-1]}, not {quoted(text)}: {fault}")


def whole(value: Any, name: str, allowed: range) -> int:
    """Any kind of integer, NumPy's too. Its digits are for `parse_whole`."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex) or getattr(value, "shape", ()) != ():
        raise BadInput(f"{name} must be a whole number, not the {type(value).__name__} {quoted(value)}")
    # Python refuses to write out a number of thousands of digits.
    return parse_whole(str(max(-(10**40), min(operator.index(value), 10**40))), name, allowed)


def parse_share(value: Any, name: str, may_be_zero: bool = False, most: float = 1) -> float:
    """A number up to `most`, or its text as a spreadsheet shows it in any country."""
    with suppress(TypeError, ValueError, OverflowError):
        number = value.strip().replace(",", ".") if isinstance(value, str) else value
        share = (
            float(number[:-1].strip() + "e-2") if isinstance(number, str) and number.endswith("%") else float(number)
        )
        if not isinstance(value, bool) and (0 < share <= most or (share == 0 and may_be_zero)):
            return share
    limits = f"from 0 to {most}" if may_be_zero else f"above 0 and at most {most}"
    raise BadInput(f"{name} is a number {limits}, written as 0.25 or 25%, not {quoted(value)}")


def parse_cell(text: str, name: str, allowed: range) -> int:
    """A number in a file. "12.0" is how data frames write 12; "12.000" may be twelve thousand, and is refused."""
    return parse_whole(text if text.isdigit() else re.sub(r"^(\d+)\.00?$", r"\1", text.strip()), name, allowed)


def parse_seed(text: str) -> int:
    return parse_cell(text, "a seed", SEEDS)


# PySolFC has two series: plain numbers of up to 20 digits, and `ms1` onwards, which it shuffles as Microsoft's
# FreeCell does. Here `ms` n is the integer MS + n, so that both series can be counted through and stored alike.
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


def parse_day(text: str) -> date:
    """The causes are fixed words, because Python's own differ from version to version."""
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
        raise BadInput(f"date {quoted(text)} is not a date: write it as YYYY-MM-DD")
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise BadInput(f"date {quoted(text)} is not a date: there is no such year, month or day") from None


def parse_daily_date(text: str) -> date:
    if not FIRST_DAY <= (day := parse_day(text)) <= LAST_DAY:
        raise BadInput(f"there is no daily for {day}: dates run from {FIRST_DAY} to {LAST_DAY}")
    return day
