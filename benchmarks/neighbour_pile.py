"""The `any-time` verdict on PySolFC's Golf deals, beside black-hole-solver. All times are CPU time."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from benchmarks.cpu_time import children_seconds
from service.games.cards import RANK
from service.games.neighbour_pile.board import write_board_text
from service.games.neighbour_pile.proving import confirm
from service.games.neighbour_pile.pysol import pysol_layout
from service.games.neighbour_pile.rules import NeighbourPileLayout
from service.games.neighbour_pile.solver import Board, find_solution, warm

# Its one other speed flag, --rank-reach-prune, has no effect in a game with a stock.
FLAGS = ("--game", "golf", "--wrap-ranks", "--queens-on-kings", "--quiet")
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
    flags: tuple[str, ...]
    peer_program: str
    """The program that `peer_mean` timed."""


def _solve(layout: NeighbourPileLayout) -> tuple[bool, float]:
    columns = [[RANK[card] for card in column] for column in layout.columns]
    board = Board(columns, RANK[layout.pile], [RANK[card] for card in layout.stock])
    start = time.process_time()
    solution = find_solution(board, any_time=True)
    seconds = time.process_time() - start
    if solution is not None:
        confirm(layout, solution, "any-time")
    return solution is not None, seconds


def _peer_seconds(program: Path, numbers: Sequence[int]) -> float:
    """The seconds that one process takes over these deals, whose verdicts must be ours."""
    layouts = {number: pysol_layout(number) for number in numbers}
    with tempfile.TemporaryDirectory() as folder:
        for number, layout in layouts.items():
            Path(folder, str(number)).write_text(write_board_text(layout))
        start, command = children_seconds(), [str(program.absolute()), *FLAGS, *map(str, numbers)]
        # It exits with a failure on an unclearable board, so only its output tells.
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        seconds = children_seconds() - start
    theirs = [line == "Solved!" for line in run.stdout.splitlines() if line in ("Solved!", "Unsolved!")]
    if len(theirs) != len(numbers):
        raise RuntimeError(f"{program} gave {len(theirs)} verdicts for {len(numbers)} deals: {run.stderr}")
    if differing := [n for n, verdict in zip(numbers, theirs, strict=True) if verdict != _solve(layouts[n])[0]]:
        raise RuntimeError(f"verdicts differ from {program.name}'s on PySolFC deals {differing}")
    return seconds


def peer_mean(binary: Path, numbers: Sequence[int]) -> float:
    """The peer gets the deals in one process if its many-board program is beside `binary`."""
    if (many := binary.with_name(MANY_BOARDS)).is_file():
        return _peer_seconds(many, numbers) / len(numbers)
    return fmean(_peer_seconds(binary, [number]) for number in numbers)


def measure(binary: Path | None, deals: int) -> Measurement:
    """Deals 1 to `deals`."""
    numbers = range(1, deals + 1)
    layouts = [pysol_layout(number) for number in numbers]
    warm()
    seconds = [_solve(layout)[1] for layout in layouts]
    if binary is None:
        return Measurement(seconds, None, [], (), "")
    singly = [_peer_seconds(binary, [number]) for number in numbers[:CHARTED]]
    program = MANY_BOARDS if binary.with_name(MANY_BOARDS).is_file() else binary.name
    return Measurement(seconds, peer_mean(binary, numbers), singly, FLAGS, program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--black-hole-solver", type=Path, metavar="PATH", help="its black-hole-solve binary")
    parser.add_argument("--deals", type=int, default=2000, metavar="N", help="PySolFC deals 1 to N")
    options = parser.parse_args()
    if options.deals < 1:
        parser.error("--deals must be at least 1")
    if options.black_hole_solver and not options.black_hole_solver.is_file():
        parser.error(f"no binary at {options.black_hole_solver}")
    result = measure(options.black_hole_solver, options.deals)
    mean = fmean(result.seconds)
    print(
        f"dealproof, {options.deals} deals: mean {mean * 1e3:.3f} ms, "
        f"median {median(result.seconds) * 1e3:.3f} ms, slowest {max(result.seconds) * 1e3:.1f} ms"
    )
    if result.peer_mean is None:
        print("black-hole-solver was not measured: give its binary with --black-hole-solver")
    else:
        print(f"{result.peer_program} {' '.join(result.flags)}: mean {result.peer_mean * 1e3:.1f} ms")
        print(f"The verdicts agree, and dealproof is {result.peer_mean / mean:.0f} times as fast.")


if __name__ == "__main__":
    main()
