"""`dealproof levels` and `dealproof stock`: the commands for those who design levels."""

import sys
from contextlib import suppress
from typing import Annotated, Literal

from cyclopts import Parameter

from dealproof.commands.arguments import parse_game, parse_jobs, split_range
from dealproof.commands.flags import GameFlags, InputFile
from dealproof.commands.output import format_for, parse_out, progress, writing
from dealproof.errors import BadInput, quoted
from dealproof.files.input_files import read_column
from dealproof.games.fields import ITEMS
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
