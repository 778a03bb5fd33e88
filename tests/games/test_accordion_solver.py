"""The solver, held to a brute force over the plain rules."""

import csv
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import starmap
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dealproof.cards import DECK
from dealproof.games.accordion import solver
from dealproof.games.accordion.rules import AccordionMove, Line, is_match, legal_moves, replay
from dealproof.games.accordion.solver import Budget, examine, exhaustive, par
from dealproof.games.accordion.solver.planes import Play, decode, encode, islands
from dealproof.numbering import shuffle
from tests.reference import DATA

# A few ranks make lines rich in moves, and the whole deck makes them poor.
DECKS = [DECK, [card for card in DECK if card[0] in "A7TQK"], [card for card in DECK if card[0] in "289"]]
lines = st.builds(
    lambda deck, size, seed: Random(seed).sample(deck, size),
    st.sampled_from(DECKS),
    st.integers(1, 10),
    st.integers(0, 2**32),
)
COUNTED = list(csv.DictReader((DATA / "accordion-lines.csv").read_text().splitlines()))


@cache
def fewest(line: tuple[str, ...]) -> int:
    return min((fewest(tuple(replay(line, [move]))) for move in legal_moves(line)), default=len(line))


def after(line: Line, play: Sequence[tuple[str, str]]) -> tuple[str, ...]:
    return tuple(replay(line, starmap(AccordionMove, play)))


def random_play(line: Line, length: int, seed: int) -> Play:
    rng = Random(seed)
    play: Play = []
    while len(play) < length and (legal := legal_moves(after(line, play))):
        move = rng.choice(legal)
        play.append((move.card, move.onto))
    return play


def counted(least: int, most: int) -> pytest.MarkDecorator:
    rows = [row for row in COUNTED if least <= int(row["positions"]) <= most]
    cases = [(row["line"].split(), int(row["positions"]), int(row["fewest"])) for row in rows]
    return pytest.mark.parametrize(("line", "positions", "best"), cases, ids=[row["source"] for row in rows])


def true_undo(line: Line, play: Play) -> int | None:
    backs = range(len(play) + 1)
    return next((back for back in backs if fewest(after(line, play[: len(play) - back])) == 1), None)


@settings(max_examples=300)
@given(lines)
def test_exhaustive_search_alone_finds_the_fewest_piles(line: list[str]) -> None:
    play, _, finished = exhaustive.Exhaustive(len(line)).search(encode(line), len(line), len(line), 10**9)
    assert finished
    assert len(after(line, decode(play))) == fewest(tuple(line))


def test_exhaustive_search_stays_right_when_its_room_is_full() -> None:
    for seed in range(100):
        line = shuffle(seed)[:11]
        play, _, finished = exhaustive.Exhaustive(0).search(encode(line), 11, 11, 10**9)
        assert finished and 11 - len(play) == fewest(tuple(line))


@pytest.mark.parametrize("first_limit", [3, 10**9])
def test_a_search_that_stopped_early_does_not_mislead_the_next(first_limit: int) -> None:
    clearable = [line for seed in range(200) if fewest(tuple(line := shuffle(seed)[:11])) == 1]
    assert len(clearable) > 5
    for line in clearable:
        shared = exhaustive.Exhaustive(11)
        shared.search(encode(line), 11, 2, first_limit)
        assert len(shared.search(encode(line), 11, 2, 10**9)[0]) == 10


@counted(0, 16_000)
def test_the_counted_lines_agree_with_the_plain_rules(line: list[str], positions: int, best: int) -> None:
    levels = [{tuple(line)}]
    while level := {tuple(replay(each, [move])) for each in levels[-1] for move in legal_moves(each)}:
        levels.append(level)
    assert (sum(map(len, levels)), 53 - len(levels)) == (positions, best)


@counted(0, 1_200_000)
def test_a_line_with_up_to_1_2_million_positions_is_decided(line: list[str], positions: int, best: int) -> None:
    finding = examine(line)
    assert finding.exact and finding.undo_exact
    assert len(after(line, finding.play)) == best


@counted(1_200_001, 10**9)
def test_a_line_too_large_to_search_is_not_called_exact(line: list[str], positions: int, best: int) -> None:
    finding = examine(line)
    assert not finding.exact and not finding.undo_exact
    assert len(after(line, finding.play)) >= best


@counted(50_000, 200_000)
def test_the_searches_of_one_game_enter_no_position_twice(line: list[str], positions: int, best: int) -> None:
    moves = random_play(line, 52, 0)
    shared, entered = exhaustive.Exhaustive(52), 0
    for made in range(len(moves), -1, -1):
        play, more, finished = shared.search(encode(after(line, moves[:made])), 52 - made, 2, positions)
        assert finished and not len(play)
        entered += more
    assert 0 < entered < positions


def test_the_last_position_is_decided_although_looking_back_spent_the_total() -> None:
    line = next(row["line"] for row in COUNTED if row["positions"] == "107325").split()
    moves = examine(line).play[:2]
    finding = examine(line, moves, Budget(total=0))
    assert finding.exact and len(after(line, moves + finding.play)) == 29


@pytest.mark.parametrize("piles", [21, 23, 30, 52])
def test_long_lines_with_few_moves_get_their_true_fewest(piles: int) -> None:
    stuck = [DECK[place % 13 + 13 * (place % 4)] for place in range(piles)]
    rng = Random(piles)
    longest = 0
    for _ in range(100):
        line = list(stuck)
        one, other = rng.sample(range(piles), 2)
        line[one], line[other] = line[other], line[one]
        play, _, finished = exhaustive.Exhaustive(piles).search(encode(line), piles, piles, 2000)
        if finished and len(play) < piles - 1:  # a clearance ends the search early, but not the brute force
            assert len(after(line, decode(play))) == fewest(tuple(line))
            longest = max(longest, len(play))
    assert longest > 3


@settings(max_examples=300)
@given(lines, st.integers(0, 9), st.integers(0, 99), st.sampled_from([Budget(), Budget(0, 0, 0, 0)]))
def test_short_lines_get_the_true_best_and_undo_on_any_budget(
    line: list[str], length: int, seed: int, budget: Budget
) -> None:
    moves = random_play(line, length, seed)
    finding = examine(line, moves, budget)
    assert finding.exact and finding.undo_exact
    assert len(after(line, moves + finding.play)) == fewest(after(line, moves))
    assert finding.undo == true_undo(line, moves)


@settings(max_examples=500)
@given(lines, st.integers(0, 6), st.integers(0, 99), st.builds(Budget, *[st.integers(0, 150)] * 4))
def test_a_search_that_runs_out_of_budget_claims_only_what_is_true(
    line: list[str], length: int, seed: int, budget: Budget
) -> None:
    moves = random_play(line, length, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solver, "ALWAYS_EXACT", 4)
        finding = examine(line, moves, budget)
    best = len(after(line, moves + finding.play))
    assert best <= par(after(line, moves))
    assert (best == 1) == (finding.undo == 0)
    assert not finding.exact or best == fewest(after(line, moves))
    assert not finding.undo_exact or finding.undo == true_undo(line, moves)
    if finding.undo is not None:
        assert len(after(line, moves[: len(moves) - finding.undo] + finding.way_out)) == 1


def test_sixteen_piles_are_exact_with_no_budget_at_all() -> None:
    assert all(examine(shuffle(seed)[:16], budget=Budget(0, 0, 0, 0)).exact for seed in range(30))


def test_a_whole_deal_with_no_budget_is_not_called_exact() -> None:
    finding = examine(shuffle(256), budget=Budget(0, 0, 0, 0))
    assert (finding.exact, finding.undo, finding.undo_exact) == (False, None, False)
    assert len(after(shuffle(256), finding.play)) == par(shuffle(256))


def test_hints_stay_consistent_when_the_quick_search_often_fails() -> None:
    budget = Budget(total=0, quick=1500, deep=0, exhaustive=0)
    followed = 0
    for seed in range(40):
        line = shuffle(seed)[:32]
        if examine(line, budget=budget).undo == 0:
            followed += 1
            moves: Play = []
            while len(moves) < len(line) - 1:
                finding = examine(line, moves, budget)
                assert finding.undo == 0
                moves.append(finding.play[0])
    assert 5 < followed < 35


@given(lines)
def test_islands_are_the_groups_that_matches_join(line: list[str]) -> None:
    groups: list[set[str]] = []
    for card in line:
        joined = [group for group in groups if any(is_match(card, other) for other in group)]
        groups = [group for group in groups if group not in joined] + [{card}.union(*joined)]
    assert islands(encode(line)[6]) == len(groups)


def test_par_is_the_piles_left_by_the_move_that_leaves_most_moves() -> None:
    for seed in range(40):
        line = shuffle(seed)
        while legal := legal_moves(line):
            line = max((replay(line, [move]) for move in legal), key=lambda child: len(legal_moves(child)))
        assert par(shuffle(seed)) == len(line)


def test_answers_depend_neither_on_earlier_calls_nor_on_other_threads() -> None:
    games = [(shuffle(seed), random_play(shuffle(seed), 36, seed)) for seed in range(12)]
    alone = [examine(*game) for game in games]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda game: examine(*game), reversed(games))) == alone[::-1]
