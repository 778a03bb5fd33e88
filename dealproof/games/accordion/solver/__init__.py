"""The Accordion solver. `beam` finds solutions, `exhaustive` proves that there is none, and here they share a budget.

The budget counts positions and never seconds, and all arithmetic is in integers, so answers repeat on any processor.

Position k of a game is the line after k moves. Every position before a clearable one is clearable, so the
search closes in on the move at which the game died, from both sides.

The quick search depends on the position alone, and the budget covers it for every position of a game.
So a solution that it once found is found again, from the same earlier position, for as long as the player
follows it. That keeps hints consistent although nothing is kept between requests.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

import numpy as np

from dealproof.cards import Card
from dealproof.games.accordion.solver.beam import beam
from dealproof.games.accordion.solver.exhaustive import Exhaustive
from dealproof.games.accordion.solver.planes import Ints, Play, decode, encode, islands
from dealproof.games.accordion.solver.policy import par as par
from dealproof.games.accordion.solver.policy import play_plainly
from dealproof.games.accordion.solver.promise import FITTED, choose_sweepers

ALWAYS_EXACT = 16
"""Exhaustive search of this many piles is never cut off."""
_NO_LIMIT = 2**62
_NARROW = 4
"""The first beam's width. It clears three deals in five, so the median proof needs no other."""
_WIDE = 512
"""The deep search's first width: past any that the quick search reaches on a whole deal."""
_WIDEST = 16_384
"""Keeps a beam's memory under 20 MB."""
_RANKS_TRIED = 4
"""Beams take turns among this many of the best ranks as sweepers."""
_GLANCE = 10_000
"""The quick search's share where an exhaustive one follows anyway."""
_ENTRY_COST = 4
"""The charge for a position that exhaustive search enters, which covers the repeats and dead ends met from it."""


class Budget(NamedTuple):
    """A request's budget and the most that each step may take of it, in positions."""

    total: int = 10_000_000
    quick: int = 150_000
    """Narrow beams on one position."""
    deep: int = 2_000_000
    """Wide beams on one position."""
    exhaustive: int = 5_000_000
    """Exhaustive search of all the positions with more than ALWAYS_EXACT piles: enough to enter 1.25 million."""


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
    line: Sequence[Card], moves: Sequence[tuple[Card, Card]] = (), budget: Budget = BUDGET, effort: int = 1
) -> Finding:
    """What can be made of a line after these legal moves.

    More `effort` all goes to exhaustive search, which alone can show a line to be dead.
    """
    budget = budget._replace(total=budget.total * effort, exhaustive=budget.exhaustive * effort)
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
        self.left = budget.total
        self.play: Play = []
        self.play_is_longest = False
        self.way_out: Play = []
        self.alive = -1  # the latest position known to be clearable
        self.dead = self.last + 1  # the earliest known not to be
        while self.dead and islands(self.positions[self.dead - 1][6]) > 1:
            self.dead -= 1

    @cached_property
    def exhaustive(self) -> Exhaustive:
        return Exhaustive(self.size, self.budget.exhaustive // _ENTRY_COST)

    def run(self) -> Finding:
        self.look_back()
        if self.alive < self.last:
            self.exhaust()
            self.look_deeper()
        undo = self.last - self.alive if self.alive >= 0 else None
        return Finding(self.play, self.is_exact(), undo, self.way_out, not self.is_open())

    def is_open(self) -> bool:
        """Whether some position is known neither to be clearable nor to be dead."""
        return self.alive + 1 < self.dead

    def best(self) -> int:
        return self.size - self.last - len(self.play)

    def is_exact(self) -> bool:
        floor = max(islands(self.positions[self.last][6]), 2 if self.dead <= self.last else 1)
        return self.play_is_longest or self.best() == floor

    def look_back(self) -> None:
        """From the last position backwards, until one is cleared. Nothing here yields to the total."""
        for k in range(self.last, -1, -1):
            if self.dead <= k < self.last:
                continue
            is_short = self.size - k <= ALWAYS_EXACT
            self.widen(k, _NARROW, min(_GLANCE, self.budget.quick) if is_short else self.budget.quick)
            if k == self.last and self.alive < k:
                self.follow_par()
            if is_short and self.alive < k:
                self.rule_on(k, _NO_LIMIT)
            if self.alive >= 0:
                return
        if self.dead > 0:
            self.widen(0, _WIDE, self.budget.deep)

    def exhaust(self) -> None:
        """Settle the last position, then those before it; each costs a few times as much as the next.

        The last does not yield to the total, so whether it is decided never depends on the moves that led to it.
        """
        reserve = max(self.left - self.budget.exhaustive, 0)
        if not self.is_exact():
            self.rule_on(self.last, self.budget.exhaustive)
        while self.is_open() and self.left > reserve:
            self.rule_on(self.dead - 1, self.left - reserve)

    def look_deeper(self) -> None:
        """Spend what is left on wide beams.

        An undecided last position comes first, then those before it, whose hint may have led here.
        Behind a dead end, the beams work forwards instead, to shorten `undo`.
        """
        if self.dead > self.last:
            for k in range(self.last, 0, -1):
                if k <= self.alive or self.left <= 0:
                    return
                self.widen(k, _WIDE, min(self.budget.deep, self.left))
            return
        if not self.is_exact() and self.left > 0:
            self.widen(self.last, _WIDE, min(self.budget.deep, self.left))
        while self.is_open() and self.alive >= 0 and self.left > 0:
            k = self.alive + 1
            self.widen(k, _WIDE, min(self.budget.deep, self.left))
            if self.alive < k:
                return

    def widen(self, k: int, width: int, limit: int) -> None:
        """Ever wider beams on position k, each with other sweepers, until one cannot be bettered."""
        position, piles = self.positions[k], self.size - k
        for rank in cycle(choose_sweepers(position, piles)[:_RANKS_TRIED]):
            play, spent, narrowed = beam(position, piles, rank, width, limit, FITTED)
            self.note(k, play, spent)
            limit -= spent
            if piles - len(play) == islands(position[6]) or not narrowed:
                return
            # A beam that is cut off finds nothing, so the last is sized to fit, with a tenth to spare.
            affordable = width * limit * 9 // (spent * 10 + 1)
            if affordable * 2 < width:
                return
            width = min(2 * width, affordable, _WIDEST)

    def follow_par(self) -> None:
        """The plain player's play, so that `best` is never worse than `par`."""
        piles = self.size - self.last
        play = np.empty(piles, np.int64)
        self.note(self.last, play[: play_plainly(self.positions[self.last], piles, play)], 0)

    def rule_on(self, k: int, limit: int) -> None:
        """Search position k exhaustively: the last for its fewest piles, any other only for a clearance."""
        bound = self.best() if k == self.last else 2
        play, entered, finished = self.exhaustive.search(self.positions[k], self.size - k, bound, limit // _ENTRY_COST)
        self.note(k, play, entered * _ENTRY_COST if finished else limit)
        if finished:
            self.play_is_longest |= k == self.last
            if self.alive < k:
                self.dead = min(self.dead, k)

    def note(self, k: int, pairs: Ints, spent: int) -> None:
        """Learn from a play from position k. As far as the game went the same way, it holds there too."""
        self.left -= spent
        play = decode(pairs)
        clears = k + len(play) == self.size - 1
        shared = 0
        while k < self.last and shared < len(play) and play[shared] == self.moves[k]:
            k, shared = k + 1, shared + 1
        if k == self.last and len(play) - shared > len(self.play):
            self.play = play[shared:]
        if clears and k > self.alive:
            self.alive, self.way_out = k, play[shared:]


def warm() -> None:
    """Call every kernel. A short line that cannot be cleared gives every kind of search its turn."""
    examine(["AC", "2D", "3C", "2C", "3H"])
