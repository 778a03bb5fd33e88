from datetime import date, timedelta

import pytest
from dealproof.games.table.proving import GENTLE_WEEK
from hypothesis import given
from hypothesis import strategies as st

from dealproof.calendar.file import BANDS, parse_calendar
from dealproof.calendar.model import Calendar
from dealproof.errors import BadInput
from dealproof.games.catalogue import GAMES
from service.store.cache.entries import daily_entry, practice_entry
from tests.reference import CALENDAR_VECTORS as VECTORS

NP, ACCORDION = GAMES["neighbour-pile"], GAMES["accordion"]
MONDAY = date.fromisoformat(VECTORS["daily_seed"]["date"])


def seeds(calendar, game=NP, day=MONDAY, difficulty=None):
    entry = daily_entry(game, day, game.default_stock_rule, calendar.recipe(VECTORS["secret"], game, day, difficulty))
    return [proof.seed for proof in entry.prove().values()]


@pytest.mark.parametrize("rule", NP.stock_rules)
def test_practice_deals_by_difficulty_are_the_reference_ones(rule):
    for number, bands in VECTORS["practice_seed"].items():
        for band, seed in bands.items():
            entry = practice_entry(NP, int(number), rule, band)
            deal = entry.answer(entry.prove())
            assert (deal.seed, deal.difficulty, deal.number) == (seed, band, int(number))


@pytest.mark.parametrize("band", BANDS)
def test_a_band_gives_the_reference_daily_whether_asked_for_or_set_by_the_week(band):
    expected = [VECTORS["daily_seed"][band]]
    assert seeds(Calendar(), difficulty=None if band == "any" else band) == expected
    assert seeds(Calendar(weeks={MONDAY - timedelta(3): (band, *["hard"] * 6)})) == expected


def test_redealt_dailies_are_the_reference_ones():
    expected = VECTORS["redealt_seed"]
    once = Calendar(redeals={MONDAY: {NP.name: 1, ACCORDION.name: 1}})
    assert seeds(once) == [expected["any, redealt once"]]
    assert seeds(once, ACCORDION) == expected["accordion, redealt once"]
    twice = Calendar(weeks={MONDAY: ("easy",) * 7}, redeals={MONDAY: {NP.name: 2}})
    assert seeds(twice) == [expected["easy, redealt twice"]]
    assert seeds(twice, ACCORDION) == seeds(Calendar(), ACCORDION)
    assert seeds(twice, difficulty="easy") == [VECTORS["daily_seed"]["easy"]]


def test_a_new_secret_holds_from_its_day_for_both_games_and_every_band():
    calendar = Calendar(secrets={MONDAY: "another"})
    for how in {}, {"game": ACCORDION}, {"difficulty": "easy"}:
        assert seeds(calendar, **how) != seeds(Calendar(), **how)
        assert seeds(calendar, day=MONDAY - timedelta(1), **how) == seeds(Calendar(), day=MONDAY - timedelta(1), **how)
    assert "another" not in f"{calendar} {calendar.recipe('x', NP, MONDAY)} {calendar.changes_after(date.min)}"


days = st.dates(MONDAY, MONDAY + timedelta(20))
calendars = st.builds(
    Calendar,
    st.dictionaries(days, st.tuples(*[st.sampled_from(["any", "any", "easy"])] * 7), max_size=2),
    st.dictionaries(days, st.sampled_from("ab"), max_size=1),
    st.dictionaries(days, st.just({NP.name: 1}), max_size=1),
    st.fixed_dictionaries({"golf": st.dictionaries(days, st.sampled_from([GENTLE_WEEK, ("easy",) * 7]), max_size=2)}),
    st.dictionaries(days, st.sampled_from([{NP.name: "easy"}, {"golf": "easy"}, {NP.name: "any"}]), max_size=8),
)


@given(calendars, calendars)
def test_the_first_difference_is_the_first_day_dealt_differently(one, other):
    every = (MONDAY + timedelta(n) for n in range(-1, 40))
    differing = (day for day in every if one.differs_on(other, day))
    assert one.first_difference(other) == next(differing, None)


GOOD = """# ours
[week]
2027-01-04 = ["Gentle", "easy", "easy", "medium", "medium", "hard", "any"]

[secret]
2027-01-04 = "0123456789abcdef-hush"

[redeal.accordion]
2027-01-04 = 2
"""


def test_each_game_has_its_own_week_and_a_day_overrides_it():
    text = f"[week]\n{MONDAY} = {['hard'] * 7}\n[week.golf]\n{MONDAY} = {['any'] * 7}\n[day.golf]\n{MONDAY} = 'Expert'"
    calendar = parse_calendar(text, "f")
    bands = {
        name: [calendar.recipe("", game, MONDAY + timedelta(n)).difficulty for n in (-1, 0, 1)]
        for name, game in GAMES.items()
    }
    assert bands[NP.name] == [None, "hard", "hard"] and bands["accordion"] == [None] * 3
    assert bands["golf"] == ["medium", "expert", None] and bands["relaxed-golf"] == ["medium", "gentle", "easy"]
    assert parse_calendar(text.replace("[week]", "[week.neighbour-pile]"), "f") == calendar


def test_case_7_comparing_long_calendars_looks_at_few_days(monkeypatch):
    weeks = {MONDAY + timedelta(7 * n): ("easy", "hard")[n % 2 :][:1] * 7 for n in range(14_000)}
    last, looked, differs_on = max(weeks), [], Calendar.differs_on
    monkeypatch.setattr(Calendar, "differs_on", lambda *args: looked.append(1) or differs_on(*args))
    assert Calendar(weeks).first_difference(Calendar(weeks | {last: GENTLE_WEEK})) == last and len(looked) == 1


def test_a_file_gives_its_changes_whatever_its_line_endings_and_case():
    week = ("gentle", "easy", "easy", "medium", "medium", "hard", "any")
    expected = Calendar({MONDAY: week}, {MONDAY: "0123456789abcdef-hush"}, {MONDAY: {"accordion": 2}})
    assert parse_calendar(GOOD, "f") == parse_calendar(GOOD.replace("\n", "\r\n"), "f") == expected
    assert parse_calendar("", "f") == Calendar()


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
        ("redeal.accordion", "day.golf", 9, "'2' is not a band"),
        ("= 2", "= 11", 9, "0 to 10 times"),
        ("= 2", "= true", 9, "0 to 10 times"),
        ("= 2\n", "= [2", 9, "not valid TOML"),
    ],
)
def test_a_wrong_file_is_refused_by_line_and_cause_without_its_secret(old, new, line, cause):
    with pytest.raises(BadInput, match=rf"line {line}\b") as refusal:
        parse_calendar(GOOD.replace(old, new), "calendar.toml")
    assert cause in str(refusal.value) and "hush" not in str(refusal.value)
