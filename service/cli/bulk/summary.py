"""What `verify` says of its rows, for people."""

import sys
from collections import Counter

from dealproof.bulk.rows import Task
from dealproof.games.fields import VERDICTS, Verdict
from dealproof.games.types import Row
from service.cli.display import rule_in_words, rule_notes

BAR_WIDTH = 40


class Summary:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.verdicts = Counter[Verdict]()
        self.bands = Counter[str | None]()
        self.pars = Counter[int]()

    def add(self, rows: list[Row]) -> None:
        self.verdicts.update([row.verdict for row in rows])
        self.bands.update([getattr(row, "difficulty", None) for row in rows])
        self.pars.update([row.par for row in rows if row.par is not None])

    def text(self, seconds: float, is_game_chosen: bool) -> str:
        game, total = self.task.game, self.verdicts.total()
        counts = (f"{self.verdicts[each]:,} {each} ({self.verdicts[each] / total:.1%})" for each in VERDICTS)
        subject = f"{game.title}, {self.task.rule}" if self.task.rule else game.title
        lines = [f"{subject}: {total:,} rows in {seconds:.1f} s; {', '.join(counts)}", *self._chart()]
        if (
            self.pars
            and game.difficulties
            and (count := self.verdicts["clearable"] - self.bands.total() + self.bands[None])
        ):
            lines.append(
                f"  {'no band':<8}{count:,} more can be cleared, but only by turning the stock while a card fits"
            )
        if self.verdicts["unknown"]:
            lines.append("  A higher --effort searches further, and may decide the unknown ones.")
        if self.verdicts["clearable"] and not self.pars:
            lines.append("  These rows have no par, chance or band: add --figures for those.")
        if self.pars:
            mean = sum(par * count for par, count in self.pars.items()) / self.pars.total()
            lines.append(f"  {'par':<8}{min(self.pars):,} to {max(self.pars):,}, mean {mean:,.1f}")
        lines.append(rule_in_words(self.task))
        return "\n".join(lines + rule_notes(self.task, self.verdicts["unclearable"], is_game_chosen))

    def _chart(self) -> list[str]:
        """Each band's share of the rows that have one."""
        counts = {band: self.bands[band] for band in self.task.game.difficulties}
        if not (total := sum(counts.values())):
            return []
        block = "█" if sys.stderr.encoding.lower() == "utf-8" else "#"
        most, width = max(counts.values()), len(f"{total:,}")
        return [
            f"  {band:<8}{count:>{width},} {count / total:>6.1%} {block * -(-BAR_WIDTH * count // most)}".rstrip()
            for band, count in counts.items()
        ]
