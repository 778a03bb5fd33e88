"""What a calendar file means, asked through the library."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dealproof
from dealproof.calendar.file import parse_calendar
from dealproof.games.catalogue import GAMES
from dealproof.games.pile.family import GENTLE_WEEK
from tests.reference import CALENDAR_VECTORS as VECTORS

NP = "neighbour-pile"
BANDS = "gentle", "easy", "medium", "hard", "expert"
MONDAY = date.fromisoformat(VECTORS["daily_seed"]["date"])
SUNDAY, TUESDAY = MONDAY - timedelta(1), MONDAY + timedelta(1)
GOOD = """# ours
[week]
2027-01-04 = ["Gentle", "easy", "easy", "medium", "medium", "hard", "any"]

[secret]
2027-01-04 = "0123456789abcdef-hush"

[redeal.accordion]
2027-01-04 = 2
"""


@pytest.fixture
def daily(tmp_path):
    def deal(text="", game=NP, day=MONDAY, **options):
        (tmp_path / "calendar.toml").write_bytes(text.encode())
        return dealproof.game(game).daily(day, secret=VECTORS["secret"], calendar=tmp_path / "calendar.toml", **options)

    return deal


@pytest.mark.parametrize("rule", ["when-stuck", "any-time"])
def test_practice_deals_by_difficulty_are_the_reference_ones(rule):
    for number, bands in VECTORS["practice_seed"].items():
        for band, seed in bands.items():
            deal = dealproof.game(NP).practice(int(number), difficulty=band, stock_rule=rule)
            assert (deal.seed, deal.difficulty, deal.number) == (seed, band, int(number))


@pytest.mark.parametrize("band", [*BANDS, "any"])
def test_a_band_gives_the_reference_daily_whether_asked_for_or_set_by_the_week(daily, band):
    asked = daily(difficulty=None if band == "any" else band)
    by_week = daily(f"[week]\n{MONDAY - timedelta(3)} = {[band, *['hard'] * 6]}")
    assert asked.seed == by_week.seed == VECTORS["daily_seed"][band]


def test_redealt_dailies_are_the_reference_ones(daily):
    expected = VECTORS["redealt_seed"]
    once = f"[redeal.{NP}]\n{MONDAY} = 1\n[redeal.accordion]\n{MONDAY} = 1"
    assert daily(once).seed == expected["any, redealt once"]
    assert [deal.seed for deal in daily(once, "accordion").deals] == expected["accordion, redealt once"]
    twice = f"[week]\n{MONDAY} = {['easy'] * 7}\n[redeal.{NP}]\n{MONDAY} = 2"
    assert daily(twice).seed == expected["easy, redealt twice"]
    assert daily(twice, "accordion") == daily("", "accordion")
    assert daily(twice, difficulty="easy").seed == VECTORS["daily_seed"]["easy"]


@pytest.mark.parametrize("how", [{}, {"game": "accordion"}, {"game": "golf"}, {"difficulty": "easy"}])
def test_a_new_secret_holds_from_its_day_for_every_game_and_band(daily, how):
    text = f"[secret]\n{MONDAY} = 'another-secret-of-some-length'"
    assert [daily(text, day=day, **how) == daily(day=day, **how) for day in (SUNDAY, MONDAY, TUESDAY)] == [1, 0, 0]


def test_each_game_has_its_own_week_and_a_day_overrides_it(daily):
    def bands(game):
        return [daily(text, game, day).difficulty for day in (SUNDAY, MONDAY, TUESDAY)]

    text = f"[week]\n{MONDAY} = {['hard'] * 7}\n[week.golf]\n{MONDAY} = {['gentle'] * 7}\n"
    text += f"[day.golf]\n{MONDAY} = 'Expert'"
    assert bands(NP) == [daily(day=SUNDAY).difficulty, "hard", "hard"]
    assert bands("golf") == ["medium", "expert", "gentle"] and bands("relaxed-golf") == ["medium", "gentle", "easy"]
    assert daily(text, "accordion") == daily("", "accordion")
    assert daily(text.replace("[week]", f"[week.{NP}]")) == daily(text)


def test_any_leaves_a_golf_day_to_chance(daily):
    text = f"[week.golf]\n{MONDAY} = {['any'] * 7}"
    mondays = (MONDAY + timedelta(7 * n) for n in range(10))
    assert len({daily(text, "golf", day).difficulty for day in mondays}) > 1


@pytest.mark.parametrize("game", [NP, "accordion"])
def test_a_file_means_the_same_whatever_its_line_endings_and_case(daily, game):
    saved_otherwise = "\ufeff" + GOOD.replace("\n", "\r\n").replace("Gentle", "gentle")
    assert daily(GOOD, game) == daily(saved_otherwise, game) != daily("", game)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"hard"', '"hardd"', 3, "'hardd' is not a band"),
        (', "any"', "", 3, "seven bands"),
        ('"hard"', "hard", 3, "not valid TOML"),
        ("[week]", "[weeks]", 2, "belongs under [week]"),
        ("[week]", "[[week]]", 2, "write [week]"),
        ("[week]", "", 3, "belongs under [week]"),
        ("[secret]", "", 6, "not valid TOML"),
        ('2027-01-04 = "0', '2027-02-30 = "0', 6, "real date"),
        ("0123456789abcdef", "", 6, "16 characters"),
        ('-hush"', "-hush", 6, "not valid TOML"),
        ("accordion", "acordion", 8, "[redeal.accordion]"),
        ("redeal.accordion", "day.accordion", 8, "[day.golf]"),
        ("[week]", "[week.accordion]", 2, "[week.golf]"),
        ("[redeal.accordion]\n2027-01-04 = 2", "[day.golf]\n2027-01-04 = '2'", 9, "'2' is not a band"),
        ("[redeal.accordion]\n2027-01-04 = 2", "[day.golf]\n2027-01-04 = -2", 9, "it is negative"),
        ("= 2", "= 11", 9, "0 to 10 times"),
        ("= 2", "= true", 9, "0 to 10 times"),
        ("= 2\n", "= [2", 9, "not valid TOML"),
    ],
)
def test_a_wrong_file_is_refused_by_line_and_cause_without_its_secret(daily, old, new, line, cause):
    with pytest.raises(dealproof.BadInput, match=rf"line {line}\b") as refusal:
        daily(GOOD.replace(old, new))
    assert cause in str(refusal.value) and "hush" not in str(refusal.value)


@pytest.mark.parametrize("game", [NP, "golf", "tripeaks"])
def test_a_days_own_seed_is_dealt_if_it_can_be_cleared_when_stuck_and_is_refused_if_not(daily, game):
    for seed in range(20):
        text = f"[redeal.{game}]\n{MONDAY} = 2\n[day.{game}]\n{MONDAY} = {seed}"
        if dealproof.game(game).prove(seed, stock_rule="when-stuck").verdict == "clearable":
            assert daily(text, game).seed == seed
            assert daily(text, game, difficulty="easy") == daily("", game, difficulty="easy")
        else:
            with pytest.raises(dealproof.BadInput, match=r"line 4: .* cannot be cleared"):
                daily(text, game, TUESDAY)


ENTRIES = [
    f"week.{MONDAY} = {['hard'] * 7}",
    f"week.{MONDAY + timedelta(30)} = {[*['hard'] * 6, 'any']}",
    f"week.golf.{TUESDAY} = {list(GENTLE_WEEK)}",
    f"day.{NP}.{MONDAY + timedelta(34)} = 'hard'",
    f"day.golf.{MONDAY} = 'gentle'",
    f"redeal.accordion.{MONDAY + timedelta(50)} = 1",
]


@given(*[st.sets(st.sampled_from(ENTRIES))] * 2)
def test_the_first_difference_is_the_one_that_looking_at_every_day_finds(some, others):
    one, other = (parse_calendar("\n".join(sorted(entries)), "") for entries in (some, others))
    days = (SUNDAY + timedelta(n) for n in range(70))
    differing = (
        day for day in days for game in GAMES.values() if one.recipe("", game, day) != other.recipe("", game, day)
    )
    assert one.first_difference(other) == next(differing, date.max)
