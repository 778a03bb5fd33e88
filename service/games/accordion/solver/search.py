"""Answering one request under one budget, which counts positions looked at and never seconds.

Position k of a game is the line after k moves. Every position before a clearable one is clearable, so the
search closes in on the move at which the game died, from both sides.

The quick search depends on the position alone, and the budget covers it for every position of a game.
So a solution that it once found is found again, from the same earlier position, for as long as the player
follows it. That keeps hints consistent although nothing is kept between requests.
"""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from service.games.accordion.solver.beam import beam
from service.games.accordion.solver.exhaustive import Exhaustive
from service.games.accordion.solver.planes import Play, decode, encode, islands
from service.games.accordion.solver.policy import play_plainly
from service.games.accordion.solver.promise import FITTED, choose_sweepers
from service.games.cards import Card

ALWAYS_EXACT = 16
"""Exhaustive search of this many piles is never cut off."""
_NO_LIMIT = 2**62


class Budget(NamedTuple):
    """The shares of a request's budget, in positions. They are fixed so that no step can starve another."""

    quick: int = 200_000
    """Narrow beams, on each of up to 36 positions."""
    exhaustive: int = 4_000_000
    """Proving positions dead, from the last one backwards."""
    deep: int = 2_000_000
    """Wide beams, on each of up to three positions."""
    fewest: int = 4_000_000
    """Proving `best` the fewest in a dead position."""


BUDGET = Budget()


class Finding(NamedTuple):
    play: Play
    """The longest play found from the last position."""
    exact: bool
    """Whether no play is longer."""
    undo: int | None
    """Moves back to the latest position found clearable."""
    way_out: Play
    """The play that clears that one."""
    undo_exact: bool
    """Whether every later position is proved dead."""


def examine(
    line: Sequence[Card], moves: Sequence[tuple[Card, Card]] = (), budget: Budget = BUDGET
) -> Finding:
    """What can be made of a line after these legal moves."""
    return _Inquiry(line, moves, budget).run()


class _Inquiry:
    def __init__(self, line: Sequence[Card], moves: Sequence[tuple[Card, Card]], budget: Budget) -> None:
        tops = list(line)
        self.positions = [encode(tops)]
        for card, onto in moves:
            tops.remove(card)
            tops[tops.index(onto)] = card
            self.positions.append(encode(tops))
        self.size = len(line)
        self.moves = moves
        self.budget = budget
        self.last = len(moves)
        self.play: Play = []
        self.way_out: Play = []
        self.alive = -1  # the latest position known to be clearable
        self.dead = self.last + 1  # the earliest known not to be

    def run(self) -> Finding:
        self.look_back()
        if self.is_open():
            self.exhaust(self.budget.exhaustive)
            self.look_deeper()
        exact = self.alive == self.last or self.settle_best()
        undo = self.last - self.alive if self.alive >= 0 else None
        return Finding(self.play, exact, undo, self.way_out, not self.is_open())

    def is_open(self) -> bool:
        return self.alive + 1 < self.dead

    def note(self, k: int, play: Play) -> None:
        """Learn from a play from position k. As far as the game went the same way, it holds there too."""
        clears = k + len(play) == self.size - 1
        shared = 0
        while k < self.last and shared < len(play) and play[shared] == self.moves[k]:
            k, shared = k + 1, shared + 1
        if k == self.last and len(play) - shared > len(self.play):
            self.play = play[shared:]
        if clears and k > self.alive:
            self.alive, self.way_out = k, play[shared:]

    def look_back(self) -> None:
        """From the last position backwards, until one is cleared."""
        for k in range(self.last, -1, -1):
            if self.size - k <= ALWAYS_EXACT:
                self.rule_on(k, Exhaustive(self.size - k), _NO_LIMIT)
            else:
                self.widen(k, _QUICK_WIDTH, _QUICK_GROWTH, self.budget.quick)
            if self.alive >= 0:
                return

    def widen(self, k: int, width: int, growth: int, limit: int) -> None:
        """Ever wider beams on position k, each with other sweepers, until one clears it."""
        position, piles = self.positions[k], self.size - k
        ranks = choose_sweepers(position, piles)
        for attempt in count():
            play, spent, narrowed = beam(position, piles, ranks[attempt % _RANKS_TRIED], width, limit, FITTED)
            self.note(k, decode(play))
            limit -= spent
            if piles - len(play) == islands(position[6]) or not narrowed or not limit:
                return
            width = min(width * growth, _WIDEST)

    def rule_on(self, k: int, exhaustive: Exhaustive, limit: int) -> int:
        """Try to settle position k exhaustively, and return what is left of `limit`."""
        piles = self.size - k
        play, spent, finished = exhaustive.search(self.positions[k], piles, min(2, piles), limit)
        self.note(k, decode(play))
        if finished and self.alive < k:
            self.dead = k
        return limit - spent

    def exhaust(self, limit: int) -> None:
        exhaustive = Exhaustive(self.size)
        while self.is_open() and limit:
            limit = self.rule_on(self.dead - 1, exhaustive, limit)

    def look_deeper(self) -> None:
        """Wide beams where they matter most.

        An undecided last position comes first, then the one before it, whose hint may have led here.
        Behind a dead end they shorten `undo`. The deal itself is the last resort for finding any `undo`.
        """
        for attempt in range(2):
            k = self.last - attempt if self.dead > self.last else self.alive + 1
            known = self.alive
            if self.alive < k < self.dead:
                self.widen(k, _DEEP_WIDTH, 2, self.budget.deep)
            if k == 0 or (self.dead <= self.last and self.alive == known):
                return
        if self.alive < 0:
            self.widen(0, _DEEP_WIDTH, 2, self.budget.deep)

    def settle_best(self) -> bool:
        """Improve the play from a last position that was not cleared, and say whether it is the longest."""
        position, piles = self.positions[self.last], self.size - self.last
        plain = np.empty(piles, np.int64)
        self.note(self.last, decode(plain[: play_plainly(position, piles, plain)]))
        if self.dead > self.last:
            return self.alive == self.last
        if piles <= ALWAYS_EXACT:
            self.widen(self.last, _QUICK_WIDTH, _QUICK_GROWTH, self.budget.quick // 16)
        best = piles - len(self.play)
        if best == 2:
            return True
        limit = _NO_LIMIT if piles <= ALWAYS_EXACT else self.budget.fewest
        play, _, finished = Exhaustive(piles).search(position, piles, best, limit)
        self.note(self.last, decode(play))
        return finished or piles - len(self.play) == 2


_QUICK_WIDTH = 4
_QUICK_GROWTH = 2
_DEEP_WIDTH = 512
_WIDEST = 16384
_RANKS_TRIED = 5


def warm() -> None:
    """Call every kernel. A short line that cannot be cleared gives every kind of search its turn."""
    examine(["AC", "2C", "3D", "4H"])
