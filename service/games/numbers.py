"""Whole numbers as users write them in a URL, a flag or a file."""

import re

from service.games.errors import BadInput, quoted
from service.games.shuffle import MAX_SEED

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


def parse_seed(text: str) -> int:
    """A seed in a file. "12.0" is how data frames write 12; "12.000" may be twelve thousand, and is refused."""
    return parse_whole(text if text.isdigit() else re.sub(r"^(\d+)\.00?$", r"\1", text.strip()), "a seed", SEEDS)
