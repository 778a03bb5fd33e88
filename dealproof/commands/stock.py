"""`dealproof stock`: how the size of a table's stock changes its deals."""

from dataclasses import replace
from typing import Annotated, Literal

from cyclopts import Parameter
from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.table import Table

from dealproof.commands.arguments import parse_game, parse_jobs, split_range
from dealproof.commands.designer import PlayerFlags, with_margin
from dealproof.commands.flags import GameFlags
from dealproof.commands.output import format_for, parse_out, progress, writing
from dealproof.design.stock import StockRow, stock_row
from dealproof.games.pile.table import MAX_STOCK
from dealproof.games.pile.tripeaks import with_stock
from dealproof.parsing import parse_whole, whole
from dealproof.rows import encode_rows


def stock(
    sizes: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    rules: GameFlags = GameFlags(),
    count: int = 1000,
    simulated: PlayerFlags = PlayerFlags(),
    jobs: int | None = None,
    format: Literal["text", "ndjson", "csv"] | None = None,
    out: str | None = None,
) -> None:
    """
    Args:
        sizes: The sizes of stock to try, such as 8..20.
        count: How many seeds to prove at each size.
        jobs: Processes to use. Default: one for each core.
        format: Default: text, or with --out, csv if it ends in .csv and otherwise ndjson.
        out: Write the rows to this file, once all are done.
    """
    game, rule = parse_game(replace(rules, game=rules.game or "tripeaks"))
    first, last = sorted(parse_whole(end.strip(), "a stock's size", range(MAX_STOCK + 1)) for end in split_range(sizes))
    games = [with_stock(game, size) for size in range(first, last + 1)]
    seeds, player, processes = range(whole(count, "--count", range(1, 100_001))), simulated.parse(), parse_jobs(jobs)
    path = None if out is None else parse_out(out, filter(None, [rules.table, rules.cards]))
    format = format or (format_for(path) if path else "text")
    with writing(path) as stream:
        with progress("Proving", len(games) * (2 * len(seeds) + player.games)) as bar:
            rows = [stock_row(each, rule, seeds, player, processes, bar.update) for each in games]
        stream.write(
            _chart(rows, path is None).encode() if format == "text" else encode_rows(format, rows, with_header=True)
        )


def _chart(rows: list[StockRow], may_have_colour: bool) -> str:
    shown = Table("stock", "clearable", "mean chance", "close", "win rate", "", box=None, pad_edge=False)
    for column in shown.columns:
        column.justify = "right" if column.header else "left"
    for row in rows:
        clearable = "?" if row.clearable is None else f"{row.clearable:.1%}"
        chance = "?" if row.chance is None else f"{row.chance:.3f}"
        win_rate = with_margin(row.win_rate, row.margin), ProgressBar(1, row.win_rate, width=20)
        shown.add_row(str(row.stock), clearable, chance, f"{row.close:.1%}", *win_rate)
        if "?" in (clearable, chance):
            shown.caption = "? is past the solver's budget for some seeds. Raise --effort to work it out."
    console = Console(force_terminal=None if may_have_colour else False)
    with console.capture() as captured:
        console.print(shown)
    return captured.get()
