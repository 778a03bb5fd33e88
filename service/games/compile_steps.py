"""The work of compiling every solver, cut into steps that keep two processes equally busy.

The order matters: a step starts when one before it ends, and by then the kernels that it shares with earlier steps
are in the cache. A kernel that no step reaches is still compiled, only later and on one core.
"""

from collections.abc import Callable
from functools import partial

from service.games.catalogue import GAMES

PROCESSES = 2


def _warm_game(name: str) -> None:
    GAMES[name].warm()


def _neighbour_pile(*, any_time: bool, search: bool, figures: bool) -> None:
    from service.games.neighbour_pile import solver

    board = solver.Board([[1], [], [], [], [], [], []], 0, [])
    if search:
        solver.find_solution(board, any_time)
    if figures:
        solver.analyse(board, any_time)


STEPS: list[Callable[[], None]] = [
    partial(_neighbour_pile, any_time=False, search=True, figures=True),
    *(partial(_warm_game, name) for name in GAMES if name != "neighbour-pile"),
    partial(_neighbour_pile, any_time=True, search=True, figures=False),
    partial(_neighbour_pile, any_time=True, search=False, figures=True),
]
