"""The flags that say which seeds or deals a command is about."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from dealproof.arguments import as_game
from dealproof.commands.flags import GameFlags
from dealproof.errors import BadInput, blaming, quoted
from dealproof.files.entries import Reader, no_game_chosen
from dealproof.files.file_task import FileTask
from dealproof.files.input_files import InputFile
from dealproof.games.catalogue import GAMES
from dealproof.games.fields import ITEM_NAMES, ITEMS, Kind, StockRule
from dealproof.games.options import EFFORTS, check_difficulty, parse_stock_rule, with_effort
from dealproof.games.patience import Patience
from dealproof.machine import cores
from dealproof.parallel import MAX_JOBS
from dealproof.parsing import check_series, parse_pysol, parse_whole, whole
from dealproof.rows import Task

F = TypeVar("F", bound=FileTask)

_STOCK = {"when-stuck": " The stock turns only when nothing fits.", "any-time": " The stock turns at any time."}


def parse_game(flags: GameFlags) -> tuple[Patience, StockRule | None]:
    game = _with_effort(as_game(flags.game, flags.table, flags.cards), flags.effort)
    with blaming("--stock-rule"):
        return game, parse_stock_rule(game, flags.stock_rule)


def _with_effort(game: Patience, effort: int) -> Patience:
    return with_effort(game, whole(effort, "--effort", EFFORTS))


def parse_jobs(jobs: int | None) -> int:
    return cores() if jobs is None else whole(jobs, "--jobs", range(1, MAX_JOBS + 1))


def parse_task(
    files: Sequence[InputFile], spans: Mapping[Kind, str | None], flags: GameFlags, difficulty: str | None
) -> tuple[Task, list[str]]:
    """What `solve` or `verify` is to prove, and what its user must be told of how that was understood."""
    chosen, rule = parse_game(replace(flags, effort=1) if files else flags)
    span = pick_one(chosen, spans, files[0].name if files else None, "files, seeds, --practice and --pysol")
    check_band(chosen, span[0] if span else None, difficulty)
    if span and span[0] == "pysol" and flags.game is None:
        raise no_game_chosen("PySolFC's numbers", (name for name in GAMES if "pysol" in GAMES[name].kinds))
    if span:
        task, fits, notes = Task(chosen, span[0], parse_span(*span), rule, difficulty), set[str](), []
    else:
        found, task = read_files(FileTask, files, chosen, flags)
        fits, notes = found.fits, found.unread_notes()
        if len(found.layouts) < found.count:
            notes.append("A seed means dealproof's shuffle. For the deals of another program, give their layouts.")
    rules = " Or, where a layout says so: ".join(sorted(fits)) or task.game.rule_in_words()
    return task, [rules + _STOCK.get(task.rule or "", ""), *notes]


def read_files(kind: type[F], files: Sequence[InputFile], chosen: Patience, flags: GameFlags) -> tuple[F, Task]:
    """Unless a flag has chosen the game, the files may name one, so --effort is applied only afterwards."""
    found = kind(Reader(chosen if flags.game or flags.table or flags.cards else None, flags.stock_rule), files)
    task = found.task()
    if flags.table is not None and task.kind == "layouts":
        raise BadInput("--table is for seeds to deal, and these layouts are not its deals: leave it out")
    return found, task._replace(game=_with_effort(task.game, flags.effort))


def pick_one(
    game: Patience, flags: Mapping[Kind, str | None], other: str | None, usage: str
) -> tuple[Kind, str] | None:
    """The one flag given, or None if `other` is given instead."""
    given = [(kind, text) for kind, text in flags.items() if text is not None]
    if len(given) + (other is not None) != 1:
        raise BadInput(f"give exactly one of {usage}")
    if given and given[0][0] not in game.kinds:
        raise BadInput(f"--{given[0][0]} does not apply to {'--table' if game.has_own_shape else game.name}")
    return given[0] if given else None


def parse_item(kind: Kind, text: str) -> int:
    if kind == "pysol":
        return parse_pysol(text)
    return parse_whole(text.strip(), f"a {ITEM_NAMES[kind]}", ITEMS[kind])


def split_range(text: str) -> tuple[str, str]:
    """The two ends of `A..B`. One value is both ends."""
    first, dots, last = text.partition("..")
    return first, last if dots else first


def parse_span(kind: Kind, text: str) -> range:
    """`A..B` with both ends included, or one number."""
    first, last = split_range(text)
    try:
        span = range(parse_item(kind, first), parse_item(kind, last) + 1)
    except BadInput as error:
        raise BadInput(f"{error}; give one, or a range such as 1..1000") from None
    if not span:
        raise BadInput(f"the range {quoted(text)} runs backwards")
    if kind == "pysol":
        check_series(span.start, span.stop - 1)
    if span.stop - span.start > sys.maxsize:
        raise BadInput(f"{quoted(text)} is too long a range ever to finish")
    return span


def check_band(game: Patience, kind: Kind | None, difficulty: str | None) -> None:
    check_difficulty(game, difficulty)
    if difficulty is not None and kind != "practice":
        raise BadInput("--difficulty chooses practice deals, so it applies only with --practice")
