"""Which deal a practice number or a date deals."""

from datetime import date
from functools import partial
from typing import NamedTuple

from dealproof.calendar.model import Recipe
from dealproof.games.answers import Deal, Proof
from dealproof.games.fields import StockRule
from dealproof.games.patience import Patience
from dealproof.numbering import PRACTICE_SEEDS, Candidates, daily_seed


class Draw(NamedTuple):
    """All that decides a deal's cards: it is the first candidate in the band that no redeal passes over."""

    game: Patience
    which: int | date
    candidates: Candidates
    difficulty: str | None = None
    redeals: int = 0

    def __repr__(self) -> str:
        """A daily's candidates hold the secret, so they are left out."""
        return f"Draw({self.game.name}, {self.which}, {self.difficulty}, {self.redeals})"

    def prove(self, rule: StockRule | None) -> dict[int, Proof]:
        return self.game.choose(self.candidates, rule, self.difficulty, self.redeals)

    def deal(self, rule: StockRule | None) -> Deal:
        return self.game.deal(list(self.prove(rule).values()), self.which)


def practice(game: Patience, number: int, difficulty: str | None = None) -> Draw:
    return Draw(game, number, partial(PRACTICE_SEEDS[game.candidate_count], number), difficulty)


def _always(seed: int, index: int) -> int:
    return seed


def daily(game: Patience, day: date, recipe: Recipe) -> Draw:
    if recipe.seed is not None:
        return Draw(game, day, partial(_always, recipe.seed))
    return Draw(game, day, partial(daily_seed, recipe.secret, game.name, day), recipe.difficulty, recipe.redeals)
