"""The small types of which every game's questions and answers are made."""

import datetime as dt
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, TypeAlias

from msgspec import Meta, Struct

from dealproof.errors import BadInput
from dealproof.numbering import MAX_NUMBER, MAX_SEED
from dealproof.parsing import PLAIN_NUMBERS, SEEDS

Verdict: TypeAlias = Literal["clearable", "unclearable", "unknown"]
Kind: TypeAlias = Literal["seeds", "practice", "pysol", "layouts"]
StockRule: TypeAlias = Literal["when-stuck", "any-time"]
Difficulty: TypeAlias = Literal["gentle", "easy", "medium", "hard", "expert"]

Seed: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEED, description="Stands for one shuffle.")]
Number: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_NUMBER, description="Stands for a practice deal.")]
Day: TypeAlias = Annotated[dt.date, Meta(description="Stands for the daily of a day that has begun.")]
Instant: TypeAlias = Annotated[dt.datetime, Meta(tz=True)]

MAX_LABEL = 255

# Stored formats rely on this order.
VERDICTS: tuple[Verdict, ...] = ("clearable", "unclearable", "unknown")
ITEMS: dict[Kind, range] = {"seeds": SEEDS, "practice": range(1, MAX_NUMBER + 1), "pysol": PLAIN_NUMBERS}
ITEM_NAMES: dict[Kind, str] = {"seeds": "seed", "practice": "practice number", "pysol": "PySolFC number"}


def as_label(text: str, field: str = "label") -> str:
    if len(text) > MAX_LABEL:
        raise BadInput(f"its {field} has {len(text):,} characters, and may have {MAX_LABEL}")
    # Half of a surrogate pair, from a JSON escape or a file's name, cannot be written as UTF-8.
    return text.encode(errors="replace").decode()


def figure(description: str, heading: str, chart: str = "") -> Meta:
    """For a figure that the summary of many rows gives under this heading: a probability's mean, or a count's range.

    With `chart`, it leaves out the zeros, and has a bar with that word for each of the lowest counts.
    """
    return Meta(description=description, extra={"heading": heading, "chart": chart})


class Printable(Struct):
    """Its `str` shows its cards, and so does a notebook."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Layout(Printable, dict=True, forbid_unknown_fields=True):
    """The base of each game's layout. Its `__dict__` may note where it came from, such as a file's label and seed."""

    def pack(self) -> bytes:
        """A stored format. It opens with each card's index in the ordered deck, in dealing order."""
        raise NotImplementedError

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        raise NotImplementedError


def picture(rows: Iterable[tuple[str, Iterable[str]]]) -> str:
    return "\n".join(f"{label:<12} {' '.join(words)}".rstrip() for label, words in rows)
