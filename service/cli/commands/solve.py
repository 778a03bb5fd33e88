"""`dealproof solve`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter
from msgspec import Struct

from service.cli import arguments
from service.cli.display import Terminal
from service.cli.flags import Game, InputFile, StockRule
from service.games.errors import BadInput
from service.games.game import AnyGame, Kind, Proof
from service.games.rows import prove_item
from service.games.text_forms import text_forms

MAX_BOARD = 65_536


def _read_layout(game: AnyGame, name: str) -> Struct:
    if name.isdigit() and not Path(name).exists():
        raise BadInput(f"there is no file {name}: for a number, say --seed, --practice or --pysol before it")
    with arguments.reading(name) as stream:
        text = stream.read(MAX_BOARD + 1)
    arguments.check_is_text(text)
    if len(text) > MAX_BOARD:
        raise BadInput(f"a board file may hold {MAX_BOARD:,} characters, and this one has more")
    return text_forms(game).read_board(text)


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
    format: Literal["text", "json"] = "text",
) -> None:
    """
    Args:
        board: A board file, or - for standard input.
        seed: A seed.
        practice: A practice number.
        pysol: The number of a PySolFC Golf deal.
        format: Text to read, or the proof as JSON.
    """
    chosen, rule = arguments.parse_game(game, stock_rule)
    numbers: dict[Kind, str | None] = {"seeds": seed, "practice": practice, "pysol": pysol}
    if number := arguments.pick_one(chosen, numbers, board, "a board file, --seed, --practice and --pysol"):
        proofs = list(prove_item(chosen, number[0], arguments.parse_item(*number), rule).values())
    else:
        proofs = [chosen.prove_layout(_read_layout(chosen, board or ""), rule)]
    if format == "json":
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(proofs))
        return
    terminal = Terminal()
    for at, proof in enumerate(proofs):
        if at:
            terminal.print()
        _print(terminal, chosen, proof)
