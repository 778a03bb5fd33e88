"""The guard on a real Redis and real files. Each LiveCalendar stands for a process, and each folder for a machine."""

import os
from datetime import UTC, date, datetime, time, timedelta

import pytest

from dealproof.games.catalogue import GAMES
from service.calendar.live import DailyRefused, LiveCalendar
from service.settings import Settings
from service.store import keys

# Far enough ahead that Redis's own clock never has the last word.
TODAY = date(2140, 1, 4)
DAY = TODAY + timedelta(1)
WEEK = f"[week]\n{DAY} = {['easy'] * 7}\n"
SECRET = f'[secret]\n{DAY} = "0123456789abcdef-hush"\n'
NP, GOLF = GAMES["neighbour-pile"], GAMES["golf"]


class Site:
    def __init__(self, redis, folder):
        self.redis, self.folder, self.today = redis, folder, TODAY

    def start(self, machine, text=None, secret="secret", is_redis_away=False):
        settings = Settings(data_dir=self.folder / machine, daily_secret=secret, redis_url="unix://")
        settings.data_dir.mkdir(exist_ok=True)
        live = LiveCalendar(settings, lambda: datetime.combine(self.today, time(12), UTC))
        return self.look(live, text, is_redis_away)

    def look(self, live, text=None, is_redis_away=False):
        if text is not None:
            live.settings.calendar_path.write_text(text)
        live.sync(None if is_redis_away else self.redis)
        return live

    def field(self, name):
        return self.redis.hget(keys.IDENTITY, name).decode()


@pytest.fixture
def site(redis, tmp_path):
    return Site(redis, tmp_path)


def test_case_1_no_file_time_decides_anything(site):
    live = site.start("a", WEEK)
    for text, modified in (WEEK + "# later\n", 2**33), (WEEK + SECRET, 1):
        live.settings.calendar_path.write_text(text)
        os.utime(live.settings.calendar_path, (modified, modified))
        assert site.look(live).problem() is None
    site.today = DAY
    assert site.look(live).recipe(NP, DAY).secret.endswith("hush")


def test_case_2_a_clock_years_ahead_leaves_no_mark(site):
    site.today = date(2150, 1, 1)
    site.start("a")
    site.today = TODAY
    assert site.start("a", WEEK).problem() is None and site.field("begun") == str(TODAY)


def test_case_3_a_backup_from_before_a_secret_began_does_not_refuse_the_right_calendar(site):
    live = site.start("a", SECRET)
    site.today = DAY
    dealt = site.look(live).recipe(NP, DAY)
    site.look(live, SECRET + WEEK.replace(str(DAY), "2141-01-01"))
    site.redis.flushall()
    site.redis.hset(keys.IDENTITY, mapping={"secret": keys.fingerprint("secret"), "format": 1, "timezone": "UTC"})
    assert site.start("a").recipe(NP, DAY) == dealt and site.field("format") == "1+calendar"


def test_case_3_holds_for_a_calendar_that_the_machine_had_from_its_first_start(site):
    site.today = DAY
    dealt = site.start("a", SECRET).recipe(NP, DAY)
    site.redis.flushall()
    site.redis.hset(keys.IDENTITY, mapping={"secret": keys.fingerprint("secret"), "format": 1, "timezone": "UTC"})
    assert site.start("a").recipe(NP, DAY) == dealt


def test_case_4_a_refusal_leaves_an_emptied_redis_alone_and_ends_with_its_cause(site):
    site.today = DAY
    site.start("a", WEEK)
    wrong = site.start("b")
    site.redis.flushall()
    assert "calendar accept" in site.look(wrong).refusal() and site.start("b").refusal() and not site.redis.keys()
    assert site.look(wrong, WEEK).problem() is None and site.field("format") == "1+calendar"


def test_case_5_a_lost_calendar_refuses_only_the_dailies_that_differ(site):
    site.today = DAY
    site.start("a", WEEK).settings.calendar_path.unlink()
    live = site.start("a")
    with pytest.raises(DailyRefused, match=r"no calendar file.*calendar accept"):
        live.recipe(NP, DAY)
    assert {live.recipe(NP, TODAY).secret, live.recipe(GOLF, DAY).secret, live.recipe(NP, DAY, "hard").secret} == {
        "secret"
    }


@pytest.mark.parametrize("first", [0, 1])
def test_case_6_a_change_made_while_redis_was_away_wins_whoever_reaches_redis_first(site, first):
    changed, old = machines = site.start("a"), site.start("b")
    site.look(changed, SECRET, is_redis_away=True)
    site.today = DAY
    assert [site.look(live, is_redis_away=True).confirmed_on for live in machines] == [TODAY, TODAY]
    for live in machines[first], changed, old:
        site.look(live)
    assert changed.problem() is None and "calendar accept" in old.refusal()


def test_a_machine_that_was_stopped_does_not_change_a_day_that_another_has_dealt(site):
    changed, running = site.start("a"), site.start("b")
    site.look(changed, SECRET, is_redis_away=True)
    site.today = DAY
    assert site.look(running).problem() is None and "has begun" in site.start("a").refusal()


def test_a_missing_calendar_is_warned_of_and_then_refused_until_it_is_copied(site):
    without, ours = site.start("a"), site.start("b", WEEK)
    assert site.look(without).refusal() is None and "no calendar file" in without.problem()
    site.today = DAY
    assert f"from {DAY}, which has begun" in site.look(without).refusal()
    assert site.look(without, WEEK).problem() is None and without.calendar == ours.calendar


def test_a_new_machine_with_an_old_copy_does_not_replace_the_calendar_in_use(site):
    ours = site.look(site.start("a", WEEK), WEEK + SECRET)
    assert "differs" in site.start("b", WEEK).problem() and "no calendar" in site.start("c").problem()
    assert site.look(ours).problem() is None


def test_a_change_made_while_all_was_stopped_holds_after_midnight(site):
    site.start("a")
    site.today = DAY
    assert site.start("a", WEEK).problem() is None


def test_a_redis_filled_by_release_0_1_may_have_dealt_every_day_so_far(site):
    site.redis.hset(keys.IDENTITY, mapping={"secret": keys.fingerprint("secret"), "format": 1, "timezone": "UTC"})
    site.today = DAY
    assert "has begun" in site.start("a", WEEK).refusal()
    assert site.start("b", WEEK.replace(str(DAY), "2141-01-01")).problem() is None


@pytest.mark.parametrize(("edit", "cause"), [("[week", "line 1"), ("", "has begun")])
def test_a_wrong_edit_leaves_the_last_good_calendar_even_on_an_emptied_redis(site, edit, cause):
    site.today = DAY
    live = site.start("a", WEEK)
    site.redis.flushall()
    assert cause in site.look(live, edit).problem() and live.recipe(NP, DAY).difficulty == "easy"
    assert site.look(live, WEEK).problem() is None


@pytest.mark.parametrize(
    ("text", "mark"),
    [(WEEK, "1+calendar"), (f"[redeal.accordion]\n{DAY} = 1", "1+calendar")]
    + [
        (text, "1+calendar+games")
        for text in (WEEK.replace("k]", "k.golf]"), f"[redeal.golf]\n{DAY} = 1", f"[day.neighbour-pile]\n{DAY} = 'any'")
    ],
)
def test_the_format_keeps_out_just_the_releases_that_would_misread_the_calendar(site, text, mark):
    live = site.start("a", text)
    assert site.field("format") == mark
    assert site.look(live, "").problem() is None and site.field("format") == "1"


def test_a_later_releases_redis_stops_every_daily_until_it_is_gone(site):
    live = site.start("a")
    site.redis.hset(keys.IDENTITY, "format", "2")
    assert "upgrade" in site.look(live).refusal() and site.look(live, is_redis_away=True).refusal()
    site.redis.flushall()
    assert site.look(live).refusal() is None


def test_a_process_with_another_secret_does_not_claim_an_emptied_redis(site):
    right, wrong = site.start("a"), site.start("b", secret="another")
    site.redis.flushall()
    assert "secret differs" in site.look(wrong).refusal() and site.look(right).refusal() is None


def test_a_process_that_never_had_a_good_file_deals_no_daily(site):
    assert "line 1" in site.start("a", "[week").refusal()


def test_a_redis_that_refuses_writes_is_still_compared_with(site):
    site.start("a", WEEK)
    site.today = DAY
    site.redis.config_set("maxmemory", 1)
    try:
        assert site.start("a").confirmed_on == DAY and site.start("b").refusal()
    finally:
        site.redis.config_set("maxmemory", 0)


def test_neither_redis_nor_the_note_holds_a_secret(site):
    kept = site.start("a", SECRET, secret="hush-hush").note_path.read_text() + str(site.redis.hgetall(keys.IDENTITY))
    assert str(DAY) in kept and "hush" not in kept


def test_a_look_at_an_unchanged_site_costs_one_command(site):
    live = site.look(site.start("a", WEEK))
    site.redis.config_resetstat()
    site.look(live)
    assert {name for name in site.redis.info("commandstats") if "config" not in name} == {"cmdstat_hmget"}
