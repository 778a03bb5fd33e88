"""Trying seeds for levels that share a table and an aim. Most seeds are turned away after a few simulated games."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealproof.design.plan import Aim
from dealproof.design.player import Player, estimate, exact, figures, game_cost, play, wilson
from dealproof.games.fields import StockRule
from dealproof.games.pile.family import PileGame
from dealproof.games.pile.finding import rounded

# A seed plays this many more games for as long as it may be near a level's figures.
_STAGES = 8, 24, 96, 384
# It may be, if it is within this many standard errors. Losing some good seeds costs less than keeping bad ones.
_DOUBT = 2
# Stream 0 is kept for the figures that are reported, so that those come from fresh games.
_CHOOSING = len(_STAGES) + 1
# One that turns out to have no exact figures plays this many more, before it plays all those of an estimate.
_LAST_STAGE = 1536


class Search(NamedTuple):
    game: PileGame[Any]
    aim: Aim
    close: float | None
    within: float
    player: Player
    rule: StockRule | None


class Tried(NamedTuple):
    seed: int
    value: float | None
    """Its win rate or its chance, or None if that is past the budget."""
    close: float = 1
    may_be_level: bool = False
    """Whether it can be won, and its figures were worked out in full. Otherwise they may be rough."""
    cost: int = 0
    """In positions of a compiled solver."""


def try_seeds(search: Search, waiting: NDArray[np.float64], seeds: Sequence[int]) -> list[Tried]:
    """`waiting` has the values still wanted, in ascending order. A seed's outcome depends on no other seed."""
    if search.aim == "chance":
        return [try_in_full(search, seed, waiting) for seed in seeds]
    (wins, close, games), numbers, hopeful = np.zeros((3, len(seeds))), np.array(seeds), np.arange(len(seeds))
    for stream, more in enumerate(_STAGES, 1):
        tally = play(search.game, None, numbers[hopeful].tolist(), more, search.player, stream)
        wins[hopeful] += tally.wins
        close[hopeful] += tally.close
        games[hopeful] += more
        rate, doubt = wilson(wins, games, _DOUBT)
        may_be_close = np.add(*wilson(close, games, _DOUBT)) >= (search.close or 0)
        hopeful = hopeful[(_is_near(search, waiting, rate - doubt, rate + doubt) & may_be_close)[hopeful]]
    tried = list(map(Tried, seeds, (wins / games).tolist(), (close / games).tolist()))
    for at in hopeful.tolist():
        tried[at] = try_in_full(search, seeds[at], waiting)
    return [each._replace(cost=2 * game_cost(search.game)) for each in tried]


def try_in_full(search: Search, seed: int, waiting: NDArray[np.float64] | None = None) -> Tried:
    game, layout = search.game, search.game.lay_out("seeds", seed)
    if search.aim == "win_rate":
        found = exact(game, layout, search.player)
        if not found and waiting is not None and search.player.games > 2 * _LAST_STAGE:
            win_rate, close, margin, _ = estimate(
                game, layout, search.player._replace(games=_LAST_STAGE), _CHOOSING + 1
            )
            if not _is_near(search, waiting, win_rate - margin, win_rate + margin):
                return Tried(seed, win_rate, close)
        win_rate, close, _, _ = found or estimate(game, layout, search.player, _CHOOSING)
        return Tried(seed, win_rate, close, win_rate > 0 and game.verdict(layout, search.rule) == "clearable")
    chance, cost = game.chance(layout)
    if not chance or not search.close:
        return Tried(seed, chance and rounded(chance), 1, bool(chance), cost)
    if waiting is not None and not _is_near(search, waiting, chance, chance):
        return Tried(seed, rounded(chance), cost=cost)
    return Tried(seed, rounded(chance), figures(game, layout, search.player, _CHOOSING).close, True, cost)


def _is_near(search: Search, waiting: NDArray[np.float64], low: Any, high: Any) -> Any:
    """Whether some value between these would do for a level."""
    return waiting.searchsorted(low / (1 + search.within)) < waiting.searchsorted(high / (1 - search.within), "right")
