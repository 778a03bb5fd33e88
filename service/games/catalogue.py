"""Every game that the service deals. A new game is one more line here."""

from typing import cast

from service.games.accordion.game import GAME as ACCORDION
from service.games.errors import BadInput, quoted
from service.games.game import AnyGame
from service.games.neighbour_pile.game import GAME as NEIGHBOUR_PILE

GAMES: dict[str, AnyGame] = {game.name: cast(AnyGame, game) for game in (NEIGHBOUR_PILE, ACCORDION)}
DEFAULT_GAME = NEIGHBOUR_PILE.name


def find_game(name: str) -> AnyGame:
    if name not in GAMES:
        raise BadInput(f"unknown game {quoted(name)}: use {' or '.join(GAMES)}")
    return GAMES[name]


def warm_games() -> None:
    for game in GAMES.values():
        game.warm()
