"""Every game. Another rule for Golf is one more line here."""

from typing import Any

from dealproof.errors import BadInput, quoted
from dealproof.games.accordion.game import Accordion
from dealproof.games.engine import AnyGame, Engine
from dealproof.games.golf.golf import Golf
from dealproof.games.golf.neighbour_pile import NeighbourPile
from dealproof.games.golf.rules import WRAP, Fits

_ALL: list[Engine[Any, Any, Any]] = [
    NeighbourPile(),
    Accordion(),
    Golf("golf", "Golf", Fits(on_ace="2", on_king="Q")),
    Golf("dead-king-golf", "Dead King Golf", Fits(on_ace="2", on_king="")),
    Golf("relaxed-golf", "Relaxed Golf", WRAP),
]
GAMES: dict[str, AnyGame] = {game.name: game for game in _ALL}
DEFAULT_GAME = NeighbourPile.name


def find_game(name: str) -> AnyGame:
    if name not in GAMES:
        raise BadInput(f"unknown game {quoted(name)}: use {' or '.join(GAMES)}")
    return GAMES[name]


def warm_games() -> None:
    for game in GAMES.values():
        game.warm()
