"""Each LiveCalendar here stands for a process. A time zone a day ahead or behind stands for another day."""

import os
from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from service import clock
from service.settings import Settings
from service.store import keys
from service.store.live_calendar import LiveCalendar

EARLIER, LATER = "Etc/GMT+12", "Etc/GMT-12"
DAY = clock.today(ZoneInfo(LATER))
WEEK = f"[week]\n{DAY} = {['easy'] * 7}\n"


@pytest.fixture
def start(redis, tmp_path):
    def process(name, text=None, timezone=EARLIER, secret="secret"):
        settings = Settings(calendar=str(tmp_path / name), timezone=timezone, daily_secret=secret, redis_url="unix://")
        if text is not None:
            settings.calendar_path.write_text(text)
        return refresh(LiveCalendar(settings), redis)

    return process


def refresh(live, redis):
    live.read_file()
    live.compare_with_redis(redis)
    return live


def pass_midnight(live, redis):
    live.settings = replace(live.settings, timezone=LATER)
    return refresh(live, redis)


def test_a_missing_calendar_is_warned_of_and_then_refused_until_it_is_copied(start, redis):
    without, ours = start("none"), start("ours", WEEK)
    assert refresh(without, redis).refusal() is None and "no calendar file" in without.problem()
    assert f"from {DAY}, which has begun" in pass_midnight(without, redis).refusal()
    assert pass_midnight(ours, redis).problem() is None
    without.settings.calendar_path.write_text(WEEK)
    assert refresh(without, redis).problem() is None and without.calendar == ours.calendar


def test_an_older_copy_does_not_replace_the_calendar_in_use(start, redis, tmp_path):
    ours = start("ours", WEEK)
    (tmp_path / "old").write_text(WEEK.replace("easy", "hard"))
    os.utime(tmp_path / "old", (1, 1))
    assert "differs" in start("old").problem() and refresh(ours, redis).problem() is None


def test_no_calendar_changes_a_day_that_has_begun_for_any_process(start):
    start("none", timezone=LATER)
    assert "has begun" in start("late", WEEK, LATER).refusal()
    assert "has begun" in start("behind", WEEK, EARLIER).problem()


def test_a_change_made_while_all_was_stopped_holds_after_midnight(start):
    start("ours")
    assert start("ours", WEEK, LATER).problem() is None


def test_a_redis_filled_by_release_0_1_may_have_dealt_every_day_so_far(start, redis):
    redis.hset(keys.IDENTITY, mapping={"secret": keys.fingerprint("secret"), "format": 1, "timezone": "UTC"})
    assert "has begun" in start("late", WEEK, LATER).refusal()
    assert start("ours", WEEK.replace(str(DAY), str(DAY + timedelta(1))), LATER).problem() is None


@pytest.mark.parametrize(("edit", "cause"), [("[week", "line 1"), ("", "has begun"), (None, "without its file")])
def test_a_wrong_edit_leaves_the_last_good_calendar_even_on_an_emptied_redis(start, redis, edit, cause):
    ours = pass_midnight(start("ours", WEEK), redis)
    good, path = ours.calendar, ours.settings.calendar_path
    path.unlink() if edit is None else path.write_text(edit)
    redis.flushall()
    assert cause in refresh(ours, redis).problem() and (ours.calendar, ours.refusal()) == (good, None)
    path.write_text(WEEK)
    assert refresh(ours, redis).problem() is None


def test_removing_a_calendar_that_has_not_begun_undoes_it_and_lets_release_0_1_back(start, redis):
    ours = start("ours", WEEK)
    assert redis.hget(keys.IDENTITY, "format") == b"1+calendar"
    ours.settings.calendar_path.unlink()
    assert refresh(ours, redis).problem() is None and redis.hget(keys.IDENTITY, "format") == b"1"


def test_a_refused_process_does_not_claim_an_emptied_redis(start, redis):
    right, wrong = start("a"), start("b", secret="another")
    redis.flushall()
    assert "secret differs" in refresh(wrong, redis).refusal() and refresh(right, redis).refusal() is None


def test_a_process_that_never_had_a_good_file_deals_no_daily(start):
    assert "line 1" in start("bad", "[week").refusal()


def test_a_redis_that_refuses_writes_is_still_compared_with(start, redis):
    start("ours", WEEK)
    redis.config_set("maxmemory", 1)
    try:
        assert start("ours", timezone=LATER).is_confirmed and start("none", timezone=LATER).refusal()
    finally:
        redis.config_set("maxmemory", 0)


def test_redis_holds_no_secret_of_the_calendar(start, redis):
    start("ours", f'[secret]\n{DAY} = "0123456789abcdef-hush"')
    assert str(DAY) in str(redis.hgetall(keys.IDENTITY)) and "hush" not in str(redis.hgetall(keys.IDENTITY))
