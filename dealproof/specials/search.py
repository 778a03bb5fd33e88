"""The search of a table with special cards: depth first, on the rules themselves.

Positions with equal keys are merged, and nothing else is pruned, because some card could make any prune false. A figure
is exact or None, and depends on the position and the effort alone.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from random import Random

from dealproof.games.pile.finding import Finding
from dealproof.specials import player
from dealproof.specials.position import Position

BUDGET = 2_000_000
"""The work of one pass at an effort of 1. A move on a usual table is about 12, and takes 10 µs."""
MOST_EFFORT = 32
# Without prunes, par is out of reach on all but small tables. So once a win is known, a pass gets only this share.
_FOR_PAR = 0.2
_GAMES, _SKILL = 300, 0.7


class _Stop(Exception):
    """The pass has used its budget."""


class Search:
    """Passes over the games from one position. It keeps the best game that any of them has seen."""

    def __init__(self, start: Position, any_time: bool, effort: float) -> None:
        self.start, self.any_time, self.budget = start, any_time, BUDGET * min(effort, MOST_EFFORT)
        self.score = len(start.table) + 1
        self.solution: list[int] | None = None
        self.spent, self._limit = 0, 0.0

    @property
    def cost(self) -> int:
        """In positions of a compiled solver. A unit of `spent` takes as long as 30 of those.

        It counts as only three, or a campaign would give up on a level after a few dozen seeds.
        """
        return 3 * self.spent

    def odds(self, skill: float, close_by: int = 0) -> tuple[float, float] | None:
        """How likely the player is to win, and to end within `close_by` cards."""
        return self._walk(lambda position: player.odds(position, skill, self._after), close_by, 1)

    def chance(self) -> float | None:
        odds = self.odds(skill=0)
        return odds and odds[0]

    def analyse(self) -> Finding:
        if (chance := self.chance()) is None:
            self._ask_the_player()
        is_whole = self._try_every_move(_FOR_PAR) if self.any_time else chance is not None
        if self.solution is not None:
            return Finding(self.solution, {"chance": chance, "fewest_left": 0}, is_best=is_whole)
        if is_whole:
            return Finding(None, {"chance": 0.0, "fewest_left": self.score})
        return Finding(None, {"chance": chance, "fewest_left": None}, is_decided=False)

    def find_solution(self) -> Finding:
        if not (is_whole := self._try_every_move(0)):
            self._ask_the_player()
        return Finding(self.solution, is_decided=is_whole or self.solution is not None)

    def _ask_the_player(self) -> None:
        """Its games start afresh, so they find wins that a pass misses while it is deep in one bad opening."""
        self._limit, luck = self.spent + self.budget / 4, Random(0)
        with suppress(_Stop):
            for _ in range(_GAMES if self.solution is None else 0):
                self._note(*player.play(self.start, _SKILL, luck, self._after))

    def _try_every_move(self, share: float) -> bool:
        def choices(position: Position) -> dict[int, float]:
            moves = position.legal_moves(self.any_time)
            if self.any_time:  # Otherwise the order is that of `chance`, so that both passes come to the same wins.
                moves.sort(key=position.priority, reverse=True)  # To turn before spending a wild card wins sooner.
            return dict.fromkeys(moves, 0.0)

        return self._walk(choices, 0, share) is not None

    def _walk(
        self, choices: Callable[[Position], dict[int, float]], close_by: int, share: float
    ) -> tuple[float, float] | None:
        """Follow every choice, and add up the odds. After a win, it has only that share of the budget."""
        known, line, began = dict[Hashable, tuple[float, float]](), list[int](), self.spent
        self._limit = began + self.budget * (1 if self.solution is None else share)

        def visit(position: Position) -> tuple[float, float]:
            if not (moves := choices(position)):
                self._note(score := position.score(), line)
                if score <= 0:
                    self._limit = began + self.budget * share
                return score <= 0, abs(score) <= close_by
            wins = close = 0.0
            for move, chance in moves.items():
                then = self._after(position, move)
                # A position is known only once it is left, so a game that goes in a circle meets the limit on moves.
                if (odds := known.get(key := then.key())) is None:
                    line.append(move)
                    odds = known[key] = visit(then)
                    line.pop()
                wins, close = wins + chance * odds[0], close + chance * odds[1]
            return wins, close

        try:
            wins, close = visit(self.start)
        except _Stop:
            return None
        finally:
            known.clear()  # `visit` refers to itself, so this would wait for the garbage collector.
        return float(wins), float(close)

    def _after(self, position: Position, move: int) -> Position:
        self.spent += 7 + 2 * len(position.specials) + len(position.free) // 4  # In proportion to time and memory.
        if self.spent > self._limit:
            raise _Stop
        return position.after(move)

    def _note(self, score: int, moves: list[int]) -> None:
        if score < self.score:
            self.score, self.solution = score, moves[:] if score <= 0 else None
