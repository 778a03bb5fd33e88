"""Patience deals, proved clearable.

    import dealproof

    golf = dealproof.game("golf")
    deal = golf.practice(1)
    print(deal, golf.prove(deal.seed).solution)

The names in `__all__` are the whole public interface, and docs/library.md describes it. Every submodule is private.
"""

from dealproof.errors import BadInput
from dealproof.library import Game, game, to_dict

__all__ = ["BadInput", "Game", "game", "to_dict"]


def __dir__() -> list[str]:
    return __all__
