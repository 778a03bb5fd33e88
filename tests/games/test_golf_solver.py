import csv
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import cache
from hashlib import sha256
from math import inf, nextafter
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealproof.cards import RANKS
from dealproof.games.catalogue import GAMES
from dealproof.games.table import proving, solver
from dealproof.games.table.columns import TURN, GolfLayout, lay_out
from dealproof.games.table.golf_solver import (
    Board,
    Figures,
    analyse,
    fewest_turns,
    find_solution,
    least_loss,
    screen,
    shuffling,
    supply,
    when_stuck_search,
)
from dealproof.games.table.golf_solver.encoding import LONGEST_LINE, UNDECIDED, pack
from dealproof.games.table.pysol import pysol_layout
from dealproof.games.table.rules import WRAP, Position, StockRule, cards_that_fit
from dealproof.numbering import MAX_SEED, shuffle
from tests.reference import DATA, GOLF_VERDICTS, VECTORS

RULES: tuple[StockRule, ...] = ("when-stuck", "any-time")
GOLF_GAMES = "golf", "dead-king-golf", "relaxed-golf"


class AnyFits(NamedTuple):
    """Stands in for the rules' `Fits` where any rank, not only the ace and the king, may refuse a neighbour."""

    table: tuple[int, ...]

    def ranks_on(self, rank):
        return RANKS[rank - 1] * (self.table[rank] & 1) + RANKS[(rank + 1) % 13] * (self.table[rank] >> 1)


# Neighbour Pile has Relaxed Golf's table.
TABLES = {name: st.just(GAMES[name].fits) for name in GOLF_GAMES}
TABLES["any table"] = st.tuples(*[st.sampled_from([3, 3, 3, 2, 1, 0])] * 13).map(AnyFits)


def board_of(position: Position) -> Board:
    return proving.board(position, position.fits, position.run)


def dealt(seed: int, rule: StockRule = "when-stuck", fits=WRAP) -> Position:
    return Position(lay_out(shuffle(seed)), rule, fits)


def after(position: Position, moves: str) -> Position:
    later = copy(position)
    later.columns, later.stock = [list(column) for column in position.columns], list(position.stock)
    later.play(moves)
    return later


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
        assert end.points - position.points == figures.par
    return figures


def checked_golf_par(position: Position) -> int | None:
    solution, _ = fewest_turns(board_of(position), position.rule == "any-time")
    assert solution is None or after(position, solution).is_cleared()
    return None if solution is None else after(position, solution).golf_score()


class Truth(NamedTuple):
    par: int | None
    ceiling: int
    golf_par: int | None
    chance: float


def brute_force(start: Position) -> Truth:
    """Every game that the rules allow, with nothing pruned."""
    known: dict[object, Truth] = {}

    def visit(position: Position) -> Truth:
        key = (*map(len, position.columns), len(position.stock), position.pile, position.run)
        if key in known:
            return known[key]
        successors = {move: after(position, move) for move in position.legal_moves()}
        if not successors:
            return Truth(0, 0, position.golf_score(), 1.0) if position.is_cleared() else Truth(None, 0, None, 0.0)
        ways = [(move, then.points - position.points, visit(then)) for move, then in successors.items()]
        picked = [rest for move, _, rest in ways if move != TURN or len(ways) == 1]
        known[key] = Truth(
            max((gain + rest.par for _, gain, rest in ways if rest.par is not None), default=None),
            max(gain + rest.ceiling for _, gain, rest in ways),
            min((rest.golf_par for _, _, rest in ways if rest.par is not None), default=None),
            sum(rest.chance for rest in picked) / len(picked),
        )
        return known[key]

    return visit(start)


def small_position(random: Random, rule: StockRule, fits) -> Position:
    """Up to 13 column cards, from a band of ranks that is often narrow enough for long runs, and spans king and ace."""
    band = random.choice([3, 4, 6, 13])
    first = -random.randrange(1, band)

    def card() -> str:
        return RANKS[first + random.randrange(band)] + "C"

    columns: list[list[str]] = [[] for _ in range(7)]
    for _ in range(random.randint(1, 13)):
        random.choice([column for column in columns if len(column) < 5]).append(card())
    position = Position(GolfLayout(columns, card(), [card() for _ in range(random.randint(0, 8))]), rule, fits)
    position.run = random.randint(0, 10)
    return position


def endgame(random: Random, rule: StockRule, fits) -> Position:
    """The late part of a real deal's solution if one is soon found, and then a few moves at random."""
    for _ in range(20):
        start = dealt(random.randrange(10**6), rule, fits)
        if solution := find_solution(board_of(start), rule == "any-time"):
            break
    position, strays = after(start, (solution or "")[: -random.randint(10, 18)]), random.randint(0, 3)
    while (strays > 0 or len(position.stock) + sum(map(len, position.columns)) > 22) and not position.is_finished():
        position, strays = after(position, random.choice(position.legal_moves())), strays - 1
    return position


RANDOMS = st.integers(0, 2**32).map(Random)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=60)
@given(st.data(), st.sampled_from([small_position, endgame]), RANDOMS)
def test_every_answer_equals_a_brute_force_over_the_rules(table, rule, data, make, random):
    position = make(random, rule, data.draw(TABLES[table]))
    truth, figures = brute_force(position), checked_figures(position)
    assert checked_verdict(position) == (truth.par is not None)
    assert (figures.par, figures.ceiling, checked_golf_par(position)) == truth[:3]
    _, pruned_chance = fewest_turns(board_of(position), False)
    assert [figures.chance, pruned_chance] == pytest.approx([truth.chance] * 2, rel=1e-12, abs=0)


golf_layout = cache(pysol_layout)


@pytest.mark.parametrize("rule", RULES)
def test_golf_verdicts_equal_the_reference(rule: StockRule) -> None:
    assert len(GOLF_VERDICTS) == 2000
    for row in GOLF_VERDICTS:
        clearable = checked_verdict(Position(golf_layout(int(row["deal"])), rule))
        assert clearable == (row[rule.replace("-", "_")] == "1"), row


@pytest.mark.parametrize("name", GOLF_GAMES)
def test_par_and_chance_of_a_thousand_deals_equal_the_reference(name):
    rows = [row for row in csv.DictReader((DATA / "golf-figures.csv").read_text().splitlines()) if row["game"] == name]
    assert len(rows) == 1000
    for row in rows:
        for rule, par in ("any-time", row["par"]), ("when-stuck", row["par_when_stuck"]):
            proof = GAMES[name].prove_layout(golf_layout(int(row["pysol"])), rule)
            assert (proof.par, proof.chance) == (int(par) if par else None, float(row["chance"])), (rule, row)


def test_the_screen_lays_seeds_out_as_the_rules_do():
    seeds = [0, 1, 2**32, 2**48 + 5, MAX_SEED]
    boards = [board_of(dealt(seed, fits=GAMES["golf"].fits)) for seed in seeds]
    assert list(shuffling.boards(seeds, boards[0].fits)) == list(map(pack, boards))


@pytest.mark.parametrize("name", GOLF_GAMES)
def test_the_screen_passes_the_seeds_whose_unpruned_chance_is_in_the_band(name):
    boards = [board_of(dealt(seed, fits=GAMES[name].fits)) for seed in range(1000)]
    chances, fits = [analyse(board, False).chance for board in boards], boards[0].fits
    for least, below in (0.2, 2), (0.09, 0.2), (0.007, 0.03), (0, 0.007), (0, 2):
        inside = [seed for seed, exact in enumerate(chances) if exact and least <= exact < below]
        assert [seed for seed in range(1000) if screen([seed], fits, least, below) == 0] == inside
        assert screen(range(1000), fits, least, below) == min(inside, default=None)


def test_the_screen_keeps_a_seed_that_rounding_puts_on_the_edge_of_a_band():
    for seed in range(100):
        board = board_of(dealt(seed))
        if shown := proving.rounded(fewest_turns(board, False)[1]):
            assert screen([seed], board.fits, shown, nextafter(shown, inf)) == 0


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
@given(st.one_of(*TABLES.values()), RANDOMS)
def test_the_bound_is_the_best_score_where_a_run_may_start_at_any_card(fits, random) -> None:
    position = small_position(random, "any-time", fits)

    @cache
    def best(columns: tuple[tuple[str, ...], ...], pile: str, run: int) -> int:
        scores = [0]
        for index, column in enumerate(columns):
            if column:
                longer = min(run + 1, 8) if column[-1] in cards_that_fit(fits)[pile] else 1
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
    assert fewest_turns(board, any_time) == ("", 1.0)


@pytest.mark.parametrize("rule", RULES)
def test_a_board_that_outgrows_the_scratch_is_still_exact(rule: StockRule) -> None:
    # Two ranks alternate, so nearly every set of heights is reached. The buried 7 needs the stock's last card.
    columns = [[RANKS[(column + height) % 2] + "C" for height in range(5)] for column in range(7)]
    columns[0][0] = "7C"
    position = Position(GolfLayout(columns, "AC", ["2C", "AC"] * 7 + ["2C", "8C"]), rule)
    figures = checked_figures(position)
    assert checked_verdict(position)
    assert figures.par == 280 + 80 * 27 + 10 + 7 * 50
    assert checked_golf_par(position) == 0


def test_a_search_that_runs_out_of_budget_still_ends_in_a_verdict() -> None:
    # A 7 lies on the only 8. The supply prune counts each as the other's neighbour, so it misses the block.
    columns = [[(column + height) % 2 for height in range(5)] for column in range(7)]
    columns[0][:2] = 7, 6
    board = Board(columns, 0, [1, 0] * 7 + [8, 1])
    assert when_stuck_search.search(pack(board), supply.tabulate(pack(board)), bytearray(LONGEST_LINE)) == UNDECIDED
    assert find_solution(board, any_time=False) is None


def answers(seed: int) -> tuple[object, ...]:
    board = board_of(dealt(seed))
    return find_solution(board, False), find_solution(board, True), analyse(board, False), fewest_turns(board, True)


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
        Board([[1]] * 7, 0, [], 0, bytes(12)),
    ],
)
def test_a_misshapen_board_never_reaches_a_kernel(board: Board) -> None:
    for function in find_solution, analyse, fewest_turns:
        with pytest.raises(ValueError):
            function(board, False)
