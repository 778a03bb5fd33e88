"""Asking the simulated player about a layout, or about the deals of a game's seeds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from dealproof.cards import RANK, Card
from dealproof.errors import BadInput
from dealproof.games.fields import Layout
from dealproof.games.patience import Patience
from dealproof.games.pile.family import PileGame, fits_bytes
from dealproof.games.pile.finding import rounded
from dealproof.games.pile.rules import Position
from dealproof.games.pile.table import MAX_PLACES
from dealproof.games.pile.tripeaks import has_specials
from dealproof.parsing import parse_share, whole

if TYPE_CHECKING:  # Dealing does without NumPy and Numba, so they are imported only when it plays.
    from numpy.typing import NDArray

    from dealproof.games.pile.player import Board, Tally
    from dealproof.specials.replay import Replay

N = TypeVar("N", float, "NDArray[Any]")

SKILL, CLOSE_BY, GAMES, MAX_GAMES = 0.7, 2, 10_000, 10_000_000
# A normal variable lies within this many standard deviations of its mean 95 times in 100.
_Z = 1.959963984540054


class Player(NamedTuple):
    skill: float
    close_by: int
    games: int
    """How many it plays for an estimate."""


def parse_player(skill: object, close_by: object, games: object) -> Player:
    return Player(
        parse_share(skill, "skill", may_be_zero=True),
        whole(close_by, "close_by", range(MAX_PLACES + 1)),
        whole(games, "games", range(1, MAX_GAMES + 1)),
    )


def playable(game: Patience) -> PileGame:
    if not isinstance(game, PileGame):
        raise BadInput(f"{game.name} has no chance and no win rate: choose tripeaks, neighbour-pile or a Golf game")
    return game


def wilson(hits: N, games: N, deviations: float) -> tuple[N, N]:
    """The middle of Wilson's interval, and half its width."""
    spread = deviations * (hits * (games - hits) / games + deviations**2 / 4) ** 0.5
    return (hits + deviations**2 / 2) / (games + deviations**2), spread / (games + deviations**2)


class Figures(NamedTuple):
    win_rate: float
    close: float
    margin: float = 0.0
    games: int | None = None
    """None if the figures are exact."""

    @classmethod
    def estimated(cls, wins: int, close: int, games: int) -> "Figures":
        """The margin is half the width of the win rate's 95% Wilson interval."""
        _, margin = wilson(wins, games, _Z)
        return cls(rounded(wins / games), rounded(close / games), rounded(margin), games)


def _board(game: PileGame, start: Position, is_dealt: bool = False) -> "Board":
    """If it is dealt, seeds give all the cards that the shape does not fix."""
    from dealproof.games.pile.player import DEALT, Board

    shape = game.shape
    cards: list[Card | None] = [*start.table, start.pile, *start.stock]
    if is_dealt:
        fixed = shape.table if shape else []
        cards = fixed + [None] * (len(cards) - len(fixed))
    ranks = bytes([RANK[card] if card else DEALT for card in cards])
    sees_all, is_endless = shape is None, shape is not None and shape.deck == "endless"
    return Board(start.geometry.masks, ranks, fits_bytes(start.fits), sees_all, is_endless)


def play(
    game: PileGame, layout: Layout | None, seeds: Sequence[int], games: int, player: Player, stream: int = 0
) -> "Tally":
    """That many games for each seed: of this layout, or else of the seed's deal. Another stream gives fresh luck."""
    import numpy as np

    from dealproof.games.pile.player import Tally, play

    if not has_specials(start := game.start(layout or game.lay_out("seeds", 0), None)):
        return play(_board(game, start, layout is None), seeds, games, player.skill, player.close_by, stream)
    scores = np.zeros((len(seeds), games), int)
    for at, seed in enumerate(seeds):
        replay = cast("Replay", game.start(layout or game.lay_out("seeds", seed), None))
        scores[at] = replay.scores(games, player.skill, f"{seed} {stream}")
    # No turns are counted, because with special cards a long stock does not show how a shorter one would end.
    return Tally((scores <= 0).sum(1), (abs(scores) <= player.close_by).sum(1), np.zeros(1, int))


def exact(game: PileGame, layout: Layout, player: Player) -> Figures | None:
    """None if the layout is past the budget."""
    if has_specials(start := game.start(layout, "when-stuck")):
        with start.searching(game.effort or 1) as search:
            found = search.odds(player.skill, player.close_by)
    else:
        from dealproof.games.pile.player import exact

        found = exact(_board(game, start), player.skill, player.close_by, game.effort or 1)
    return found and Figures(rounded(found[0]), rounded(found[1]))


def figures(game: PileGame, layout: Layout, player: Player, stream: int = 0) -> Figures:
    return exact(game, layout, player) or estimate(game, layout, player, stream)


def estimate(game: PileGame, layout: Layout, player: Player, stream: int) -> Figures:
    """From games that depend on nothing but the layout and the stream."""
    wins = close = 0
    for first in range(0, player.games, GAMES):  # A kernel cannot be interrupted, so each call is short.
        tally = play(game, layout, [first], min(GAMES, player.games - first), player, stream)
        wins, close = wins + int(tally.wins[0]), close + int(tally.close[0])
    return Figures.estimated(wins, close, player.games)


def game_cost(game: PileGame) -> int:
    """About how much work one simulated game is, in positions of a compiled solver."""
    return 20_000 if game.is_slow else 100


def jobs_for(game: PileGame, games: int, jobs: int) -> int:
    """A few hundredths of a second's work is not worth starting processes for."""
    return jobs if games * game_cost(game) > 6_000_000 else 1
