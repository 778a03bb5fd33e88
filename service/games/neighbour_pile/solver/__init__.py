"""The exact solver of Neighbour Pile. docs/neighbour-pile-solver.md explains it."""

from typing import NamedTuple

import numpy as np

from service.games.neighbour_pile.solver.encoding import LONGEST, Board, pack
from service.games.neighbour_pile.solver.plain import search, sweep

__all__ = ["Board", "Figures", "analyse", "find_solution", "warm"]


class Figures(NamedTuple):
    """Scores count from the board's position on. The solution scores `par`."""

    par: int | None
    ceiling: int
    chance: float
    solution: str | None


def find_solution(board: Board, any_time: bool) -> str | None:
    line = np.empty(LONGEST, np.uint8)
    length = search(pack(board), any_time, line)
    return None if length < 0 else line[:length].tobytes().decode()


def analyse(board: Board, any_time: bool) -> Figures:
    line = np.empty(LONGEST, np.uint8)
    par, ceiling, chance, length = sweep(pack(board), False, line)
    if any_time:
        par, ceiling, _, length = sweep(pack(board), True, line)
    if par < 0:
        return Figures(None, ceiling, chance, None)
    return Figures(par, ceiling, chance, line[:length].tobytes().decode())


def warm() -> None:
    board = Board([[1], [], [], [], [], [], []], 0, [])
    find_solution(board, True)
    analyse(board, True)
