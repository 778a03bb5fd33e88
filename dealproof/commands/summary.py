"""The summary that `verify` gives of many rows."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from dealproof.games.fields import VERDICTS, Verdict
from dealproof.rows import Task

BAR_WIDTH = 40
# Deals that leave more cards than this are charted together.
NEAR_MISS = 5


class Summary:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.verdicts, self.bands = Counter[Verdict](), Counter[str]()
        self.pars, self.misses = Counter[int](), Counter[int]()
        self.chances, self.total_chance, self.without_band, self.unfinished = 0, 0.0, 0, 0

    def add(self, rows: list[Any]) -> None:
        for row in rows:
            # A game that lacks a figure is taken to have worked it out.
            chance, left = getattr(row, "chance", False), getattr(row, "fewest_left", 0)
            self.verdicts[row.verdict] += 1
            self.unfinished += None in (chance, left) or (row.verdict == "clearable" and row.par is None)
            if isinstance(chance, float):
                self.chances, self.total_chance = self.chances + 1, self.total_chance + chance
                self.bands[row.difficulty] += 1
                self.without_band += row.verdict == "clearable" and not chance
            if row.par is not None:
                self.pars[row.par] += 1
            if left:
                self.misses[left] += 1

    def lines(self, seconds: float) -> Iterator[str]:
        game, total = self.task.game, self.verdicts.total()
        counts = (f"{self.verdicts[each]:,} {each} ({self.verdicts[each] / total:.1%})" for each in VERDICTS)
        subject = ", ".join(filter(None, [game.title, "your table" * game.has_own_shape, self.task.rule]))
        yield f"{subject}: {total:,} row{'s' * (total != 1)} in {seconds:.1f} s; {', '.join(counts)}"
        yield from _chart({band: self.bands[band] for band in game.difficulties})
        if self.without_band:
            yield f"  no band {self.without_band:,} more can be cleared, only by turning the stock while a card fits"
        if self.chances:
            among = f" of the {self.chances:,} that have one" if self.chances < total else ""
            yield f"  chance  mean {self.total_chance / self.chances:.3g}{among}"
        if self.pars:
            yield f"  par     {_spread(self.pars)}"
        if self.misses:
            yield f"  Those that cannot be cleared leave, at the fewest, these many cards: {_spread(self.misses)}"
            near = {f"{left} left": self.misses[left] for left in range(1, NEAR_MISS + 1)}
            yield from _chart(near | {"more": self.misses.total() - sum(near.values())})
        if self.unfinished:
            way = "raise --effort" if game.effort else "add --figures"
            yield f"  {self.unfinished:,} rows have figures that were not worked out: {way} for those."
        if self.verdicts["unknown"]:
            yield "  A higher --effort searches further, and may decide the unknown ones."


def _spread(counts: Counter[int]) -> str:
    mean = sum(value * count for value, count in counts.items()) / counts.total()
    return f"{min(counts):,} to {max(counts):,}, mean {mean:,.1f}"


def _chart(counts: Mapping[str, int]) -> Iterator[str]:
    total, block = sum(counts.values()), "█" if sys.stderr.encoding.lower() == "utf-8" else "#"
    for name, count in counts.items() if total else ():
        bar = block * -(-BAR_WIDTH * count // max(counts.values()))
        yield f"  {name:<8}{count:>{len(f'{total:,}')},} {count / total:>6.1%} {bar}".rstrip()
