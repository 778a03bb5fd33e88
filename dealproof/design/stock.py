"""What one size of stock does to a shape."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from math import fsum
from typing import Any

from msgspec import Struct

from dealproof.design.player import Player
from dealproof.design.playtest import of_shape
from dealproof.games.fields import StockRule, Verdict
from dealproof.games.pile.family import PileGame
from dealproof.games.pile.finding import rounded
from dealproof.parallel import in_order, part_size


class StockRow(Struct):
    """Of `seeds` deals, the share that can be cleared and their mean `chance`, each null unless all were worked out."""

    stock: int
    seeds: int
    clearable: float | None
    unknown: int
    chance: float | None
    skill: float
    win_rate: float
    close: float
    margin: float
    games: int | None


def _verdicts(game: PileGame[Any], rule: StockRule | None, seeds: list[int]) -> list[Verdict]:
    return [game.verdict(game.lay_out("seeds", seed), rule) for seed in seeds]


def _chances(game: PileGame[Any], seeds: list[int]) -> list[float] | None:
    """Once one chance is past the budget there is no mean, so no more are tried."""
    chances = []
    for seed in seeds:
        if (chance := game.chance(game.lay_out("seeds", seed))[0]) is None:
            return None
        chances.append(rounded(chance))
    return chances


def stock_row(
    game: PileGame[Any],
    rule: StockRule | None,
    seeds: range,
    player: Player,
    jobs: int,
    advance: Callable[[int], object],
) -> StockRow:
    """`advance` counts each seed twice, for its verdict and for its chance, and each game once."""
    verdicts, chances, most = Counter[Verdict](), list[float](), part_size(128, game.is_slow)
    for found in in_order(partial(_verdicts, game, rule), seeds, jobs, most):
        verdicts.update(found)
        advance(len(found))
    with closing(in_order(partial(_chances, game), seeds, jobs, most)) as parts:
        while known := next(parts, None):
            chances += known
            advance(len(known))
    advance(len(seeds) - len(chances))
    played = of_shape(game, None, range(player.games), player, jobs=jobs, advance=advance)
    return StockRow(
        stock=played.stock,
        seeds=len(seeds),
        clearable=None if verdicts["unknown"] else verdicts["clearable"] / len(seeds),
        unknown=verdicts["unknown"],
        chance=rounded(fsum(chances) / len(seeds)) if len(chances) == len(seeds) else None,
        **{name: getattr(played, name) for name in ("skill", "win_rate", "close", "margin", "games")},
    )
