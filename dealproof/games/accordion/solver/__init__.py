"""The Accordion solver. It shares no code with the rules, which replay whatever it finds.

`planes` holds the position encoding, `beam` finds solutions, `exhaustive` proves that there is none,
and `search` shares one budget between them. All arithmetic is in integers, so answers repeat on any CPU.
"""

from dealproof.games.accordion.solver.policy import par
from dealproof.games.accordion.solver.search import examine, warm

__all__ = ["examine", "par", "warm"]
