import os
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

import dealproof
from dealproof.calendar.file import parse_calendar
from tests.clock import Clock
from tests.harness import assert_refused, free_port, rows
from tests.sites import Machine, command

pytestmark = pytest.mark.slow

TODAY = datetime.now(UTC).date()
LATER = TODAY + timedelta(10)
PILE = dealproof.game("neighbour-pile")
UNCLEARABLE = next(seed for seed in range(99) if PILE.prove(seed).verdict == "unclearable")


@pytest.fixture
def run(tmp_path):
    usual = {"DATA_DIR": tmp_path, "DAILY_SECRET": "secret", "CALENDAR": tmp_path / "calendar.toml"}
    return lambda *args, **settings: command(*args, **usual | settings)


def test_a_week_starts_tomorrow_gently_and_the_preview_is_what_deal_gives(run, tmp_path):
    before = rows(run("calendar", "--format", "json"))
    said = run("calendar", "week").stdout
    assert f"from {TODAY + timedelta(1)} on" in said and "dealproof backup" in said
    assert stat.S_IMODE((tmp_path / "calendar.toml").stat().st_mode) == 0o600
    after = rows(run("calendar", "--format", "json"))
    assert after[0] == before[0] and len(after) == 14
    week = dict(Mon="gentle", Tue="easy", Wed="easy", Thu="medium", Fri="medium", Sat="hard", Sun="medium")  # noqa: C408
    assert [day["difficulty"] for day in after[1:]] == [week[day["weekday"]] for day in after[1:]]
    ahead = run("deal", f"today..{after[-1]['date']}", "--ahead", "--format", "json")
    assert [(deal["date"], deal["par"]) for deal in rows(ahead)] == [(day["date"], day["par"]) for day in after]
    assert ahead.stderr.count("gives them away") == 1
    assert run("calendar", "--days", 2).stdout.splitlines()[-1].split()[:4] == [*map(str, after[1].values())][:4]


def test_commands_at_once_lose_no_change_and_no_comment(run, tmp_path):
    path = tmp_path / "elsewhere.toml"
    path.write_text("# mine\n")
    commands = [("redeal", LATER)] * 3 + [("redeal", LATER, "--game", "accordion"), ("new-secret",), ("week",)]
    with ThreadPoolExecutor(6) as threads:
        results = list(threads.map(lambda args: run("calendar", *args, CALENDAR=path), commands))
    assert [result.stderr for result in results] == [""] * 6
    calendar = parse_calendar(path.read_text(), "")
    assert calendar.redeals == {LATER: {"neighbour-pile": 3, "accordion": 1}} and calendar.weeks and calendar.secrets
    assert path.read_text().startswith("# mine\n") and list(tmp_path.iterdir()) == [path]
    assert not any(secret in result.stdout for secret in calendar.secrets.values() for result in results)


@pytest.mark.parametrize("game", ["golf", "accordion"])
def test_a_redeal_is_picked_from_a_list_and_can_be_taken_back(run, tmp_path, game):
    def dealt():
        (deal,) = rows(run("deal", LATER, "--ahead", "--game", game, "--format", "json"))
        return deal["par"], ",".join(str(each["seed"]) for each in deal.get("deals", [deal]))

    rule = "&stock_rule=any-time" if game == "golf" else ""
    choices = rows(run("calendar", "redeal", LATER, "--list", "--game", game, "--format", "json"))
    assert [each["choice"] for each in choices] == list(range(11)) and not list(tmp_path.iterdir())
    for choice in 7, 0:
        run("calendar", "redeal", LATER, "--to", choice, "--game", game)
        par, seeds = dealt()
        assert (choices[choice]["par"], choices[choice]["link"]) == (
            par,
            f"http://127.0.0.1:8000/play/{game}?seed={seeds}{rule}",
        )
    shown = run("calendar", "redeal", LATER, "--list", "--game", game, "--site", "https://example.org/deals/").stdout
    assert shown.splitlines()[2].split()[-2:] == [f"https://example.org/deals/play/{game}?seed={seeds}{rule}", "chosen"]


@pytest.mark.parametrize(
    "text",
    ["", "redeal = {accordion = {2030-01-01 = 1}}\nweek = {}\nday = {}\n", "redeal.accordion.2030-01-01 = 1\n"],
    ids=["none", "braces", "dots"],
)
def test_each_kind_of_entry_is_added_to_a_file_in_any_style(run, tmp_path, text):
    (tmp_path / "calendar.toml").write_text(text)
    hard = ["hard"] * 7
    for args in (
        ["week", *hard, "--game", "golf"],
        ["week"],
        ["day", LATER, "gentle", "--game", "golf"],
        ["redeal", LATER],
    ):
        assert run("calendar", *args).stderr == ""
    calendar = parse_calendar((tmp_path / "calendar.toml").read_text(), "")
    assert (
        calendar.weeks and calendar.redeals[LATER] == {"neighbour-pile": 1} and len(calendar.redeals) == 1 + bool(text)
    )
    shown = rows(run("calendar", "--game", "golf", "--format", "json"))
    assert [day["difficulty"] for day in shown[1:]] == [*["hard"] * 9, "gentle", *["hard"] * 3]


@pytest.mark.parametrize("game", ["neighbour-pile", "tripeaks"])
def test_the_preview_has_each_days_win_rate_and_accordion_has_none(run, game):
    for day in rows(run("calendar", "--days", 2, "--game", game, "--format", "json")):
        played = dealproof.game(game).playtest(dealproof.game(game).daily(day["date"], secret="secret").seed)
        assert (day["win_rate"], day["margin"]) == (played.win_rate, played.margin)
    assert f" {played.win_rate:.1%} " in run("calendar", "--days", 2, "--game", game).stdout.splitlines()[-1]
    assert "win rate" not in run("calendar", "--days", 1, "--game", "accordion").stdout


def test_a_month_is_set_and_reviewed_at_once(run):
    said = run("calendar", "day", "2099-02-01..2099-02-28", "expert", "--game", "tripeaks").stdout
    shown = rows(run("calendar", "--from", "2099-01-31", "--days", 30, "--game", "tripeaks", "--format", "json"))
    assert [day["difficulty"] for day in shown] == ["hard", *["expert"] * 28, "medium"]
    assert (shown[0]["date"], shown[-1]["date"]) == ("2099-01-31", "2099-03-01") and "until 2099-02-28" in said


def test_a_days_own_seed_is_its_deal_until_it_is_given_a_band(run, tmp_path):
    def seed(*flags):
        return rows(run("deal", LATER, "--ahead", "--format", "json", *flags))[0]["seed"]

    run("calendar", "redeal", LATER)
    redealt, easy = seed(), seed("--difficulty", "easy")
    assert run("calendar", "day", LATER, "--seed", 256).stderr == ""
    assert (seed(), seed("--stock-rule", "any-time"), seed("--difficulty", "easy")) == (256, 256, easy)
    assert PILE.daily(LATER, secret="secret", calendar=tmp_path / "calendar.toml").seed == 256
    assert run("calendar", "--from", LATER, "--days", 1).stdout.endswith("?seed=256&stock_rule=when-stuck  own seed\n")
    assert_refused(run("calendar", "redeal", LATER), "give it a band")
    run("calendar", "day", LATER, "any")
    assert seed() == redealt


def test_no_secret_is_destroyed_and_a_day_begun_in_either_zone_stays(run, tmp_path):
    said = run("calendar", "new-secret", "--from", LATER).stdout
    (first,) = parse_calendar((tmp_path / "calendar.toml").read_text(), "").secrets.values()
    run("calendar", "new-secret", "--from", LATER)
    text = (tmp_path / "calendar.toml").read_text()
    assert "out of date" in said and first in text and parse_calendar(text, "").secrets[LATER] != first

    (tmp_path / "timezone").write_text("Etc/GMT-14\n")
    begun = datetime.now(ZoneInfo("Etc/GMT-14")).date()
    assert "Etc/GMT-14" in run("calendar", "--days", 1).stdout
    assert_refused(run("calendar", "new-secret", "--from", begun, "--timezone", "Etc/GMT+12"), "has begun")
    assert f"from {begun + timedelta(1)} " in run("calendar", "new-secret", "--timezone", "Etc/GMT+12").stdout


def test_a_change_says_where_a_later_one_takes_over_and_keeps_the_folders_owner(run, tmp_path):
    if os.geteuid() == 0:
        os.chown(tmp_path, 4321, 4321)
    run("calendar", "week", *["any"] * 7, "--from", LATER)
    assert f"to {LATER - timedelta(1)} " in run("calendar", "week").stdout
    assert (tmp_path / "calendar.toml").stat().st_uid == tmp_path.stat().st_uid


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["calendar", "week", "--from", TODAY], "has begun"),
        (["calendar", "redeal", "today"], "has begun"),
        (["calendar", "new-secret", "--from", "1/2/2030"], "YYYY-MM-DD"),
        (["calendar", "week", "easy", "hard"], "seven bands"),
        (["calendar", "week", "--game", "accordion"], "has no bands"),
        (["calendar", "day", LATER, "gentel"], "is not a band"),
        (["calendar", "day", TODAY, "easy"], "has begun"),
        (["calendar", "day", f"today..{LATER}", "easy"], "has begun"),
        (["calendar", "day", f"{LATER}..tomorrow", "easy"], "runs backwards"),
        (["calendar", "day", "tomorrow..9000-01-01", "easy"], "3,660 days at once"),
        (["calendar", "day", LATER], "a band or --seed"),
        (["calendar", "day", LATER, "easy", "--seed", 256], "only one"),
        (["calendar", "day", LATER, "--seed", "1e3"], "--seed must be a whole number"),
        (["calendar", "day", LATER, "--seed", UNCLEARABLE], "cannot be cleared under when-stuck"),
        (["calendar", "day", f"tomorrow..{LATER}", "--seed", 256], "a seed to one"),
        (["calendar", "day", LATER, "--seed", 1, "--game", "accordion"], "--seed does not apply"),
        (["calendar", "--from", "March"], "YYYY-MM-DD"),
        (["calendar", "redeal", LATER, "--to", 11], "from 0 to 10"),
        (["deal", f"{TODAY}..{LATER}"], "--ahead"),
        (["deal", LATER, "--ahead", "--url", "127.0.0.1:1"], "no route gives"),
        (["deal", f"{LATER}..{TODAY}"], "runs backwards"),
        (["deal", "1", "--difficulty", "easy", "--game", "accordion"], "does not apply"),
        (["deal", "1..2", "--out-dir", "x", "--format", "board"], "writes JSON"),
    ],
)
def test_a_refused_command_names_its_cause_and_writes_nothing(run, tmp_path, args, cause):
    assert_refused(run(*args), cause)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("args", [["new-secret"], ["week"], ["redeal", LATER], ["accept", "--yes"]])
def test_a_change_in_a_folder_where_no_service_has_run_is_refused_by_the_folders_name(run, tmp_path, args):
    folder = tmp_path / "forgotten"
    assert_refused(run("calendar", *args, DATA_DIR=folder, CALENDAR=None), f"has run on the data folder {folder}")
    assert not folder.exists()


def test_a_calendar_that_is_already_in_the_folder_can_be_changed(run, tmp_path):
    (tmp_path / "calendar.toml").write_text("")
    assert run("calendar", "week", CALENDAR=None).returncode == 0
    assert "gentle" in (tmp_path / "calendar.toml").read_text()


def test_a_wrong_file_stops_every_command_that_needs_it_and_stays_as_it_is(run, tmp_path):
    (tmp_path / "calendar.toml").write_text("[week]\n2030-01-01 = 7\n")
    for args in ["calendar"], ["calendar", "week"], ["deal"], ["serve", "--port", free_port()]:
        assert_refused(run(*args), "line 2: a week is a list")
    assert run("deal", "1").returncode == 0 and (tmp_path / "calendar.toml").read_text().endswith("= 7\n")


@pytest.mark.parametrize(("text", "cause"), [("", "is empty"), (" \n", "is empty"), ("secret \n", "space")])
def test_a_secret_file_that_is_empty_or_ambiguous_is_refused_and_kept(run, tmp_path, text, cause):
    (tmp_path / "daily-secret").write_text(text)
    assert_refused(run("deal", DAILY_SECRET=None), cause)
    assert_refused(run("serve", "--port", free_port(), DAILY_SECRET=None), cause)
    assert (tmp_path / "daily-secret").read_text() == text


@pytest.mark.parametrize("source", ["here", "service"])
def test_exported_files_are_the_apis_answers(service, tmp_path, source):
    where = ["--out-dir", tmp_path, *(["--url", service.url] if source == "service" else [])]
    command("deal", "1..2", "--difficulty", "gentle", *where, **service.settings)
    command("deal", "2026-01-31..2026-02-01", "--game", "accordion", *where, **service.settings)
    command("deal", *where, **service.settings)
    command("deal", "--stock-rule", "any-time", *where, **service.settings)
    paths = {
        f"v1/neighbour-pile/practice/{n}.gentle.json": f"/v1/neighbour-pile/practice/{n}?difficulty=gentle"
        for n in (1, 2)
    }
    for dated in "accordion/daily/2026-01-31", "accordion/daily/2026-02-01", f"neighbour-pile/daily/{TODAY}":
        paths[f"v1/{dated}.json"] = f"/v1/{dated}"
    paths[f"v1/neighbour-pile/daily/{TODAY}.any-time.json"] = f"/v1/neighbour-pile/daily/{TODAY}?stock_rule=any-time"
    files = {str(file.relative_to(tmp_path)): file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    assert files == {name: service.http.get(path).content for name, path in paths.items()}


def test_today_is_the_services_day_when_the_deal_comes_from_a_url(tmp_path):
    clock = Clock(tmp_path)
    clock.set(datetime(2031, 5, 6, 23, tzinfo=UTC))
    with Machine(tmp_path, TIMEZONE="Asia/Tokyo", **clock.settings) as service:
        for which in [], ["2031-05-06..today"]:
            assert command("deal", *which, "--url", service.url, "--out-dir", tmp_path / "out").returncode == 0
    assert sorted(file.stem for file in (tmp_path / "out").rglob("*.json")) == ["2031-05-06", "2031-05-07"]
