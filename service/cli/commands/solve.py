"""`dealproof solve`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter

from dealproof.bulk.file_task import read_task
from dealproof.bulk.rows import Task, prove_item
from dealproof.errors import BadInput
from dealproof.files.input_files import list_files
from dealproof.files.own_layouts import OwnLayout, true_seed
from dealproof.games.fields import Kind, StockRule
from dealproof.games.patience import Patience
from dealproof.games.types import Proof
from service.cli import arguments
from service.cli.display import Terminal, rule_in_words, rule_notes
from service.cli.flags import Difficulty, Effort, GameFlag, InputFile, StockRuleFlag


def _read_boards(game: Patience, name: str, rule: StockRule | None) -> Task:
    if name.isdigit() and not Path(name).exists():
        raise BadInput(f"there is no file {name}: for a number, say --seed, --practice or --pysol before it")
    return read_task(game, rule, list_files([name]), may_be_seeds=False)


def _prove(task: Task) -> Iterator[Proof]:
    game = task.game
    for item in task.items:
        if isinstance(item, OwnLayout):
            layout = item.layout(game)
            yield game.prove_layout(layout, task.rule, true_seed(game, layout, item.claimed_seed))
        else:
            yield from prove_item(game, task.kind, item, task.rule, task.difficulty).values()


def _print(terminal: Terminal, game: Patience, proof: Proof, rule: str) -> None:
    terminal.print(game.title, style="bold")
    terminal.print(rule)
    terminal.print_figures(proof)
    terminal.print_layout(proof.layout)
    if proof.solution:
        terminal.print(f"\n{'solution':<12} {game.solution_text(proof.solution)}\n")
        terminal.print(f"move  {'':<20}{game.score_name:>6}", style="dim")
        for number, step in enumerate(game.steps(proof), 1):
            terminal.print(f"{number:>4}  {step.move:<20}{step.score:>6}")


def solve(
    board: InputFile = None,
    /,
    *,
    seed: str | None = None,
    practice: Annotated[str | None, Parameter(alias="--number")] = None,
    pysol: str | None = None,
    game: GameFlag = None,
    stock_rule: StockRuleFlag = None,
    difficulty: Difficulty = None,
    effort: Effort = 1,
    format: Literal["text", "json"] = "text",
) -> None:
    """
    Args:
        board: A file or folder of boards, or - for standard input.
        seed: A seed.
        practice: A practice number.
        pysol: A PySolFC game number. KPat's game N is msN.
        format: Text to read, or the proof as JSON.
    """
    chosen, rule = arguments.parse_game(game, stock_rule, effort)
    numbers: dict[Kind, str | None] = {"seeds": seed, "practice": practice, "pysol": pysol}
    number = arguments.pick_one(chosen, numbers, board, "a board file, --seed, --practice and --pysol")
    kind = number[0] if number else "layouts"
    arguments.check_difficulty(chosen, kind, difficulty)
    if number:
        task = Task(chosen, kind, [arguments.parse_item(*number)], rule, difficulty)
    else:
        task = _read_boards(chosen, board or "", rule)
    terminal, unclearable = Terminal(), 0
    for at, proof in enumerate(_prove(task)):
        unclearable += proof.verdict == "unclearable"
        if format == "json":
            sys.stdout.buffer.write(msgspec.json.encode(proof) + b"\n")
            continue
        if at:
            terminal.print()
        _print(terminal, chosen, proof, rule_in_words(task))
        if proof.verdict == "unknown":
            terminal.print("\nA higher --effort searches further, and may decide this deal.")
    notes = rule_notes(task, unclearable, game is not None)
    if format == "json":
        print(rule_in_words(task), *notes, sep="\n", file=sys.stderr)
    elif notes:
        terminal.print("", *notes, sep="\n")
