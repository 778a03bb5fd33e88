"""`dealproof solve`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec

from service.cli import choices
from service.cli.display import Terminal
from service.games.errors import BadInput
from service.games.game import AnyGame, Kind, Rule
from service.games.numbering import practice_candidates

MAX_BOARD = 65_536


def _read_layout(game: AnyGame, name: str) -> Any:
    if name.isdigit() and not Path(name).exists():
        raise BadInput(f"there is no file {name}: for a number, say --seed, --practice or --pysol before it")
    with choices.reading(name) as stream:
        text = stream.read(MAX_BOARD + 1)
    choices.check_is_text(text)
    if len(text) > MAX_BOARD:
        raise BadInput(f"a board file may hold {MAX_BOARD:,} characters, and this one has more")
    return game.read_board(text)


def _prove_item(game: AnyGame, kind: Kind, text: str, rule: Rule) -> list[Any]:
    item = choices.parse_item(kind, text)
    if kind == "practice":
        return list(game.choose(practice_candidates(item), rule).values())
    return [game.prove_layout(game.lay_out(kind, item), rule, item if kind == "seeds" else None)]


def _print(terminal: Terminal, game: AnyGame, proof: Any) -> None:
    terminal.print(game.title, style="bold")
    terminal.print_figures(proof)
    terminal.print_layout(game, proof.layout)
    if proof.solution:
        terminal.print(f"\n{'solution':<12} {game.solution_text(proof.solution)}\n")
        terminal.print(f"move  {'':<20}{game.score_name:>6}", style="dim")
        for number, step in enumerate(game.steps(proof), 1):
            terminal.print(f"{number:>4}  {step.move:<20}{step.score:>6}")


def solve(
    board: str | None,
    numbers: Mapping[Kind, str | None],
    name: str | None,
    stock_rule: str | None,
    format: Literal["text", "json"],
) -> None:
    game, rule = choices.parse_game(name, stock_rule)
    number = choices.pick_one(game, numbers, board, "a board file, --seed, --practice and --pysol")
    proofs = _prove_item(game, *number, rule) if number else [game.prove_layout(_read_layout(game, board or ""), rule)]
    if format == "json":
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(proofs))
        return
    terminal = Terminal()
    for at, proof in enumerate(proofs):
        if at:
            terminal.print()
        _print(terminal, game, proof)
