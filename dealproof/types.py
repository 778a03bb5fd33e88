"""The types of the library's arguments and answers, for your own annotations."""

from dealproof.design.playtest import Playtest as Playtest
from dealproof.games.accordion.rules import AccordionLayout as AccordionLayout
from dealproof.games.accordion.rules import AccordionMove as AccordionMove
from dealproof.games.accordion.types import *  # noqa: F403
from dealproof.games.catalogue import GameName as GameName
from dealproof.games.fields import Difficulty as Difficulty
from dealproof.games.fields import StockRule as StockRule
from dealproof.games.fields import Verdict as Verdict
from dealproof.games.pile.columns import GolfLayout as GolfLayout
from dealproof.games.pile.layouts import TriPeaksLayout as TriPeaksLayout
from dealproof.games.pile.levels import GolfLevel as GolfLevel
from dealproof.games.pile.levels import NeighbourPileLevel as NeighbourPileLevel
from dealproof.games.pile.levels import TriPeaksLevel as TriPeaksLevel
from dealproof.games.pile.types import *  # noqa: F403
