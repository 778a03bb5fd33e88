"""The solvers. Each is imported at its first use, so that replaying, and dealing from Redis, never load Numba."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dealproof.games.accordion import solver as accordion
    from dealproof.games.pile import golf_solver as golf
    from dealproof.games.pile import shape_solver as shape

__all__ = ["MODULES", "accordion", "golf", "shape", "warm_games"]

# The one that takes longest to compile comes first.
MODULES = {"golf": "pile.golf_solver", "shape": "pile.shape_solver", "accordion": "accordion.solver"}


def __getattr__(name: str) -> ModuleType:
    if name not in MODULES:
        raise AttributeError(name)
    solver = globals()[name] = import_module(f"dealproof.games.{MODULES[name]}")
    return solver


def warm_games() -> None:
    """Call every kernel, so that it is compiled or loaded before a fork."""
    for name in MODULES:
        __getattr__(name).warm()
