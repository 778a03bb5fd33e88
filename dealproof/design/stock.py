"""What one size of stock does to a shape."""

from collections import Counter
from functools import partial
from math import fsum
from typing import Any

from msgspec import Struct

from dealproof.design.player import Player
from dealproof.design.playtest import of_shape
from dealproof.games.fields import StockRule, Verdict
from dealproof.games.pile.family import PileGame, rounded
from dealproof.parallel import in_order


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


def _judge(game: PileGame[Any], rule: StockRule | None, seeds: list[int]) -> tuple[list[Verdict], list[float] | None]:
    """Once one chance is past the budget there is no mean, so no more are tried."""
    layouts = [game.lay_out("seeds", seed) for seed in seeds]
    verdicts, chances = [game.verdict(layout, rule) for layout in layouts], []
    for layout in layouts:
        if (chance := game.chance(layout)[0]) is None:
            return verdicts, None
        chances.append(rounded(chance))
    return verdicts, chances


def stock_row(game: PileGame[Any], rule: StockRule | None, seeds: range, player: Player, jobs: int) -> StockRow:
    parts = list(in_order(partial(_judge, game, rule), seeds, jobs, 128))
    verdicts = Counter(verdict for some, _ in parts for verdict in some)
    chances = [chance for _, some in parts for chance in some or ()]
    played = of_shape(game, None, range(player.games), player, jobs=jobs)
    return StockRow(
        stock=played.stock,
        seeds=len(seeds),
        clearable=None if verdicts["unknown"] else verdicts["clearable"] / len(seeds),
        unknown=verdicts["unknown"],
        chance=rounded(fsum(chances) / len(seeds)) if len(chances) == len(seeds) else None,
        **{name: getattr(played, name) for name in ("skill", "win_rate", "close", "margin", "games")},
    )
