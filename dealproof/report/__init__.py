"""One page about some levels, for people who run no commands. It needs no network and no other file."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dealproof.report.pictures import picture

SHARES = ("win_rate", "chance", "close")


class Entry(NamedTuple):
    label: str
    row: Mapping[str, object]
    """A column for each figure, but for `margin`, which stands beside the win rate, and `skill`, which is said once."""
    layout: Mapping[str, Any]
    """A layout or a shape, as JSON."""
    asked: Mapping[str, float] = {}
    """The shares that a plan asked for."""


def percent(share: float) -> str:
    """Only what is impossible or certain is shown as 0.0% or 100.0%."""
    return f"{100 * share:.2g}%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 - 1e-9 else f"{share:.1%}"


def page(title: str, entries: Sequence[Entry]) -> str:
    import jinja2

    pages = jinja2.Environment(loader=jinja2.PackageLoader(__name__), autoescape=True, trim_blocks=True)
    pages.filters["percent"] = percent
    names = list(dict.fromkeys(name for entry in entries for name in entry.row))
    made = [name for name in SHARES if any(entry.row.get(name) is not None for entry in entries)]
    pictures = [picture(entry.layout) for entry in entries]
    return pages.get_template("page.html").render(
        title=title,
        entries=entries,
        names=names,
        shares=SHARES,
        charted=[name for name in made if name == made[0] or any(name in entry.asked for entry in entries)],
        pictures=pictures,
        # Levels on one table share its drawing, which keeps the page small.
        drawings={drawing: at for at, drawing in enumerate(dict.fromkeys(each.drawing for each in pictures))},
    )
