"""Which options a game takes. One that does not apply to it is refused by name."""

from copy import copy
from typing import Any, TypeVar

from dealproof.errors import BadInput, quoted
from dealproof.games.fields import Kind, StockRule
from dealproof.games.patience import Patience

G = TypeVar("G", bound=Patience[Any, Any, Any])

EFFORTS = range(1, 100_001)


def with_effort(game: G, effort: int) -> G:
    if effort == 1:
        return game
    if game.effort is None:
        raise BadInput(f"effort does not apply to {game.name}, whose verdicts are always exact")
    game = copy(game)
    game.effort = effort
    return game


def parse_stock_rule(game: Patience[Any, Any, Any], rule: str | None) -> StockRule | None:
    """The rule asked for, or the default."""
    if rule is None:
        return game.default_stock_rule
    if game.default_stock_rule is None:
        raise BadInput(f"stock_rule does not apply to {game.name}, which has no stock")
    for known in game.stock_rules:
        if rule == known:
            return known
    raise BadInput(f"stock_rule must be {' or '.join(map(str, game.stock_rules))}, not {quoted(rule)}")


def check_difficulty(game: Patience, difficulty: str | None) -> None:
    if difficulty is None or difficulty in game.difficulties:
        return
    if not game.difficulties:
        raise BadInput(f"difficulty does not apply to {game.name}, which has no bands")
    raise BadInput(f"difficulty must be {' or '.join(game.difficulties)}, not {quoted(difficulty)}")


def check_kind(game: Patience, kind: Kind) -> None:
    if kind not in (*game.kinds, "layouts"):
        raise BadInput(f"kind {kind} does not apply to {game.name}: use {' or '.join(game.kinds)}")
