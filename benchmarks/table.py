"""A measured row, and the table that rows make."""

from collections.abc import Iterable
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    measured: str
    beside: str = ""
    result: str = ""
    target: str = ""
    is_met: bool | None = None


def at_least(what: str, measured: str, beside: str, ratio: float, target: float) -> Row:
    return Row(what, measured, beside, f"{ratio:.{0 if ratio > 20 else 2}f}×", f"≥ {target:g}×", ratio >= target)


def at_most(what: str, measured: str, beside: str, ratio: float, target: float) -> Row:
    return Row(what, measured, beside, f"{ratio:.2f}×", f"≤ {target:g}×", ratio <= target)


def print_table(rows: Iterable[Row]) -> None:
    """Markdown, a row as soon as it is measured."""
    print("| what | measured | beside | ratio | target |\n|---|---|---|---|---|", flush=True)
    for row in rows:
        verdict = {True: ", met", False: ", **missed**", None: ""}[row.is_met]
        print(f"| {row.what} | {row.measured} | {row.beside} | {row.result} | {row.target}{verdict} |", flush=True)
