"""`dealproof solve`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal, cast

import msgspec
from cyclopts import Parameter

from service.cli import arguments
from service.cli.bulk.file_task import read_task
from service.cli.bulk.input_files import list_files
from service.cli.display import Terminal, rule_notes
from service.cli.flags import Difficulty, Game, InputFile, StockRule
from service.games.errors import BadInput
from service.games.game import AnyGame, Kind, Proof, Rule
from service.games.own_layouts import OwnLayout
from service.games.rows import prove_item
from service.games.text_forms import text_forms


def _prove_boards(game: AnyGame, name: str, rule: Rule) -> Iterator[Proof]:
    if name.isdigit() and not Path(name).exists():
        raise BadInput(f"there is no file {name}: for a number, say --seed, --practice or --pysol before it")
    layouts = cast(Iterable[OwnLayout], read_task(game, rule, list_files([name]), may_be_seeds=False).items)
    return (game.prove_layout(own.layout(game), rule) for own in layouts)


def _print(terminal: Terminal, game: AnyGame, proof: Proof) -> None:
    terminal.print(game.title, style="bold")
    terminal.print_figures(proof)
    terminal.print_layout(game, proof.layout)
    if proof.solution:
        terminal.print(f"\n{'solution':<12} {game.solution_text(proof.solution)}\n")
        terminal.print(f"move  {'':<20}{text_forms(game).score_name:>6}", style="dim")
        for number, step in enumerate(text_forms(game).steps(proof), 1):
            terminal.print(f"{number:>4}  {step.move:<20}{step.score:>6}")


def solve(
    board: InputFile = None,
    /,
    *,
    seed: str | None = None,
    practice: Annotated[str | None, Parameter(alias="--number")] = None,
    pysol: str | None = None,
    game: Game = None,
    stock_rule: StockRule = None,
    difficulty: Difficulty = None,
    format: Literal["text", "json"] = "text",
) -> None:
    """
    Args:
        board: A file or folder of boards, or - for standard input.
        seed: A seed.
        practice: A practice number.
        pysol: A PySolFC game number, proved as its Relaxed Golf.
        format: Text to read, or the proof as JSON.
    """
    chosen, rule = arguments.parse_game(game, stock_rule)
    numbers: dict[Kind, str | None] = {"seeds": seed, "practice": practice, "pysol": pysol}
    number = arguments.pick_one(chosen, numbers, board, "a board file, --seed, --practice and --pysol")
    kind = number[0] if number else "layouts"
    arguments.check_difficulty(chosen, kind, difficulty)
    proofs: Iterable[Proof]
    if number:
        proofs = prove_item(chosen, kind, arguments.parse_item(*number), rule, difficulty).values()
    else:
        proofs = _prove_boards(chosen, board or "", rule)
    terminal, unclearable = Terminal(), 0
    for at, proof in enumerate(proofs):
        unclearable += proof.verdict == "unclearable"
        if format == "json":
            sys.stdout.buffer.write(msgspec.json.encode(proof) + b"\n")
            continue
        if at:
            terminal.print()
        _print(terminal, chosen, proof)
    if notes := rule_notes(kind, rule, unclearable):
        if format == "json":
            print(*notes, sep="\n", file=sys.stderr)
        else:
            terminal.print("", *notes, sep="\n")
