"""Special cards: the class to write your own with, and the six that are built in. See docs/special-cards.md."""

from dealproof.cards import RANKS
from dealproof.specials.built_in import Bomb, Changing, Lock, Plus, Wild, Zap
from dealproof.specials.position import Position
from dealproof.specials.special import Place, Rank, Special

__all__ = ["RANKS", "Bomb", "Changing", "Lock", "Place", "Plus", "Position", "Rank", "Special", "Wild", "Zap"]
