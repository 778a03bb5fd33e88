"""Playtests: how often the simulated player wins a deal or a shape, and the stock that would give a win rate."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from itertools import accumulate, groupby
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from dealproof.design.player import Figures, Player, figures, jobs_for, play
from dealproof.errors import BadInput
from dealproof.games.pile.family import PileGame
from dealproof.games.pile.table import MAX_STOCK
from dealproof.games.pile.tripeaks import with_stock
from dealproof.numbering import MAX_SEED
from dealproof.parallel import in_order, unwatched

# Games that a process takes at once: enough to hide the cost of passing them, and few enough to stop soon.
_PIECE, _SLOW_PIECE = 1000, 100


class Playtest(Struct):
    """`margin` is 0 and `games` is None if the figures are exact. `stock_for_target` is there if it was asked for."""

    label: str | None
    stock: int
    skill: float
    win_rate: float
    close: float
    margin: float
    games: int | None
    stock_for_target: int | UnsetType | None = UNSET


def seeds_for(player: Player, first_seed: int) -> range:
    """A shape is played once for each of these."""
    if first_seed + player.games - 1 > MAX_SEED:
        raise BadInput(f"the seeds end at {MAX_SEED}: give a lower first seed")
    return range(first_seed, first_seed + player.games)


def of_layout(game: PileGame, layout: Any, label: str | None, player: Player) -> Playtest:
    return Playtest(label, len(layout.stock), player.skill, *figures(game, layout, player))


def of_shape(
    game: PileGame[Any],
    label: str | None,
    seeds: range,
    player: Player,
    target: float | None = None,
    jobs: int = 1,
    advance: Callable[[int], object] = unwatched,
) -> Playtest:
    """Each seed's deal is played once, whether or not it can be cleared, as in a game that shuffles at play time."""
    if target is not None and not game.shape:
        raise BadInput(f"target does not apply to {game.name}, whose stock is fixed: it is for tripeaks and shapes")
    wins, close, _ = _totals(game, seeds, player, jobs, advance)
    stock = len(game.lay_out("seeds", 0).stock)
    result = Playtest(label, stock, player.skill, *Figures.estimated(wins, close, len(seeds)))
    if target is not None:
        result.stock_for_target = _smallest_stock(game, seeds, player, target, jobs)
    return result


def _smallest_stock(game: PileGame[Any], seeds: range, player: Player, target: float, jobs: int) -> int | None:
    """The player never sees the stock, so games with a long one show how every shorter one from as many decks ends."""
    # Not so if cards can look at the stock, or add a reserve that is dealt after it.
    if game.shape and game.shape.specials:

        def is_enough(size: int) -> bool:
            return _totals(with_stock(game, size), seeds, player, jobs)[0] / len(seeds) >= target

        size = bisect_left(range(MAX_STOCK + 1), True, key=is_enough)
        return size if size <= MAX_STOCK else None
    for _, same_decks in groupby(range(MAX_STOCK + 1), lambda size: with_stock(game, size).shape.decks()):
        sizes = list(same_decks)
        wins = list(accumulate(_totals(with_stock(game, sizes[-1]), seeds, player, jobs)[2]))
        if enough := [size for size in sizes if wins[size] / len(seeds) >= target]:
            return enough[0]
    return None


def _play_piece(game: PileGame[Any], player: Player, pieces: list[range]) -> tuple[int, int, int, Any]:
    (seeds,) = pieces
    tally = play(game, None, seeds, 1, player)
    return len(seeds), int(tally.wins.sum()), int(tally.close.sum()), tally.turns


def _totals(
    game: PileGame[Any], seeds: range, player: Player, jobs: int, advance: Callable[[int], object] = unwatched
) -> tuple[int, int, list[int]]:
    """The wins, the close games, and the wins by how many turns of the stock they took."""
    size = _SLOW_PIECE if game.is_slow else _PIECE
    pieces = (seeds[start : start + size] for start in range(0, len(seeds), size))
    wins = close = 0
    turns: Any = 0
    for games, *counts in in_order(partial(_play_piece, game, player), pieces, jobs_for(game, len(seeds), jobs), 1):
        wins, close, turns = wins + counts[0], close + counts[1], turns + counts[2]
        advance(games)
    return wins, close, turns.tolist()
