"""Tests that need a service of their own."""

import datetime as dt

import pytest
from playwright.sync_api import expect

from tests.harness import Service, midnight_in, wait_for
from tests.web.player import PILE


def test_play_goes_on_while_the_service_is_away_and_the_support_link_is_there(new_player, start, tmp_path):
    service = start(Service(tmp_path, SUPPORT_URL="https://example.org/help", WORKERS="0"))
    player = new_player(service).open(PILE, 3)
    solution = player.solution()
    player.play(solution[:5])
    service.stop()

    player.click("Hint")
    expect(player.message).to_contain_text("Hints are unavailable")
    link = player.page.get_by_role("link", name="Something not working?")
    expect(link).to_have_attribute("href", "https://example.org/help")
    player.play(solution[5:])
    expect(player.figure("Best", "dialog")).to_have_text(str(player.deal["par"]))
    player.click("Share your score")
    expect(player.dialog).to_contain_text("cannot be confirmed")

    service.start()
    player.click("Share your score")
    expect(player.page.get_by_role("textbox")).to_contain_text("Cleared")
    player.forgive_failed_requests()


def is_near_midnight(player, seconds):
    """Whether the open daily is still today's, and has at most this long left."""
    now, midnight = map(dt.datetime.fromisoformat, (player.get("service")["now"], player.deal["expires_at"]))
    return 0 < (midnight - now).total_seconds() <= seconds


def finish_after_midnight(player, front, finished, left_open, date):
    tomorrow = dt.date.fromisoformat(date) + dt.timedelta(days=1)
    solution = player.solution()
    wait_for(lambda: player.get("service")["today"] == str(tomorrow), 300)
    expect(front.page.get_by_role("link", name="today’s daily").first).to_contain_text(f"{tomorrow.day} {tomorrow:%b}")

    player.play(solution[3:9])
    player.page.reload()
    expect(player.page).to_have_url(f"/play/{PILE}?date={date}")
    player.expect_score_of(solution[:9])
    player.play(solution[9:])
    left_open.dialog.get_by_role("link", name="Today’s daily").click()
    expect(left_open.score).to_have_text("0")
    finished.reload()
    assert f"?date={date}" in finished.shared_text()
    expect(finished.dialog.get_by_role("link", name="Today’s daily")).to_have_attribute("href", f"/play/{PILE}")
    player.click("Share your score")
    expect(player.page.get_by_role("textbox")).to_contain_text(f"?date={date}")
    expect(player.page.get_by_role("textbox")).to_contain_text("Streak: 1 day")
    assert [result["source"] for result in player.saved("result")] == [{"date": date}]

    yesterday = front.page.get_by_role("link", name=f"played: {player.deal['par']} points")
    expect(yesterday).to_have_attribute("href", f"/play/{PILE}?date={date}")
    assert player.open(PILE).deal["date"] == str(tomorrow)
    expect(player.score).to_have_text("0")
    player.play(player.solution())
    expect(player.dialog).to_contain_text("Streak: 2 days")


def test_a_daily_begun_before_midnight_ends_under_its_own_date(new_player, start, tmp_path):
    # A loaded machine may not get the game begun in time; it then tries again with a later midnight.
    for seconds in (25, 60, 180):
        folder = tmp_path / str(seconds)
        service = start(Service(folder, WORKERS="0", **midnight_in(seconds, folder)))
        player, finished = new_player(service), new_player(service)
        front = player.other_tab()
        front.page.goto("/")
        front.page.get_by_role("timer").wait_for()
        finished.open(PILE).play(finished.solution())
        left_open = finished.other_tab().open(PILE)
        player.open(PILE).play(player.solution()[:3])
        if is_near_midnight(player, seconds):
            return finish_after_midnight(player, front, finished, left_open, player.deal["date"])
    pytest.fail("the game was never begun before midnight")
