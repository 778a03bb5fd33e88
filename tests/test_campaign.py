import pandas as pd
import pytest

import dealproof

TRIPEAKS = dealproof.game("tripeaks")
TWO_ROWS = {"covered_by": [[place + 6, place + 7] for place in range(6)] + [[]] * 7, "stock": 9}
FAN = {"at": [{"x": 60 * n, "y": 0, "layer": n % 2, "angle": n} for n in range(9)], "card_size": [100, 140], "stock": 8}
WIDE = {"covered_by": [[place + 30, place + 31] for place in range(30)] + [[]] * 31, "stock": 9}
# Only its pile is dealt, and only a five or a seven clears it.
FIXED = {"covered_by": [[]], "table": ["6H"], "stock": 0}
PLUS = {"place": 1, "kind": "plus", "cards": 1}


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr("dealproof.design.matching.ROUND_SEEDS", 5000)


def refusal(plan, **options):
    with pytest.raises(dealproof.BadInput) as caught:
        dealproof.campaign(plan, **options)
    return str(caught.value)


def test_each_level_is_proved_and_near_its_aim_on_any_number_of_cores():
    tables, rates = [TWO_ROWS, FAN, None], [0.8, 0.4, 0.6, 0.5]
    plan = [
        {
            "name": f"1-{at}",
            "table": tables[at % 3],
            "stock": 20 if at % 3 == 2 else 6 + at % 4,
            "win_rate": rates[at // 6],
        }
        for at in range(24)
    ]
    pack = dealproof.campaign(plan, close=0.4, skill=0.6, close_by=3, first_seed=100, within=0.05)
    assert dealproof.campaign(plan, close=0.4, skill=0.6, close_by=3, first_seed=100, within=0.05, jobs=2) == pack
    assert len({level.seed for level in pack}) == 24 and min(level.seed for level in pack) >= 100
    for number, (row, level) in enumerate(zip(plan, pack, strict=True), 1):
        assert (level.level, level.label, len(level.layout.stock)) == (number, row["name"], row["stock"])
        assert level.win_rate == pytest.approx(row["win_rate"], rel=0.05) and level.close >= 0.4
        played = TRIPEAKS.playtest(level.layout, skill=0.6, close_by=3)
        assert (played.win_rate, played.close, 0, None) == (level.win_rate, level.close, level.margin, level.games)
        assert TRIPEAKS.replay(level.layout, level.solution).cleared
        assert dealproof.to_dict(level.layout).get("at") == (row["table"] or {}).get("at")


def test_a_long_search_gives_the_same_pack_when_it_is_shared_out():
    plan = [{"win_rate": 0.5 + at / 1000} for at in range(100)]
    assert dealproof.campaign(plan, game="tripeaks", jobs=3) == dealproof.campaign(plan, game="tripeaks")


def test_close_applies_to_levels_asked_for_by_chance_and_a_row_may_have_its_own():
    plan = pd.DataFrame([{"chance": 0.2}, {"chance": 0.3, "close": 0.9, "stock": 9}]).to_dict("records")
    first, second = dealproof.campaign(plan, table=TWO_ROWS, close=0.7, within=0.05)
    assert (first.chance, second.chance) == pytest.approx((0.2, 0.3), rel=0.05)
    assert first.close >= 0.7 and second.close >= 0.9


def test_a_wide_table_is_chosen_by_an_estimate_and_its_figures_come_from_fresh_games():
    pack = dealproof.campaign([{"win_rate": 0.5}] * 5, table=WIDE, games=100, within=0.01)
    for level in pack:
        played = TRIPEAKS.playtest(level.layout, games=100)
        assert (level.win_rate, level.close, level.margin, 100) == (
            played.win_rate,
            played.close,
            played.margin,
            level.games,
        )
        assert abs(level.win_rate - 0.5) < 3 * level.margin and TRIPEAKS.replay(level.layout, level.solution).cleared
    # The games that chose each of them were won exactly 50 times.
    assert {level.win_rate for level in pack} != {0.5}


@pytest.mark.parametrize("aim", ["chance", "win_rate"])
def test_no_two_levels_are_the_same_to_a_player_even_from_two_shapes(aim):
    plan = [{aim: 1, "table": FIXED}, {aim: 1, "table": FIXED | {"table": ["6S"], "deck": "endless"}}]
    assert sorted(level.layout.pile[0] for level in dealproof.campaign(plan)) == ["5", "7"]
    said = refusal([plan[0]] * 3)
    assert said.startswith("level 3 is out of reach") and "already has" in said and "a larger stock" in said
    pack = dealproof.campaign([plan[0] | {"stock": 1}] * 20)
    assert len({(level.layout.pile[0], level.layout.stock[0][0]) for level in pack}) == 20


def test_a_table_with_no_chance_at_all_is_told_to_aim_at_a_win_rate(monkeypatch):
    monkeypatch.setattr("dealproof.design.matching.ROUND_COST", 2_000_000)
    table = {"covered_by": [[]] * 64, "stock": 12}
    said = refusal([{"chance": 0.9}], table=table)
    assert "aim at a win_rate" in said.lower() and "nearest" not in said and "stock" not in said
    assert dealproof.campaign([{"win_rate": 0.9}], table=table, games=200, within=0.1)[0].solution


def test_a_table_with_no_stock_is_not_told_to_take_a_smaller_one():
    said = refusal([{"win_rate": 0.001}], table=FIXED)
    assert "The nearest was 1." in said and "stock" not in said


def test_a_row_that_is_never_close_enough_has_the_nearest_and_less_is_a_way_out():
    said = refusal([{"win_rate": 0.9, "close": 0.99}], table=FAN | {"stock": 64}, close_by=0)
    assert "with close 0.99" in said and "The nearest was" in said and "less `close`" in said and "larger" not in said
    assert dealproof.campaign([{"win_rate": 0.9, "close": 0.5}], table=FAN)[0].close >= 0.5


def test_unread_columns_are_named():
    with pytest.warns(UserWarning, match="'world'"):
        dealproof.campaign([{"Win rate": "50%", "world": 1}])


@pytest.mark.parametrize(
    ("plan", "options", "cause"),
    [
        (None, {}, "a plan is a list"),
        ({"win_rate": 0.5}, {}, "a plan is a list"),
        ([0.5], {}, "level 1: a plan has a dict for each level"),
        ([{"close": 0.5}], {}, "level 1: give it a win_rate or a chance"),
        ([{"win_rate": 0.5, "table": 5}], {}, "level 1: its table must be a path"),
        ([{"win_rate": 0.5, "name": "x" * 256}], {}, "may have 255"),
        ([{"win_rate": 0.5}], {"close": 2}, "close is a number from 0 to 1"),
        ([{"win_rate": 0.5}], {"game": "accordion"}, "accordion has no chance"),
        ("no-such-plan.csv", {}, "no-such-plan.csv"),
    ],
)
def test_a_wrong_plan_is_refused(plan, options, cause):
    assert cause in refusal(plan, **options)


def test_levels_that_differ_only_in_their_reserve_are_the_same():
    table = {"covered_by": [[], []], "table": ["6H", "KS"], "stock": 0, "specials": [PLUS]}
    pack = dealproof.campaign([{"chance": 1}] * 13, table=table)
    assert len({level.layout.pile[0] for level in pack}) == 13


def test_a_wide_table_gets_near_its_aim_with_the_usual_number_of_games():
    for level in dealproof.campaign([{"win_rate": 0.5}] * 2, table=WIDE, within=0.05):
        assert level.games == 10_000 and abs(level.win_rate - 0.5) < 0.025 + 2 * level.margin
