"""The simulated player, on a table with special cards.

A run is written as the priorities of its cards, and runs compare as tuples do. So among plain cards the longer run is
the better, a run that comes to a bomb beats both, and one that opens with a wild card is the last resort.
"""

from collections.abc import Callable
from random import Random
from typing import TypeAlias

from dealproof.specials.position import Position

After: TypeAlias = Callable[[Position, int], Position]
"""Makes a move. A search gives one that counts it against its budget."""

LONGEST_RUN = 6


def odds(position: Position, skill: float, after: After) -> dict[int, float]:
    """How likely the player is to make each move."""
    moves = position.legal_moves(any_time=False)
    best = _best(position, moves, after) if skill and len(moves) > 1 else moves
    chances = {move: (1 - skill) / len(moves) + skill * (move in best) / len(best) for move in moves}
    return {move: chance for move, chance in chances.items() if chance}


def play(position: Position, skill: float, luck: Random, after: After = Position.after) -> tuple[int, list[int]]:
    """One game's score and moves."""
    made = []
    while moves := position.legal_moves(any_time=False):
        if len(moves) > 1 and luck.random() < skill:
            moves = _best(position, moves, after)
        made.append(moves[int(luck.random() * len(moves))])
        position = after(position, made[-1])
    return position.score(), made


def _best(position: Position, plays: list[int], after: After) -> list[int]:
    """It tries the cards on the table as it is seen, so no card that is face down can sway it."""
    seen = position.as_seen()
    priority = {place: seen.priority(place) for place in seen.free}
    ideal = tuple(sorted(priority.values(), reverse=True))

    def foremost(places: list[int]) -> list[int]:
        if len(places) < 2:
            return places
        highest = max([priority[place] for place in places])
        return [place for place in places if priority[place] == highest]

    def best_run(here: Position, length: int) -> tuple[int, ...]:
        best: tuple[int, ...] = ()
        # A card that turns the stock ends the run, because nobody knows what comes up.
        if len(here.stock) >= len(seen.stock):
            # Further on in a run, one plain card stands for all of its rank, or a wide table would take seconds a game.
            unlike = {at if at in here.specials else here.table[at][0]: at for at in here.plays() if at in priority}
            for place in foremost(list(unlike.values())):
                rest = best_run(after(here, place), length - 1) if length > 1 else ()
                best = max(best, (priority[place], *rest))
                if best >= ideal[:length]:
                    break
        return best

    if len(plays := foremost(plays)) == 1:
        return plays
    tried = {place: after(seen, place) for place in plays}
    worth = {place: (best_run(then, LONGEST_RUN - 1), len(then.free - seen.free)) for place, then in tried.items()}
    return [place for place in worth if worth[place] == max(worth.values())]
