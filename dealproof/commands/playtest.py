"""`dealproof playtest`: how levels play for someone who cannot see the hidden cards."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, TypeAlias

from cyclopts import Parameter

from dealproof.arguments import as_game
from dealproof.cards import DECK
from dealproof.commands.arguments import parse_game, parse_jobs, parse_span, read_files
from dealproof.commands.designer import FormatFlag, Outputs, PlayerFlags, ReportFlag, Text
from dealproof.commands.flags import GameFlags, Span
from dealproof.commands.output import progress
from dealproof.design.player import Player, playable
from dealproof.design.playtest import Playtest, of_layout, of_shape, seeds_for
from dealproof.errors import BadInput
from dealproof.files.input_files import InputFile, list_files
from dealproof.files.level_files import MAX_LEVELS, LevelFiles
from dealproof.games.fields import ITEMS, Layout
from dealproof.games.pile import columns
from dealproof.games.pile.family import PileGame
from dealproof.games.pile.tripeaks import with_shape
from dealproof.parallel import in_order, part_size, spread
from dealproof.parsing import parse_share, parse_whole
from dealproof.rows import OwnLayout, Task

_BLANK_COLUMNS = columns.lay_out([""] * len(DECK))
Shapes: TypeAlias = list[PileGame[Any]]
"""Each as the game whose seeds deal it."""


def playtest(
    *files: Annotated[str, Parameter(allow_leading_hyphen=True)],
    seeds: Span = None,
    rules: GameFlags = GameFlags(),
    simulated: PlayerFlags = PlayerFlags(),
    first_seed: Text = None,
    target: Text = None,
    jobs: int | None = None,
    format: FormatFlag = None,
    out: str | None = None,
    report: ReportFlag = None,
) -> None:
    """
    Args:
        files: Files or folders of shapes, or of layouts such as a pack; - for standard input.
        first_seed: A shape's games play the seeds from this one on. Default: 0.
        target: A win rate, such as 50%. Each shape then gets the smallest stock that reaches it.
        jobs: Processes to use. Default: one for each core.
        out: Write the rows to this file, once all are done.
    """
    player, inputs, processes = simulated.parse(), list_files(files), parse_jobs(jobs)
    played = seeds_for(player, parse_whole(first_seed or "0", "--first-seed", ITEMS["seeds"]))
    aim = None if target is None else parse_share(target, "--target")
    outputs = Outputs(out, format, report, [*(file.name for file in inputs), rules.table, rules.cards])
    levels, notes = _levels(inputs, seeds, rules)
    if isinstance(levels, Task) and (aim or first_seed):
        raise BadInput("--target and --first-seed are for shapes: a deal's cards and stock are already settled")
    count = len(levels.items if isinstance(levels, Task) else levels)
    if report and count > MAX_LEVELS:
        raise BadInput(f"a report shows at most {MAX_LEVELS:,} levels: give fewer, or leave out --report")
    total = count if isinstance(levels, Task) else count * player.games
    with outputs, progress("Playing", total, not outputs.scroll_past()) as bar:
        if isinstance(levels, Task):
            work = partial(_play_deals, levels._replace(items=()), player)
            parts = in_order(work, enumerate(levels.items), processes, part_size(16, levels.is_slow()))
            tables: Iterable[Layout] = map(levels.layout, levels.items)
        else:
            parts = spread(partial(_play_shape, played, player, aim), levels, processes, bar.update)
            tables = (game.shape or _BLANK_COLUMNS for game in levels)
        with closing(parts):
            for rows in parts:
                outputs.write(rows)
                bar.update(len(rows) * isinstance(levels, Task))
        outputs.finish("Playtest", tables)
    print(*notes, sep="\n", end="\n" * bool(notes), file=sys.stderr)


def _levels(files: Sequence[InputFile], seeds: str | None, flags: GameFlags) -> tuple[Task | Shapes, list[str]]:
    """What is to be played, and what the user must be told of how that was understood."""
    if (files and seeds) or not (files or seeds or flags.game or flags.table):
        raise BadInput("give either files or folders, or --game or --table, alone or with --seeds A..B")
    if not files and (seeds or not flags.table):
        game, rule = parse_game(flags)
        shapes = [playable(game)]
        return Task(game, "seeds", parse_span("seeds", seeds), rule) if seeds else shapes, []
    if not files:
        files, flags = list_files([flags.table or ""]), replace(flags, table=None)
    found, task = read_files(LevelFiles, files, as_game(flags.game, flags.table, flags.cards), flags)
    playable(task.game)
    return [with_shape(task.game, shape) for shape in found.shapes] or task, found.unread_notes()


def _play_deals(task: Task, player: Player, items: list[tuple[int, int | OwnLayout]]) -> list[Playtest]:
    labels = [item.label if isinstance(item, OwnLayout) else task.labels.get(at, str(item)) for at, item in items]
    layouts = [task.layout(item) for _, item in items]
    return [of_layout(playable(task.game), *each, player) for each in zip(layouts, labels, strict=True)]


def _play_shape(
    seeds: range, player: Player, target: float | None, game: PileGame, jobs: int, advance: Callable[[int], object]
) -> list[Playtest]:
    return [of_shape(game, game.label or game.name, seeds, player, target, jobs, advance)]
