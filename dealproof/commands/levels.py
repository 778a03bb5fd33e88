"""`dealproof levels`: a pack of levels from a plan."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from dealproof.commands.arguments import parse_game, parse_jobs, split_range
from dealproof.commands.designer import Outputs, PlayerFlags, ReportFlag, Text
from dealproof.commands.flags import GameFlags, InputFile
from dealproof.commands.output import progress
from dealproof.design.campaign import WITHIN, make_pack
from dealproof.design.plan import Aim, Plan, Wanted, curve
from dealproof.errors import BadInput
from dealproof.files.level_files import MAX_LEVELS
from dealproof.games.fields import ITEMS
from dealproof.games.pile.levels import Level
from dealproof.parsing import parse_share, parse_whole


def levels(
    file: InputFile = None,
    /,
    *,
    count: Text = None,
    win_rate: Text = None,
    chance: Text = None,
    close: Text = None,
    rules: GameFlags = GameFlags(),
    simulated: PlayerFlags = PlayerFlags(),
    within: str = f"{WITHIN:.0%}",
    first_seed: Text = None,
    jobs: int | None = None,
    format: Literal["ndjson", "csv"] | None = None,
    out: str | None = None,
    report: ReportFlag = None,
) -> None:
    """
    Args:
        file: A plan: a spreadsheet with a column win_rate or chance, and perhaps close, table, stock and name.
        count: Without a plan, how many levels to make.
        win_rate: The win rates of the first level and the last, such as 0.9..0.3, with equal steps between them.
        chance: Or their chances, such as 0.8..0.01, with equal ratios between them.
        close: The least share of close games, for each level that does not say its own.
        within: How far a level may be from its aim, as a share of that.
        first_seed: Seeds are tried upwards from this one. Default: 0.
        jobs: Processes to use. Default: one for each core.
        format: Default: csv if --out ends in .csv, otherwise ndjson.
        out: Write the levels to this file, once all are found.
    """
    plan = _plan(file, count, {"win_rate": win_rate, "chance": chance})
    game, rule = parse_game(replace(rules, game=rules.game or plan.implied_game()))
    wanted = plan.wanted(game, None if close is None else parse_share(close, "--close", may_be_zero=True))
    seed, player = parse_whole(first_seed or "0", "--first-seed", ITEMS["seeds"]), simulated.parse()
    outputs = Outputs(
        out, format or (None if out else "ndjson"), report, [file, rules.table, rules.cards, *plan.files()]
    )
    for note in plan.unread_notes():
        print(note, file=sys.stderr)
    with outputs:
        with progress("Finding and proving levels", 2 * len(wanted)) as bar:
            pack = make_pack(wanted, player, within, seed, rule, parse_jobs(jobs), bar.update)
        outputs.write(pack)
        outputs.finish("Campaign", (level.layout for level in pack), map(Wanted.asked, wanted))
    print(*_summary(wanted, pack), sep="\n", file=sys.stderr)


def _plan(file: str | None, count: str | None, curves: dict[Aim, str | None]) -> Plan:
    given = [(aim, ends) for aim, ends in curves.items() if ends is not None]
    if file is not None and count is None and not given:
        return Plan.read(file)
    if file is not None or count is None or len(given) != 1:
        raise BadInput("give either a curve, as in --count 500 --win-rate 0.9..0.3 or with --chance, or a plan's file")
    ((aim, ends),) = given
    first, last = (parse_share(end, f"a {aim.replace('_', ' ')}") for end in split_range(ends))
    return Plan.of(curve(aim, first, last, parse_whole(count, "--count", range(1, MAX_LEVELS + 1))))


def _summary(wanted: Sequence[Wanted], pack: Sequence[Level]) -> Iterator[str]:
    aim = "win_rate" if any(each.aim == "win_rate" for each in wanted) else "chance"
    ends = f"from a {aim.replace('_', ' ')} of {getattr(pack[0], aim):.3g} to {getattr(pack[-1], aim):.3g}"
    yield f"{len(pack):,} {wanted[0].game.title} level{'s' * (len(pack) > 1)} under {pack[0].stock_rule}, {ends}."
    yield " Or, where a table says so: ".join(sorted({game.rule_in_words() for game in {each.game for each in wanted}}))
    if margins := [level.margin for level in pack if level.margin]:
        yield f"The player's figures are estimates for {len(margins):,} of them, to within ±{max(margins):.1%}."
    if no_par := sum(level.par is None for level in pack):
        yield f"Each has a solution, but the par of {no_par:,} was not worked out: raise --effort."
    yield f"For more levels from other seeds, add --first-seed {max(level.seed or 0 for level in pack) + 1}."
