"""The `any-time` verdict on PySolFC's Golf deals, beside black-hole-solver. All times are CPU time."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.cpu_time import children_seconds
from dealproof.files.boards import write_board
from dealproof.games.catalogue import GAMES
from dealproof.games.pile.columns import GolfLayout
from dealproof.games.pile.golf_solver import find_solution, warm

# Its one other speed flag, --rank-reach-prune, has no effect in a game with a stock.
FLAGS = {
    "dead-king-golf": [],
    "golf": ["--queens-on-kings"],
    "relaxed-golf": ["--wrap-ranks", "--queens-on-kings"],
    "neighbour-pile": ["--wrap-ranks", "--queens-on-kings"],
}
# Its build also makes this program, which takes many boards and reuses its memory between them.
MANY_BOARDS = "multi-bhs-solver"
CHARTED = 200


@dataclass(frozen=True)
class Measurement:
    """Without a binary, the peer's mean is None and its other fields are empty."""

    seconds: list[float]
    peer_mean: float | None
    peer_seconds: list[float]
    """The first deals only, a process each, so these include its start-up."""


def _solve(layout: GolfLayout, game: str = "neighbour-pile") -> tuple[bool, float]:
    patience = GAMES[game]
    position = patience.start(layout, "any-time")
    board = patience.board(position)
    start = time.process_time()
    solution = find_solution(board, any_time=True)
    seconds = time.process_time() - start
    position.play(solution or "")
    assert position.is_cleared() == (solution is not None)
    return solution is not None, seconds


def _peer_seconds(program: Path, numbers: Sequence[int], game: str = "neighbour-pile") -> float:
    """The seconds that one process takes over these deals, whose verdicts must be ours."""
    layouts = {number: GAMES["golf"].lay_out("pysol", number) for number in numbers}
    with tempfile.TemporaryDirectory() as folder:
        for number, layout in layouts.items():
            Path(folder, str(number)).write_text(write_board(layout))
        command = [str(program.absolute()), "--game", "golf", "--quiet", *FLAGS[game], *map(str, numbers)]
        start = children_seconds()
        # It exits with a failure on an unclearable board, so only its output tells.
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds = children_seconds() - start
    theirs = [line == "Solved!" for line in run.stdout.splitlines() if line in ("Solved!", "Unsolved!")]
    if len(theirs) != len(numbers):
        raise RuntimeError(f"{program} gave {len(theirs)} verdicts for {len(numbers)} deals: {run.stderr}")
    if differing := [n for n, verdict in zip(numbers, theirs, strict=True) if verdict != _solve(layouts[n], game)[0]]:
        raise RuntimeError(f"verdicts differ from {program.name}'s on PySolFC deals {differing}")
    return seconds


def peer_mean(binary: Path, numbers: Sequence[int], game: str = "neighbour-pile") -> float:
    """The peer gets the deals in one process if its many-board program is beside `binary`."""
    if (many := binary.with_name(MANY_BOARDS)).is_file():
        return _peer_seconds(many, numbers, game) / len(numbers)
    return fmean(_peer_seconds(binary, [number], game) for number in numbers)


def measure(binary: Path | None, deals: int) -> Measurement:
    """Deals 1 to `deals`."""
    numbers = range(1, deals + 1)
    layouts = [GAMES["golf"].lay_out("pysol", number) for number in numbers]
    warm()
    seconds = [_solve(layout)[1] for layout in layouts]
    if binary is None:
        return Measurement(seconds, None, [])
    singly = [_peer_seconds(binary, [number]) for number in numbers[:CHARTED]]
    return Measurement(seconds, peer_mean(binary, numbers), singly)
