"""Where the solver meets the rules.

The solver is imported on use, so that a process that only replays never loads Numba.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, cast

from dealproof.cards import RANK, RANKS, SUITS
from dealproof.errors import FailedReplay, IllegalMove
from dealproof.games.golf.rules import Fits, GolfLayout, Position, StockRule, replay
from dealproof.games.golf.shapes import Difficulty, ExactVerdict
from dealproof.numbering import Candidates

if TYPE_CHECKING:
    from dealproof.games.golf.solver import Board

# The least chance of each band. The bands hold roughly a fifth of Neighbour Pile's dealt games each.
BANDS: dict[Difficulty, float] = {"gentle": 0.20, "easy": 0.09, "medium": 0.03, "hard": 0.007, "expert": 0}
# From Monday on. The Golf games' dailies follow it by default, so it must never change.
GENTLE_WEEK = ("gentle", "easy", "easy", "medium", "medium", "hard", "medium")

_RANK_BYTES = bytes.maketrans(RANKS.encode(), bytes(range(13)))
_SUIT_BYTES = SUITS.encode()


def difficulty(chance: float) -> Difficulty | None:
    for band, least in BANDS.items():
        if chance >= least and chance > 0:
            return band
    return None


def rounded(chance: float) -> float:
    """Nine digits hide the order in which a solver happens to add, so the figure outlives its tuning."""
    return float(f"{chance:.9g}")


def verdict(solution: str | None) -> ExactVerdict:
    return "unclearable" if solution is None else "clearable"


def confirm(layout: GolfLayout, moves: str, rule: StockRule, fits: Fits) -> Position:
    """Where a solution ends, once the rules have seen it clear the layout."""
    try:
        end = replay(layout, moves, rule, fits)
    except IllegalMove as error:
        raise FailedReplay(f"solution {moves}: {error}") from error
    if not end.is_cleared():
        raise FailedReplay(f"solution {moves} does not clear the deal")
    return end


@cache
def _solvers_table(fits: Fits) -> bytes:
    """For each rank, 1 if the rank below goes on it, plus 2 if the rank above does."""
    takes = [fits.ranks_on(rank) for rank in range(13)]
    return bytes((RANKS[rank - 1] in takes[rank]) + 2 * (RANKS[(rank + 1) % 13] in takes[rank]) for rank in range(13))


def board(cards: GolfLayout | Position, fits: Fits, run: int = 0) -> "Board":
    """Translating the cards as one text is quicker than card by card."""
    import dealproof.games.golf.solver as solver

    text = " ".join(map("".join, (*cards.columns, cards.stock)))
    *columns, stock = text.encode().translate(_RANK_BYTES, _SUIT_BYTES).split(b" ")
    return solver.Board(columns, RANK[cards.pile], stock, run, _solvers_table(fits))


def any_solution(layout: GolfLayout, moves: str, rule: StockRule, fits: Fits) -> str | None:
    """Some way to clear the layout after these moves, replayed; None if there is none."""
    import dealproof.games.golf.solver as solver

    cards = replay(layout, moves, rule, fits) if moves else layout
    rest = solver.find_solution(board(cards, fits), rule == "any-time")
    if rest is not None:
        confirm(layout, moves + rest, rule, fits)
    return rest


def shortlist(candidates: Candidates, count: int, fits: Fits, band: str | None) -> Iterator[int]:
    """The indexes of the candidates that may be clearable `when-stuck` and in the band. It leaves out none that is."""
    import dealproof.games.golf.solver as solver

    least = BANDS[cast(Difficulty, band)] if band else 0
    below = min((edge for edge in BANDS.values() if band and edge > least), default=2)
    start = 0
    while start < count:
        # The lists grow from 16 to 256, so that few seeds are worked out in vain for a common band.
        seeds = [candidates(index) for index in range(start, min(start + max(16, min(start, 256)), count))]
        found = solver.screen(seeds, _solvers_table(fits), least, below)
        if found is not None:
            yield start + found
        start += len(seeds) if found is None else found + 1


def advise(
    layout: GolfLayout, moves: str, rule: StockRule, fits: Fits, best: Callable[[Position], str | None]
) -> tuple[str | None, int | None, str]:
    """The best way to clear after these moves, how many of them to take back first, and the safe moves."""

    def is_dead(after: str) -> bool:
        return any_solution(layout, after, rule, fits) is None

    # A verdict costs far less than the best score, so it comes first.
    if is_dead(moves):
        # Every position before a clearable one is clearable, so a game dies at one move, found by bisection.
        first_dead = bisect_left(range(len(moves)), True, key=lambda made: is_dead(moves[:made]))
        return None, len(moves) - first_dead + 1 if first_dead else None, ""
    position = replay(layout, moves, rule, fits)
    solution = best(position) or ""
    confirm(layout, moves + solution, rule, fits)
    safe = [move for move in position.legal_moves() if move == solution[0] or not is_dead(moves + move)]
    return solution, 0, "".join(safe)
