"""The Accordion solver. It shares no code with the rules, which replay whatever it finds.

`planes` holds the position encoding, `beam` finds solutions, `exhaustive` proves that there is none,
and `search` shares one budget between them. All arithmetic is in integers, so answers repeat on any CPU.
"""

from service.games.accordion.solver.policy import par
from service.games.accordion.solver.search import Finding, examine, warm

__all__ = ["Finding", "examine", "par", "warm"]
