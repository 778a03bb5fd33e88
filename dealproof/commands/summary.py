"""The summary that `verify` gives of many rows."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import msgspec.inspect

from dealproof.games.answers import Row
from dealproof.games.fields import VERDICTS, Verdict
from dealproof.rows import Task

BAR_WIDTH = 40
# Counts above this one are charted together.
CHARTED = 5


@dataclass
class _Figure:
    """The values of one figure, with what `fields.figure` says of it. Probabilities are only summed."""

    heading: str
    chart: str
    counts: Counter[int] = field(default_factory=Counter)
    known: int = 0
    total: float = 0

    def add(self, values: list[Any]) -> None:
        self.known, self.total = self.known + len(values), self.total + sum(values)
        if values and isinstance(values[0], int):
            self.counts.update(filter(None, values) if self.chart else values)

    def lines(self, rows: int) -> Iterator[str]:
        if counts := self.counts:
            yield f"  {self.heading:<7} {min(counts):,} to {max(counts):,}, mean {self.total / counts.total():,.1f}"
            near = {f"{count} {self.chart}": counts[count] for count in range(1, CHARTED + 1)}
            yield from _chart(near | {"more": counts.total() - sum(near.values())}) if self.chart else ()
        elif self.known and not self.chart:
            among = f" of the {self.known:,} that have one" if self.known < rows else ""
            yield f"  {self.heading:<7} mean {self.total / self.known:.3g}{among}"


def _figures(row: type[Row]) -> Iterator[tuple[str, _Figure]]:
    for each in msgspec.structs.fields(row):
        kind = msgspec.inspect.type_info(each.type)
        for choice in getattr(kind, "types", [kind]):
            if isinstance(choice, msgspec.inspect.Metadata) and choice.extra:
                yield each.name, _Figure(**choice.extra)


class Summary:
    def __init__(self, task: Task) -> None:
        self.task, self.figures = task, dict(_figures(task.game.types.row))
        self.verdicts, self.bands = Counter[Verdict](), Counter[str]()
        self.without_band = self.unfinished = 0

    def add(self, rows: list[Any]) -> None:
        self.verdicts.update(map(attrgetter("verdict"), rows))
        unfinished = set[int]()
        for name, figure in self.figures.items():
            values = list(map(attrgetter(name), rows))
            figure.add([value for value in values if value is not None])
            # Only a deal that can be cleared has a par.
            missing = (at for at, value in enumerate(values) if value is None)
            unfinished.update(at for at in missing if name != "par" or rows[at].verdict == "clearable")
        self.unfinished += len(unfinished)
        if self.task.game.difficulties:
            self.bands.update(map(attrgetter("difficulty"), rows))
            self.without_band += sum([row.verdict == "clearable" for row in rows if row.chance == 0])

    def lines(self, seconds: float) -> Iterator[str]:
        game, total = self.task.game, self.verdicts.total()
        counts = (f"{self.verdicts[each]:,} {each} ({self.verdicts[each] / total:.1%})" for each in VERDICTS)
        subject = ", ".join(filter(None, [game.title, "your table" * game.has_own_shape, self.task.rule]))
        yield f"{subject}: {total:,} row{'s' * (total != 1)} in {seconds:.1f} s; {', '.join(counts)}"
        yield from _chart({band: self.bands[band] for band in game.difficulties})
        if self.without_band:
            yield f"  no band {self.without_band:,} more can be cleared, only by turning the stock while a card fits"
        for figure in sorted(self.figures.values(), key=lambda figure: bool(figure.counts)):
            yield from figure.lines(total)
        if self.unfinished:
            way = "raise --effort" if game.effort else "add --figures"
            yield f"  {self.unfinished:,} rows have figures that were not worked out: {way} for those."
        if self.verdicts["unknown"]:
            yield "  A higher --effort searches further, and may decide the unknown ones."


def _chart(counts: Mapping[str, int]) -> Iterator[str]:
    total, block = sum(counts.values()), "█" if sys.stderr.encoding.lower() == "utf-8" else "#"
    for name, count in counts.items() if total else ():
        bar = block * -(-BAR_WIDTH * count // max(counts.values()))
        yield f"  {name:<8}{count:>{len(f'{total:,}')},} {count / total:>6.1%} {bar}".rstrip()
