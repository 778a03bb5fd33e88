from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import cache
from hashlib import sha256
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.games.cards import RANK, RANKS
from service.games.errors import IllegalMove
from service.games.neighbour_pile import solver
from service.games.neighbour_pile.pysol import pysol_layout
from service.games.neighbour_pile.rules import (
    MOVES,
    TURN,
    NeighbourPileLayout,
    Position,
    StockRule,
    are_neighbours,
    lay_out,
)
from service.games.neighbour_pile.solver import Board, Figures, analyse, find_solution, least_loss, when_stuck_search
from service.games.neighbour_pile.solver.encoding import LONGEST_LINE, UNDECIDED, pack
from service.games.shuffle import shuffle
from tests.reference import GOLF_VERDICTS, VECTORS

RULES: tuple[StockRule, ...] = ("when-stuck", "any-time")


def board_of(position: Position) -> Board:
    columns = [[RANK[card] for card in column] for column in position.columns]
    return Board(columns, RANK[position.pile], [RANK[card] for card in position.stock], position.run)


def dealt(seed: int, rule: StockRule = "when-stuck") -> Position:
    return Position(lay_out(shuffle(seed)), rule)


def after(position: Position, moves: str) -> Position:
    later = copy(position)
    later.columns, later.stock = [list(column) for column in position.columns], list(position.stock)
    for move in moves:
        later.play(move)
    return later


def successors(position: Position) -> dict[str, Position]:
    found = {}
    for move in MOVES:
        try:
            found[move] = after(position, move)
        except IllegalMove:
            continue
    return found


def checked_verdict(position: Position) -> bool:
    solution = find_solution(board_of(position), position.rule == "any-time")
    assert solution is None or after(position, solution).is_cleared()
    return solution is not None


def checked_figures(position: Position) -> Figures:
    figures = analyse(board_of(position), position.rule == "any-time")
    if figures.solution is None:
        assert figures.par is None
    else:
        end = after(position, figures.solution)
        assert end.is_cleared()
        assert end.score - position.score == figures.par
    return figures


class Truth(NamedTuple):
    par: int | None
    ceiling: int
    chance: float


def brute_force(start: Position) -> Truth:
    """Every game that the rules allow, with nothing pruned."""
    known: dict[object, Truth] = {}

    def visit(position: Position) -> Truth:
        if position.is_finished():
            return Truth(0, 0, 1.0) if position.is_cleared() else Truth(None, 0, 0.0)
        key = (*map(len, position.columns), len(position.stock), position.pile, position.run)
        if key not in known:
            ways = [(move, then.score - position.score, visit(then)) for move, then in successors(position).items()]
            picked = [rest for move, _, rest in ways if move != TURN or len(ways) == 1]
            known[key] = Truth(
                max((gain + rest.par for _, gain, rest in ways if rest.par is not None), default=None),
                max(gain + rest.ceiling for _, gain, rest in ways),
                sum(rest.chance for rest in picked) / len(picked),
            )
        return known[key]

    return visit(start)


@st.composite
def small_positions(draw: st.DrawFn) -> Position:
    """Up to 14 column cards, from a band of ranks that is often narrow enough for long runs."""
    random = Random(draw(st.integers(0, 2**32)))
    first, band = draw(st.integers(0, 12)), draw(st.sampled_from([3, 4, 6, 13]))

    def card() -> str:
        return RANKS[(first + random.randrange(band)) % 13] + "C"

    columns: list[list[str]] = [[] for _ in range(7)]
    for _ in range(draw(st.integers(1, 14))):
        random.choice([column for column in columns if len(column) < 5]).append(card())
    stock = [card() for _ in range(draw(st.integers(0, 8)))]
    position = Position(NeighbourPileLayout(columns, card(), stock), draw(st.sampled_from(RULES)))
    position.run = draw(st.integers(0, 10))
    return position


@st.composite
def endgames(draw: st.DrawFn) -> Position:
    """The late part of a real deal's solution, and then a few moves at random."""
    start = dealt(draw(st.integers(0, 10**6)), draw(st.sampled_from(RULES)))
    solution = find_solution(board_of(start), start.rule == "any-time") or ""
    position = after(start, solution[: -draw(st.integers(10, 20))])
    random = Random(draw(st.integers(0, 2**32)))
    strays = draw(st.integers(0, 3))
    while (strays > 0 or len(position.stock) + sum(map(len, position.columns)) > 24) and not position.is_finished():
        position, strays = random.choice(list(successors(position).values())), strays - 1
    return position


@settings(max_examples=200)
@given(small_positions() | endgames())
def test_verdict_and_figures_equal_a_brute_force_over_the_rules(position: Position) -> None:
    truth, figures = brute_force(position), checked_figures(position)
    assert checked_verdict(position) == (truth.par is not None)
    assert (figures.par, figures.ceiling) == (truth.par, truth.ceiling)
    assert figures.chance == pytest.approx(truth.chance, rel=1e-12, abs=0)


golf_layout = cache(pysol_layout)


@pytest.mark.parametrize("rule", RULES)
def test_golf_verdicts_equal_the_reference(rule: StockRule) -> None:
    assert len(GOLF_VERDICTS) == 2000
    for row in GOLF_VERDICTS:
        clearable = checked_verdict(Position(golf_layout(int(row["deal"])), rule))
        assert clearable == (row[rule.replace("-", "_")] == "1"), row


def test_golf_deals_have_par_and_chance_exactly_when_clearable() -> None:
    for row in GOLF_VERDICTS:
        figures = checked_figures(Position(golf_layout(int(row["deal"])), "when-stuck"))
        assert (figures.par is not None) == (figures.chance > 0) == (row["when_stuck"] == "1"), row


@pytest.mark.parametrize("vector", VECTORS["neighbour_pile_practice"] + VECTORS["neighbour_pile_daily"])
def test_when_stuck_figures_equal_the_vectors(vector: dict[str, Any]) -> None:
    figures = checked_figures(dealt(vector["seed"]))
    assert (figures.par, figures.ceiling) == (vector["par"], vector["ceiling"])
    assert figures.chance == pytest.approx(vector["chance"], rel=1e-9)


@pytest.mark.parametrize("vector", VECTORS["neighbour_pile_any_time"])
def test_any_time_figures_equal_the_vectors(vector: dict[str, Any]) -> None:
    figures = checked_figures(dealt(vector["seed"], "any-time"))
    assert (figures.par, figures.ceiling) == (vector["par"], vector["ceiling"])
    assert figures.chance == checked_figures(dealt(vector["seed"])).chance


@pytest.mark.parametrize(
    ("seed", "par", "ceiling"), [(1, 1730, 1970), (24, 1440, 1740), (5, None, 1250), (25, None, 1770)]
)
def test_any_time_figures_far_below_the_bound_equal_those_of_an_unbounded_sweep(seed, par, ceiling):
    assert checked_figures(dealt(seed, "any-time"))[:2] == (par, ceiling)


@settings(max_examples=60)
@given(small_positions())
def test_the_bound_is_the_best_score_where_a_run_may_start_at_any_card(position: Position) -> None:
    @cache
    def best(columns: tuple[tuple[str, ...], ...], pile: str, run: int) -> int:
        scores = [0]
        for index, column in enumerate(columns):
            if column:
                longer = min(run + 1, 8) if are_neighbours(column[-1], pile) else 1
                rest = (*columns[:index], column[:-1], *columns[index + 1 :])
                scores.append(10 * longer + best(rest, column[-1], longer))
        return max(scores)

    loss = int(least_loss.tabulate(pack(board_of(position)))[-1])
    cards = sum(map(len, position.columns))
    assert 80 * cards - 10 * loss == best(tuple(map(tuple, position.columns)), position.pile, 0)


def test_the_solutions_in_result_rows_are_those_of_the_first_release() -> None:
    boards = [board_of(dealt(seed)) for seed in range(500)]
    solutions = [(analyse(board, False).solution, find_solution(board, True)) for board in boards]
    digest = sha256(repr(solutions).encode()).hexdigest()
    assert digest == "47c161a9662b35078d00089c792490ea892abd2e1d7bd946ae5f8a2d67711d74"


@pytest.mark.parametrize("any_time", [False, True])
def test_a_cleared_board_needs_no_moves(any_time: bool) -> None:
    board = Board([[]] * 7, 4, [5, 6])
    assert find_solution(board, any_time) == ""
    assert analyse(board, any_time) == Figures(0, 0, 1.0, "")


@pytest.mark.parametrize("rule", RULES)
def test_a_board_that_outgrows_the_scratch_is_still_exact(rule: StockRule) -> None:
    # Two ranks alternate, so nearly every set of heights is reached. The buried 7 needs the stock's last card.
    columns = [[RANKS[(column + height) % 2] + "C" for height in range(5)] for column in range(7)]
    columns[0][0] = "7C"
    position = Position(NeighbourPileLayout(columns, "AC", ["2C", "AC"] * 7 + ["2C", "8C"]), rule)
    figures = checked_figures(position)
    assert checked_verdict(position)
    assert figures.par == 280 + 80 * 27 + 10 + 7 * 50


def test_a_search_that_runs_out_of_budget_still_ends_in_a_verdict() -> None:
    # A 7 lies on the only 8. The supply prune counts each as the other's neighbour, so it misses the block.
    columns = [[(column + height) % 2 for height in range(5)] for column in range(7)]
    columns[0][:2] = 7, 6
    board = Board(columns, 0, [1, 0] * 7 + [8, 1])
    assert when_stuck_search.search(pack(board), bytearray(LONGEST_LINE)) == UNDECIDED
    assert find_solution(board, any_time=False) is None


def answers(seed: int) -> tuple[object, ...]:
    board = board_of(dealt(seed))
    return find_solution(board, False), find_solution(board, True), analyse(board, False)


def test_answers_do_not_depend_on_what_the_scratch_holds() -> None:
    expected = [answers(seed) for seed in range(20)]
    words = solver._scratch.words
    for seed in range(20):
        words.view(np.uint32)[:] = np.random.default_rng(seed).integers(0, 2 << seed, 2 * len(words))
        assert answers(seed) == expected[seed]


def test_threads_get_the_answers_that_one_thread_gets() -> None:
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answers, range(300))) == [answers(seed) for seed in range(300)]


@pytest.mark.parametrize(
    "board",
    [
        Board([[1]] * 6, 0, []),
        Board([[1] * 6] * 7, 0, []),
        Board([[13]] * 7, 0, []),
        Board([[1]] * 7, -1, []),
        Board([[1]] * 7, 0, [13]),
        Board([[1]] * 7, 0, [1] * 17),
        Board([[1]] * 7, 0, [], -1),
    ],
)
def test_a_misshapen_board_never_reaches_a_kernel(board: Board) -> None:
    for function in find_solution, analyse:
        with pytest.raises(ValueError):
            function(board, False)
