"""Where the solver meets the rules: nothing that it finds leaves this module unreplayed."""

from bisect import bisect_left
from typing import TYPE_CHECKING

from service.games.cards import RANK
from service.games.errors import FailedReplay, IllegalMove
from service.games.neighbour_pile.record import Record
from service.games.neighbour_pile.rules import NeighbourPileLayout, Position, StockRule, replay
from service.games.neighbour_pile.shapes import Difficulty, ExactVerdict, NeighbourPileAdvice, NeighbourPileProof

if TYPE_CHECKING:
    from service.games.neighbour_pile.solver import Board

# The least chance of each band. The bands hold roughly a fifth of the dealt games each.
BANDS: dict[Difficulty, float] = {"gentle": 0.20, "easy": 0.09, "medium": 0.03, "hard": 0.007, "expert": 0}


def difficulty(chance: float) -> Difficulty | None:
    return next(band for band, least in BANDS.items() if chance >= least) if chance > 0 else None


def confirm(layout: NeighbourPileLayout, moves: str, rule: StockRule) -> int:
    """The score of a solution, once the rules have seen it clear the layout."""
    try:
        end = replay(layout, moves, rule)
    except IllegalMove as error:
        raise FailedReplay(f"solution {moves}: {error}") from error
    if not end.is_cleared():
        raise FailedReplay(f"solution {moves} does not clear the deal")
    return end.score


def confirmed_proof(
    layout: NeighbourPileLayout, rule: StockRule, seed: int | None, record: Record
) -> NeighbourPileProof:
    par, ceiling, chance, solution = record
    score = None if solution is None else confirm(layout, solution, rule)
    if score != par:
        raise FailedReplay(f"solution {solution} scores {score}, not par {par}")
    verdict: ExactVerdict = "unclearable" if solution is None else "clearable"
    return NeighbourPileProof(
        "neighbour-pile", seed, rule, layout, verdict, solution, par, ceiling, chance, difficulty(chance)
    )


def _board(position: Position) -> "Board":
    from service.games.neighbour_pile.solver import Board

    columns = [[RANK[card] for card in column] for column in position.columns]
    return Board(columns, RANK[position.pile], [RANK[card] for card in position.stock], position.run)


def _search(position: Position) -> str | None:
    from service.games.neighbour_pile.solver import find_solution

    return find_solution(_board(position), position.rule == "any-time")


def _analyse(position: Position) -> Record:
    from service.games.neighbour_pile.solver import analyse

    par, ceiling, chance, solution = analyse(_board(position), position.rule == "any-time")
    # Nine digits hide the order in which a solver happens to add, so the figure outlives its tuning.
    return Record(par, ceiling, float(f"{chance:.9g}"), solution)


def prove(layout: NeighbourPileLayout, rule: StockRule, seed: int | None) -> NeighbourPileProof:
    return confirmed_proof(layout, rule, seed, _analyse(Position(layout, rule)))


def prove_verdict(layout: NeighbourPileLayout, rule: StockRule, seed: int | None) -> NeighbourPileProof:
    """A verdict and any solution, without the figures."""
    solution = _search(Position(layout, rule))
    if solution is not None:
        confirm(layout, solution, rule)
    verdict: ExactVerdict = "unclearable" if solution is None else "clearable"
    return NeighbourPileProof("neighbour-pile", seed, rule, layout, verdict, solution, None, None, None, None)


def advise(layout: NeighbourPileLayout, moves: str, rule: StockRule) -> NeighbourPileAdvice:
    """The best-scoring way to clear after these moves, or else how many of them to take back."""

    def is_dead(made: int) -> bool:
        rest = _search(replay(layout, moves[:made], rule))
        if rest is not None:
            confirm(layout, moves[:made] + rest, rule)
        return rest is None

    # A verdict costs far less than the best score, so it comes first.
    if not is_dead(len(moves)):
        solution = _analyse(replay(layout, moves, rule)).solution or ""
        confirm(layout, moves + solution, rule)
        return NeighbourPileAdvice("neighbour-pile", rule, "clearable", solution, 0)

    # Every position before a clearable one is clearable, so a game dies at one move, found by bisection.
    first_dead = bisect_left(range(len(moves)), True, key=is_dead)
    undo = len(moves) - first_dead + 1 if first_dead else None
    return NeighbourPileAdvice("neighbour-pile", rule, "unclearable", None, undo)
