"""Every game. Each is handed only its own layouts, proofs and questions."""

from typing import Any, Literal, TypeAlias

from dealproof.errors import BadInput, quoted
from dealproof.games.accordion.game import Accordion
from dealproof.games.patience import Patience
from dealproof.games.pile.golf import Golf
from dealproof.games.pile.neighbour_pile import NeighbourPile
from dealproof.games.pile.rules import NO_WRAP, WRAP, Fits
from dealproof.games.pile.tripeaks import TriPeaks

_ALL: list[Patience[Any, Any, Any]] = [
    NeighbourPile("neighbour-pile", "Neighbour Pile", WRAP),
    Accordion(),
    Golf("golf", "Golf", NO_WRAP),
    Golf("dead-king-golf", "Dead King Golf", Fits(on_ace="2", on_king="")),
    Golf("relaxed-golf", "Relaxed Golf", WRAP),
    TriPeaks(),
]
GAMES: dict[str, Patience] = {game.name: game for game in _ALL}
GameName: TypeAlias = Literal["neighbour-pile", "accordion", "golf", "dead-king-golf", "relaxed-golf", "tripeaks"]
DEFAULT_GAME = "neighbour-pile"


def find_game(name: str) -> Patience:
    if name not in GAMES:
        raise BadInput(f"unknown game {quoted(name)}: use {' or '.join(GAMES)}")
    return GAMES[name]
