"""How much work a row is, which sizes the chunks of a batch and the pages of deals."""

from dealproof.games.fields import Kind
from dealproof.games.patience import Patience
from dealproof.rows import rows_per_item

# A second or two of work: long enough to hide the cost of a job, short enough to take turns.
CHUNK_ROWS = 4096

# In units of a quarter of a millisecond: a plain row, one from a band, and one with all its `any-time` figures.
_COSTS = {"neighbour-pile": (1, 5, 32), "accordion": (1, 1, 1)}
_USUAL = 4, 32, 4


def cost(game: Patience, difficulty: str | None = None, figures: bool = False) -> int:
    plain, in_band, with_figures = _COSTS.get(game.name, _USUAL)
    return max(in_band if difficulty else plain, with_figures if figures else plain)


def chunk_size(game: Patience, kind: Kind, difficulty: str | None, figures: bool) -> int:
    return CHUNK_ROWS // rows_per_item(game, kind) // cost(game, difficulty, figures)
