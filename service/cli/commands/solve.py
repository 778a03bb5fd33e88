"""`dealproof solve`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter

from dealproof.bulk.rows import prove_items
from dealproof.errors import BadInput
from dealproof.files.input_files import list_files
from dealproof.games.fields import Kind
from dealproof.games.patience import Patience
from dealproof.games.types import Proof
from service.cli import arguments
from service.cli.display import OTHER_RULE, Terminal
from service.cli.flags import Difficulty, Effort, GameFlag, InputFile, StockRuleFlag, TableFlag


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
    table: TableFlag = None,
    stock_rule: StockRuleFlag = None,
    difficulty: Difficulty = None,
    effort: Effort = 1,
    format: Literal["text", "json"] = "text",
) -> None:
    """
    Args:
        board: A file or folder of boards or layouts, or - for standard input.
        seed: A seed.
        practice: A practice number.
        pysol: A PySolFC game number. KPat's game N is msN.
        format: Text to read, or the proof as JSON.
    """
    if board and board.isdigit() and not Path(board).exists():
        raise BadInput(f"there is no file {board}: for a number, say --seed, --practice or --pysol before it")
    files = list_files([] if board is None else [board])
    numbers: dict[Kind, str | None] = {"seeds": seed, "practice": practice, "pysol": pysol}
    task, (rule, *notes) = arguments.parse_task(
        files, numbers, game=game, table=table, stock_rule=stock_rule, difficulty=difficulty, effort=effort
    )
    if any(path.partition(".")[0] == "moves" for path in task.unread):
        raise BadInput("this file has moves; a board is the layout before any move")
    terminal, verdicts = Terminal(), list[str]()
    for _, proofs in prove_items(task._replace(figures=True), task.items):
        for proof in proofs.values():
            if format == "json":
                sys.stdout.buffer.write(msgspec.json.encode(proof) + b"\n")
            else:
                terminal.print(end="\n" if verdicts else "")
                _print(terminal, task.game, proof, rule)
            verdicts.append(proof.verdict)
    if task.rule == "when-stuck" and "unclearable" in verdicts:
        notes.append(OTHER_RULE)
    for note in [rule, *notes] if format == "json" else notes:
        print(note, file=sys.stderr)
