"""How much work a row is, which sizes the chunks of a batch and the pages of deals."""

from dealproof.games.patience import Patience

# In units of a quarter of a millisecond: a plain row, one from a band, and one with all its `any-time` figures.
_COSTS = {"neighbour-pile": (1, 5, 32), "accordion": (1, 1, 1)}
_USUAL = 4, 32, 4


def cost(game: Patience, difficulty: str | None = None, figures: bool = False) -> int:
    plain, in_band, with_figures = _COSTS.get(game.name, _USUAL)
    return max(in_band if difficulty else plain, with_figures if figures else plain)
