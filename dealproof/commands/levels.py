"""`dealproof levels` and `dealproof stock`: the commands for those who design levels."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean
from typing import Annotated, Any, Literal

import msgspec
from cyclopts import Parameter
from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.table import Table

from dealproof import Game
from dealproof.commands.arguments import parse_game, parse_jobs, split_range
from dealproof.commands.flags import Effort, GameFlags, InputFile, StockRuleFlag, TableFlag
from dealproof.commands.output import format_for, parse_out, progress, writing
from dealproof.errors import BadInput, quoted
from dealproof.files.input_files import read_column
from dealproof.games.fields import ITEMS
from dealproof.games.pile.table import MAX_STOCK
from dealproof.levels import MAX_LEVELS, WITHIN, geometric_curve, is_chance, make_levels
from dealproof.parsing import parse_whole
from dealproof.rows import encode_rows

_Text = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


def _parse_chance(text: str, name: str = "a chance") -> float:
    """As a spreadsheet shows one, in any country."""
    number = text.strip().replace(",", ".")
    with suppress(ValueError):
        chance = float(number[:-1]) / 100 if number.endswith("%") else float(number)
        if is_chance(chance):
            return chance
    raise BadInput(f"{name} is above 0 and at most 1, written as 0.25 or 25%, not {quoted(text)}")


def levels(
    file: InputFile = None,
    /,
    *,
    count: _Text = None,
    chance: _Text = None,
    rules: GameFlags = GameFlags(),
    within: str = f"{WITHIN:.0%}",
    first_seed: _Text = None,
    jobs: int | None = None,
    format: Literal["ndjson", "csv"] | None = None,
    out: str | None = None,
) -> None:
    """
    Args:
        file: Instead of --count and --chance, a list of chances, or a table with a column called chance.
        count: How many levels to make.
        chance: The chances of the first level and the last, such as 0.8..0.01. Between them the curve is geometric.
        within: How far a level's chance may be from the one asked for, as a share of that.
        first_seed: Seeds are tried upwards from this one. Default: 0.
        jobs: Processes to use. Default: one for each core.
        format: Default: csv if --out ends in .csv, otherwise ndjson.
        out: Write the levels to this file, once all are found.
    """
    chosen, rule = parse_game(rules)
    if file is None and count is not None and chance is not None:
        first, last = map(_parse_chance, split_range(chance))
        chances = geometric_curve(first, last, parse_whole(count, "--count", range(1, MAX_LEVELS + 1)))
    elif file is not None and count is chance is None:
        chances = read_column(file, "chance", _parse_chance)
    else:
        raise BadInput("give either a curve, as in --count 500 --chance 0.8..0.01, or a file of chances")
    seed = parse_whole(first_seed or "0", "--first-seed", ITEMS["seeds"])
    path = None if out is None else parse_out(out, filter(None, [file, rules.table]))
    format = format or format_for(path)
    with writing(path) as stream:
        with progress("Finding levels", len(chances)) as bar:
            pack = make_levels(
                chosen, chances, _parse_chance(within, "--within"), seed, rule, parse_jobs(jobs), bar.update
            )
        stream.write(encode_rows(format, pack, with_header=True))
    ends = f"from a chance of {pack[0].chance:.3g} to {pack[-1].chance:.3g}"
    print(f"{len(pack):,} {chosen.title} level{'s' * (len(pack) > 1)} under {rule}, {ends}.", file=sys.stderr)
    print(chosen.rule_in_words(), file=sys.stderr)
    if no_par := sum(level.par is None for level in pack):
        print(f"Each has a solution, but the par of {no_par:,} was not worked out: raise --effort.", file=sys.stderr)
    after = max(level.seed or 0 for level in pack) + 1
    print(f"For more levels that repeat none of these, add --first-seed {after}.", file=sys.stderr)


def stock(
    sizes: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    table: TableFlag = None,
    count: int = 1000,
    stock_rule: StockRuleFlag = None,
    effort: Effort = 1,
    jobs: int | None = None,
) -> None:
    """
    Args:
        sizes: The sizes of stock to try, such as 8..20.
        count: How many seeds to prove at each size.
        jobs: Processes to use. Default: one for each core.
    """
    chosen: Any
    chosen, rule = parse_game(GameFlags(game="tripeaks", table=table, stock_rule=stock_rule, effort=effort))
    first, last = sorted(parse_whole(end.strip(), "a stock's size", range(MAX_STOCK + 1)) for end in split_range(sizes))
    seeds = range(parse_whole(str(count), "--count", range(1, 100_001)))
    shown = Table("stock", "clearable", "", "mean chance", "", box=None, pad_edge=False)
    for column in shown.columns:
        column.justify = "right" if column.header else "left"
    with progress("Proving", last - first + 1) as bar:
        for size in range(first, last + 1):
            game = Game("tripeaks", table=msgspec.to_builtins(chosen.shape) | {"stock": size})
            rows = game.verify(seeds, stock_rule=rule, effort=effort, jobs=parse_jobs(jobs))
            verdicts, chances = zip(*[(row["verdict"], row["chance"]) for row in rows], strict=True)
            cleared = [None if verdict == "unknown" else verdict == "clearable" for verdict in verdicts]
            shown.add_row(str(size), *_mean_and_bar(cleared, ".1%"), *_mean_and_bar(chances, ".3f"))
            if None in cleared or None in chances:
                shown.caption = "A range allows for seeds that were not worked out. Raise --effort to narrow it."
            bar.update()
    Console().print(shown)


def _mean_and_bar(figures: Sequence[float | None], style: str) -> tuple[str, ProgressBar]:
    """A figure that was not worked out may be anything from 0 to 1."""
    least, most = (fmean(missing if figure is None else figure for figure in figures) for missing in (0, 1))
    return f"{least:{style}}" + (f" to {most:{style}}" if most > least else ""), ProgressBar(1, least, width=20)
