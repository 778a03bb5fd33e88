"""The three Golf games, and what they share with Neighbour Pile."""

import random
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dealproof
from dealproof import deals
from dealproof.calendar.model import Recipe
from dealproof.errors import FailedReplay
from dealproof.games.catalogue import GAMES
from dealproof.games.pile import golf_solver as solver
from dealproof.games.pile.golf import Golf
from dealproof.games.pile.rules import Fits, cards_that_fit
from tests.reference import GOLF_VECTORS

GOLF_GAMES = "golf", "dead-king-golf", "relaxed-golf"
FAMILY = "neighbour-pile", *GOLF_GAMES


def assert_has_figures(answer, when_stuck, vector):
    assert (answer.seed, answer.par, when_stuck.par) == (vector["seed"], vector["par"], vector["par_when_stuck"])
    assert answer.chance == when_stuck.chance == pytest.approx(vector["chance"], rel=1e-8)
    assert answer.difficulty == when_stuck.difficulty == vector["difficulty"]


def test_practice_candidates_are_the_reference_ones():
    assert list(map(deals.practice(GAMES["golf"], 1).candidates, range(3))) == GOLF_VECTORS["candidates_of_practice_1"]


def test_a_practice_number_means_its_reference_deal():
    for vector in GOLF_VECTORS["practice"]:
        game, number, band = dealproof.game(vector["game"]), vector["number"], vector["asked"]
        both = (game.practice(number, difficulty=band, stock_rule=rule) for rule in (None, "when-stuck"))
        assert_has_figures(*both, vector)


def test_a_date_means_its_reference_deal():
    for vector in GOLF_VECTORS["dailies"]:
        recipe = Recipe(GOLF_VECTORS["secret"], None if vector["band"] == "any" else vector["band"], vector["redeals"])
        draw = deals.daily(GAMES[vector["game"]], date.fromisoformat(vector["date"]), recipe)
        assert draw.deal("any-time").seed == draw.deal("when-stuck").seed == vector["seed"]


def test_a_seed_has_its_reference_figures():
    for vector in GOLF_VECTORS["seeds"]:
        game = dealproof.game(vector["game"])
        assert_has_figures(game.prove(vector["seed"]), game.prove(vector["seed"], stock_rule="when-stuck"), vector)


@pytest.mark.parametrize(
    ("name", "on_ace", "on_king"),
    [("golf", "2", "Q"), ("dead-king-golf", "2", ""), ("relaxed-golf", "2K", "AQ"), ("neighbour-pile", "2K", "AQ")],
)
def test_the_games_differ_in_what_goes_on_an_ace_and_a_king(name, on_ace, on_king):
    table = cards_that_fit(GAMES[name].fits)
    ranks = {pile: "".join(sorted({card[0] for card in table[pile]})) for pile in ("AC", "KC", "QC", "2C")}
    assert ranks == {"AC": on_ace, "KC": on_king, "QC": "JK", "2C": "3A"}


def test_each_rule_is_said_in_words():
    assert [
        GAMES[name].rule_in_words().removeprefix("A card fits if it is one rank away, ") for name in GOLF_GAMES
    ] == [
        "but an ace takes only a two and a king takes only a queen.",
        "but an ace takes only a two and a king takes nothing.",
        "and ace and king are neighbours.",
    ]


def test_the_score_is_the_cards_left_and_then_minus_the_stock():
    golf = dealproof.game("golf")
    deal = golf.practice(1)
    moves = golf.prove(deal.seed).solution
    scores = [golf.replay(deal.seed, moves[:made]).score for made in range(len(moves) + 1)]
    assert scores[:-1] == [35 - made + moves[:made].count("S") for made in range(len(moves))]
    assert scores[-1] == moves.count("S") - 16 == -9


def test_nothing_goes_on_a_dead_king_even_as_the_first_card():
    seed = next(
        seed
        for seed in range(999)
        if (it := GAMES["golf"].lay_out("seeds", seed)).pile[0] == "K" and it.columns[0][-1][0] == "Q"
    )
    assert dealproof.game("golf").replay(seed, "1").score == 34
    with pytest.raises(dealproof.BadInput, match=r"move 0 is illegal: nothing fits on that rank: Q. does not go on K"):
        dealproof.game("dead-king-golf").replay(seed, "1")


@pytest.mark.parametrize("name", FAMILY)
def test_an_empty_pile_takes_the_first_card_of_the_stock(name):
    game = dealproof.game(name)
    layout = game.practice(1).layout
    empty = {"columns": layout.columns, "pile": None, "stock": [layout.pile, *layout.stock]}
    assert game.prove(empty) == game.prove(layout) and game.solve(empty, "") == game.solve(layout, "")
    with pytest.raises(dealproof.BadInput, match="the stock has 16 cards and needs 17, since the pile is empty"):
        game.prove(empty | {"stock": layout.stock})


@settings(max_examples=80)
@given(st.sampled_from(FAMILY), st.sampled_from(["when-stuck", "any-time"]), st.integers(1, 10**12), st.integers())
def test_the_safe_moves_are_those_after_which_the_deal_can_be_cleared(name, rule, number, player):
    game, chooser = dealproof.game(name), random.Random(player)
    deal = game.practice(number, stock_rule="when-stuck")
    moves = game.prove(deal.seed, stock_rule="when-stuck").solution[: chooser.randrange(15, 52)]
    position = GAMES[name].start(deal.layout, rule)
    position.play(moves)
    after = {move: game.solve(deal.seed, moves + move, stock_rule=rule) for move in position.legal_moves()}
    safe = "".join(move for move, advice in after.items() if advice.verdict == "clearable")
    assert game.solve(deal.seed, moves, stock_rule=rule).safe == safe
    assert all((advice.safe, advice.undo) == ("", 1) for move, advice in after.items() if move not in safe)


@pytest.mark.parametrize("rule", ["when-stuck", "any-time"])
@pytest.mark.parametrize("name", GOLF_GAMES)
def test_hints_from_the_start_reach_par(name, rule):
    game = dealproof.game(name)
    for number in range(1, 6):
        deal, moves = game.practice(number, stock_rule=rule), ""
        while (advice := game.solve(deal.seed, moves, stock_rule=rule)).solution:
            moves += advice.solution[0]
        outcome = game.replay(deal.seed, moves, stock_rule=rule)
        assert (outcome.score, outcome.cleared, outcome.finished, advice.safe) == (deal.par, True, True, "")


def test_the_legal_moves_are_those_that_play_takes():
    for seed in range(40):
        game, rule, moves = GAMES[FAMILY[seed % 4]], ("when-stuck", "any-time")[seed // 20], ""
        layout, chooser = game.lay_out("seeds", seed), random.Random(seed)
        position = game.start(layout, rule)
        while legal := position.legal_moves():
            for move in set("1234567S") - set(legal):
                with pytest.raises(dealproof.BadInput):
                    position.play(move)
            moves += chooser.choice(legal)
            position.play(moves[-1])
        assert position.is_finished()


def test_a_solution_that_needs_the_wrap_is_not_dealt(monkeypatch):
    search = solver.fewest_turns
    monkeypatch.setattr(solver, "fewest_turns", lambda board, any_time: search(solver.Board(*board[:4]), any_time))
    with pytest.raises(FailedReplay, match="not a neighbour"):
        for number in range(1, 10):
            dealproof.game("golf").practice(number)


def test_a_seed_that_needs_an_early_turn_is_not_dealt():
    proof = GAMES["golf"].prove(256, "any-time")
    assert (proof.verdict, proof.difficulty) == ("clearable", None)
    with pytest.raises(FailedReplay, match="not proved clearable under both"):
        GAMES["golf"].deal([proof], 1)


def test_another_rule_is_one_line():
    game = Golf("one-way-golf", "One-Way Golf", Fits(on_ace="2", on_king="QA"))
    verdicts = [
        [each.prove(seed, "any-time").verdict == "clearable" for seed in range(60)]
        for each in (GAMES["golf"], game, GAMES["relaxed-golf"])
    ]
    assert all(golf <= one_way <= relaxed for golf, one_way, relaxed in zip(*verdicts, strict=True))
    assert sum(verdicts[0]) < sum(verdicts[1]) < sum(verdicts[2])
    assert deals.practice(game, 1, "easy").deal("any-time").difficulty == "easy"
