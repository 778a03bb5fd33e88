"""The compiled player, held to a plain one, to reference figures and to the deals that seeds stand for."""

import json
import math
from functools import cache
from random import Random

import pytest

import dealproof
from dealproof.games.pile import player
from dealproof.games.pile.player import DEALT, Board, exact, play
from dealproof.numbering import shuffle
from tests.games.exhaustive import RANKS, golf_table, random_layout
from tests.harness import ROOT

VECTORS = json.loads((ROOT / "tests/data/level-vectors.json").read_text())
WRAP, NO_WRAP = bytes([3] * 13), bytes([2, *[3] * 11, 1])


def plain_player(layout, sees_all, skill, close_by):
    """`win_rate` and `close`, by trying every game. It uses no code of the product."""
    table, stock = ([RANKS.index(card[0]) for card in layout[part]] for part in ("table", "stock"))
    steps = (1, 12) if layout["wrap"] else (1,)

    def free(left):
        return {place for place in left if left.isdisjoint(layout["covered_by"][place])}

    def plays(left, top):
        return [place for place in free(left) if abs(table[place] - top) in steps]

    def run(first, left, in_sight, most=6):
        then = in_sight.intersection(plays(left - {first}, table[first])) if most > 1 else ()
        return 1 + max((run(place, left - {first}, in_sight, most - 1) for place in then), default=0)

    @cache
    def figures(left, top, turns):
        if not left:
            return 1, len(stock) - turns <= close_by
        if not (choices := plays(left, top)):
            return figures(left, stock[turns], turns + 1) if turns < len(stock) else (0, len(left) <= close_by)
        in_sight = left if sees_all else free(left)
        worth = {at: (run(at, left, in_sight), len(free(left - {at}) - free(left))) for at in choices}
        best = [at for at in choices if worth[at] == max(worth.values())]
        odds = {at: (1 - skill) / len(choices) + skill * (at in best) / len(best) for at in choices}
        return [sum(odds[at] * figures(left - {at}, table[at], turns)[which] for at in choices) for which in (0, 1)]

    return tuple(map(float, figures(frozenset(range(len(table))), RANKS.index(layout["pile"][0]), 0)))


def board_of(layout, sees_all=False):
    masks = [sum(1 << place for place in above) for above in layout["covered_by"]]
    cards = [*layout["table"], layout["pile"], *layout["stock"]]
    ranks = bytes(DEALT if card is None else RANKS.index(card[0]) for card in cards)
    return Board(masks, ranks, WRAP if layout["wrap"] else NO_WRAP, sees_all)


def deal(name, seed):
    layout = dealproof.game(name).prove(seed).layout
    if name == "tripeaks":
        return {field: getattr(layout, field) for field in ("table", "covered_by", "pile", "stock", "wrap")}
    return golf_table(layout) | {"wrap": name == "relaxed-golf"}


def shape(name, stock):
    board = board_of(deal(name, 0), name != "tripeaks")
    return board._replace(ranks=bytes([DEALT] * (len(board.covered_by) + 1 + stock)))


def lists(tally):
    return [part.tolist() for part in tally]


def assert_estimates_fit(board, skill, close_by, truth, games=4000):
    tally = play(board, [1], games, skill, close_by)
    for count, rate in zip((tally.wins[0], tally.close[0]), truth, strict=True):
        assert abs(count - games * rate) <= 4.5 * math.sqrt(games * rate * abs(1 - rate)) + 1.5


def test_exact_figures_equal_the_reference_figures():
    for case in VECTORS["player"]:
        board = board_of(deal(case["game"], case["seed"]), case["game"] != "tripeaks")
        expected = pytest.approx((case["win_rate"], case["close"]), rel=1e-8, abs=0)
        assert exact(board, case["skill"], case["close_by"], 1) == expected, case


@pytest.mark.parametrize("sees_all", [False, True])
def test_figures_of_a_small_table_equal_the_plain_players(sees_all):
    for seed in range(200):
        random = Random(seed)
        layout, skill, close_by = random_layout(random, 9), random.choice([0, 0.3, 0.7, 1]), random.randrange(4)
        board, truth = board_of(layout, sees_all), plain_player(layout, sees_all, skill, close_by)
        assert exact(board, skill, close_by, 1) == pytest.approx(truth, rel=1e-9, abs=0), layout
        assert_estimates_fit(board, skill, close_by, truth)


@pytest.mark.parametrize(("name", "seed"), [("golf", 10), ("relaxed-golf", 5), ("tripeaks", 20)])
def test_figures_of_a_whole_deal_equal_the_plain_players(name, seed):
    layout, sees_all = deal(name, seed), name != "tripeaks"
    board, truth = board_of(layout, sees_all), plain_player(layout, sees_all, 0.7, 5)
    assert exact(board, 0.7, 5, 1) == pytest.approx(truth, rel=1e-9, abs=0)
    assert_estimates_fit(board, 0.7, 5, truth, 50_000)


def test_with_no_skill_the_win_rate_is_chance():
    for seed in range(20):
        chance = dealproof.game("tripeaks").prove(seed).chance
        assert exact(board_of(deal("tripeaks", seed)), 0, 2, 1)[0] == pytest.approx(chance, rel=1e-8, abs=0)


@pytest.mark.parametrize("case", [case for case in VECTORS["shapes"] if "specials" not in case["shape"]])
def test_a_seed_deals_a_shape_its_reference_layout(case):
    layout, seeds = case["layout"], [case["seed"]]
    table = case["shape"].get("table", [None] * len(layout["table"]))
    blank = board_of(layout | {"table": table, "pile": None, "stock": [None] * len(layout["stock"])})
    blank = blank._replace(is_endless=case["shape"].get("deck") == "endless")
    for close_by in range(len(table)):
        given = play(board_of(layout), seeds, 200, 0.5, close_by)
        assert lists(play(blank, seeds, 200, 0.5, close_by)) == lists(given)


@pytest.mark.parametrize(("stock", "decks"), [(23, 1), (24, 2), (64, 2)])
def test_a_seed_deals_from_as_few_decks_as_will_do(stock, decks):
    blank = shape("tripeaks", stock)
    for seed in 0, 1, 2**53 - 1:
        ranks = bytes(RANKS.index(card[0]) for card in shuffle(seed, decks)[: len(blank.ranks)])
        given = play(blank._replace(ranks=ranks), [seed], 200, 0.7, 2)
        assert lists(play(blank, range(seed, seed + 1), 200, 0.7, 2)) == lists(given)


def test_a_seeds_figures_depend_on_the_stream_and_not_on_the_other_seeds():
    blank = shape("tripeaks", 23)
    whole = play(blank, range(30), 20, 0.7, 2)
    alone = [play(blank, [seed], 20, 0.7, 2) for seed in range(30)]
    assert [(one.wins[0], one.close[0]) for one in alone] == list(zip(whole.wins, whole.close, strict=True))
    assert sum(one.turns for one in alone).tolist() == whole.turns.tolist()
    assert play(blank, range(30), 20, 0.7, 2, stream=1).wins.tolist() != whole.wins.tolist()


@pytest.mark.parametrize(("is_endless", "stocks"), [(False, range(24)), (False, range(24, 65)), (True, range(65))])
def test_one_long_stock_gives_the_wins_of_every_shorter_one(is_endless, stocks):
    longest = shape("tripeaks", stocks[-1])._replace(is_endless=is_endless)
    turns = play(longest, range(100), 3, 0.7, 2).turns
    assert turns.sum() > 50
    for stock in stocks:
        shorter = longest._replace(ranks=longest.ranks[: 29 + stock])
        assert play(shorter, range(100), 3, 0.7, 2).wins.sum() == turns[: stock + 1].sum()


def test_the_last_of_64_places_and_of_64_cards_in_the_stock_count():
    ladder, chain = [RANKS[place % 13] for place in range(64)], [[place + 1] for place in range(63)] + [[]]
    board = board_of({"table": ladder, "covered_by": chain, "pile": "5", "stock": "5" * 63 + "K", "wrap": True})
    assert exact(board, 0.7, 0, 1) == (1, 1)
    assert lists(play(board, [0], 3, 0.7, 0)) == [[3], [3], [0] * 64 + [3]]


def test_past_the_budget_there_are_no_exact_figures_and_more_effort_finds_them(monkeypatch):
    board = board_of(deal("tripeaks", 3))
    figures = exact(board, 0.7, 2, 1)
    monkeypatch.setattr(player, "BUDGET", 4)
    assert [exact(board, 0.7, 2, effort) for effort in (0, 1, math.inf)] == [None, None, pytest.approx(figures)]


def test_a_deck_that_is_stacked_to_give_golf_many_positions_has_exact_figures():
    ranks = bytes(map(RANKS.index, "7KQ82KA3JT4TKA48T3JJKQ72244266T688695J739QA5973Q5A95"))
    board = shape("relaxed-golf", 16)._replace(ranks=ranks)
    assert_estimates_fit(board, 0.7, 2, exact(board, 0.7, 2, 1))


@pytest.mark.parametrize("ranks", [b"\0", bytes(67), b"\0\x0e", bytes([0, DEALT])])
def test_a_board_that_a_kernel_would_misread_is_refused(ranks):
    with pytest.raises(ValueError, match=r"a board has|rank"):
        exact(Board([0], ranks, WRAP, False), 0.7, 2, 1)
