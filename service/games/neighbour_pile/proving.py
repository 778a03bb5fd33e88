"""Where the solver meets the rules: nothing that it finds leaves this module unreplayed."""

from bisect import bisect_left

from service.games.cards import RANK, RANKS, SUITS
from service.games.errors import FailedReplay, IllegalMove
from service.games.neighbour_pile.record import Record
from service.games.neighbour_pile.rules import NeighbourPileLayout, Position, StockRule, replay
from service.games.neighbour_pile.shapes import Difficulty, ExactVerdict, NeighbourPileAdvice, NeighbourPileProof

# The least chance of each band. The bands hold roughly a fifth of the dealt games each.
BANDS: dict[Difficulty, float] = {"gentle": 0.20, "easy": 0.09, "medium": 0.03, "hard": 0.007, "expert": 0}

_RANK_BYTES = bytes.maketrans(RANKS.encode(), bytes(range(13)))
_SUIT_BYTES = SUITS.encode()


def difficulty(chance: float) -> Difficulty | None:
    for band, least in BANDS.items():
        if chance >= least and chance > 0:
            return band
    return None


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


def _board(cards: NeighbourPileLayout | Position) -> tuple[list[bytes], int, bytes]:
    """The ranks of the columns, the pile and the stock. Translating them as one text is quicker than card by card."""
    text = " ".join(map("".join, (*cards.columns, cards.stock)))
    *columns, stock = text.encode().translate(_RANK_BYTES, _SUIT_BYTES).split(b" ")
    return columns, RANK[cards.pile], stock


def _search(cards: NeighbourPileLayout | Position, rule: StockRule) -> str | None:
    # The solver is imported on use, so that a process that only replays never loads Numba.
    import service.games.neighbour_pile.solver as solver

    return solver.find_solution(solver.Board(*_board(cards)), rule == "any-time")


def _analyse(cards: NeighbourPileLayout | Position, rule: StockRule, run: int = 0) -> Record:
    import service.games.neighbour_pile.solver as solver

    par, ceiling, chance, solution = solver.analyse(solver.Board(*_board(cards), run), rule == "any-time")
    # Nine digits hide the order in which a solver happens to add, so the figure outlives its tuning.
    return Record(par, ceiling, float(f"{chance:.9g}"), solution)


def prove(layout: NeighbourPileLayout, rule: StockRule, seed: int | None) -> NeighbourPileProof:
    return confirmed_proof(layout, rule, seed, _analyse(layout, rule))


def prove_verdict(layout: NeighbourPileLayout, rule: StockRule, seed: int | None) -> NeighbourPileProof:
    """A verdict and any solution, without the figures."""
    solution = _search(layout, rule)
    if solution is not None:
        confirm(layout, solution, rule)
    verdict: ExactVerdict = "unclearable" if solution is None else "clearable"
    return NeighbourPileProof("neighbour-pile", seed, rule, layout, verdict, solution, None, None, None, None)


def advise(layout: NeighbourPileLayout, moves: str, rule: StockRule) -> NeighbourPileAdvice:
    """The best-scoring way to clear after these moves, or else how many of them to take back."""

    def is_dead(made: int) -> bool:
        rest = _search(replay(layout, moves[:made], rule), rule)
        if rest is not None:
            confirm(layout, moves[:made] + rest, rule)
        return rest is None

    # A verdict costs far less than the best score, so it comes first.
    if not is_dead(len(moves)):
        position = replay(layout, moves, rule)
        solution = _analyse(position, rule, position.run).solution or ""
        confirm(layout, moves + solution, rule)
        return NeighbourPileAdvice("neighbour-pile", rule, "clearable", solution, 0)

    # Every position before a clearable one is clearable, so a game dies at one move, found by bisection.
    first_dead = bisect_left(range(len(moves)), True, key=is_dead)
    undo = len(moves) - first_dead + 1 if first_dead else None
    return NeighbourPileAdvice("neighbour-pile", rule, "unclearable", None, undo)
