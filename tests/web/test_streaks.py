"""Dailies cleared on consecutive days. Midnight itself is in test_midnight.py."""

import datetime as dt

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, PILE


def day(player, ago):
    return str(dt.date.fromisoformat(player.get("service")["today"]) - dt.timedelta(days=ago))


def remember(player, days_ago, game=PILE, **changes):
    """Stores a clear of each of these days' dailies, made on the day."""
    result = {"rule": "when-stuck", "scores": [1500]} if game == PILE else {"scores": [9, 9, 9], "cleared": 0}
    dates = [day(player, ago) for ago in days_ago]
    records = [{"id": date, "source": {"date": date}, "begun": date, "at": 1, "cleared": 1} for date in dates]
    player.store({f"result/{game}/{record['id']}": record | result | changes for record in records})


@pytest.mark.parametrize(
    ("days_ago", "words"),
    [
        ([], "Streak: 0 days · Longest: 0"),
        ([0], "Streak: 1 day · Longest: 1"),
        ([1, 2, 4, 5, 6], "Streak: 2 days · Longest: 3"),
        ([2, 3], "Streak: 0 days · Longest: 2"),
    ],
)
def test_a_streak_lasts_until_a_whole_day_has_been_missed(player, days_ago, words):
    remember(player, days_ago)
    expect(player.panel(PILE).locator(".streak")).to_have_text(words)
    expect(player.panel(ACCORDION).locator(".streak")).to_have_text("Streak: 0 days · Longest: 0")


def test_only_a_clear_adds_today_and_the_result_and_the_shared_text_say_so(player):
    remember(player, [1, 2])
    player.open(PILE).end()
    expect(player.dialog).to_contain_text("Streak: 2 days")
    for _ in range(2):
        player.click("Play again")
        player.play(player.solution())
        expect(player.dialog).to_contain_text("Streak: 3 days · Longest: 3")
    assert "\nStreak: 3 days · Longest: 3\n" in player.shared_text()


def test_an_accordion_daily_counts_once_its_round_is_finished_with_a_move_made(player):
    remember(player, [1], ACCORDION)
    remember(player, [2], ACCORDION, scores=[1, 1], cleared=2)
    player.open(ACCORDION).end_round()
    expect(player.dialog).to_contain_text("Streak: 1 day · Longest: 1. A round without a move does not count.")
    player.click("Play again")
    player.play(player.solution()[:1])
    player.end_round()
    expect(player.dialog).to_contain_text("Streak: 2 days")


def test_a_day_that_an_earlier_release_gave_for_a_round_without_a_move_is_kept(player):
    remember(player, [1, 3], ACCORDION)
    remember(player, [2], ACCORDION, scores=[52, 52, 52])
    expect(player.panel(ACCORDION).locator(".streak")).to_have_text("Streak: 3 days · Longest: 3")


def test_a_daily_from_the_archive_does_not_mend_a_streak(player):
    remember(player, [0, 2, 3])
    player.open(PILE, date=day(player, 1)).play(player.solution())
    expect(player.dialog).to_contain_text("Streak: 1 day · Longest: 2")


def test_results_of_earlier_releases_count_by_the_time_of_their_last_change(player):
    midnight = dt.datetime.fromisoformat(player.get(f"{PILE}/daily")["expires_at"]) - dt.timedelta(days=1)
    for ago, hours in [(1, 0.2), (2, -36), (3, -36), (4, -80)]:
        remember(player, [ago], begun=None, at=int((midnight + dt.timedelta(hours=hours)).timestamp() * 1000))
    expect(player.panel(PILE).locator(".streak")).to_have_text("Streak: 2 days · Longest: 2")
