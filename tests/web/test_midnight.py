"""Pages that are open at midnight. They are told that it is yesterday's last hour, and their clock is then moved on."""

import datetime as dt

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, PILE


class Evening:
    def __init__(self, player):
        self.context, about = player.page.context, player.get("service")
        midnight = dt.datetime.fromisoformat(about["next_daily_at"]) - dt.timedelta(days=1)
        self.tomorrow = dt.date.fromisoformat(about["today"])
        self.date = str(self.tomorrow - dt.timedelta(days=1))
        staged = {"today": self.date, "now": (midnight - dt.timedelta(hours=1)).isoformat()}
        staged["next_daily_at"] = midnight.isoformat()
        self.context.route("**/v1/service", lambda route: route.fulfill(json=about | staged))

    def open_daily(self, tab, game):
        """By the address that names no date. Gives its solution."""
        tab.game, tab.deal = game, tab.get(f"{game}/daily/{self.date}")
        tab.seeds = [deal["seed"] for deal in tab.deal.get("deals", [tab.deal])]
        tab.page.goto(f"/play/{game}")
        tab.score.wait_for()
        return tab.solution()

    def end(self):
        self.context.unroute("**/v1/service")
        self.context.clock.fast_forward("01:00:01")


@pytest.fixture
def player(new_player, service):
    return new_player(service, clock=True)


def test_a_daily_begun_before_midnight_ends_under_its_own_date(player):
    evening, front = Evening(player), player.other_tab()
    date, daily = evening.date, front.panel(PILE).get_by_role("link", name="today’s daily")
    player.play((solution := evening.open_daily(player, PILE))[:3])
    evening.end()
    expect(daily).to_contain_text(f"{evening.tomorrow.day} {evening.tomorrow:%b}")
    expect(daily).to_contain_text(f"Par {player.get(f'{PILE}/daily')['par']}")

    player.play(solution[3:9])
    player.reload()
    expect(player.page).to_have_url(f"/play/{PILE}?date={date}")
    player.expect_score_of(solution[:9])
    expect(player.message).not_to_contain_text("streak")
    player.play(solution[9:])
    assert f"Streak: 1 day · Longest: 1\n{player.service.url}/play/{PILE}?date={date}" in player.shared_text()
    assert [result["source"] for result in player.saved("result")] == [{"date": date}]

    yesterday = front.page.get_by_role("link", name=f"played: {player.deal['par']} points")
    expect(yesterday).to_have_attribute("href", f"/play/{PILE}?date={date}")
    player.open(PILE).play(player.solution())
    expect(player.dialog).to_contain_text("Streak: 2 days")


def test_a_daily_finished_before_midnight_keeps_its_result_and_offers_the_new_one(player):
    evening, left_open = Evening(player), player.other_tab()
    player.play(evening.open_daily(player, PILE))
    evening.open_daily(left_open, PILE)
    expect(left_open.dialog.get_by_text("Today’s daily")).to_be_hidden()
    evening.end()
    left_open.dialog.get_by_role("link", name="Today’s daily").click()
    expect(left_open.score).to_have_text("0")
    player.reload()
    assert f"?date={evening.date}" in player.shared_text()
    expect(player.dialog.get_by_role("link", name="Today’s daily")).to_have_attribute("href", f"/play/{PILE}")


@pytest.mark.parametrize("game", [PILE, ACCORDION])
def test_a_daily_that_is_not_begun_by_midnight_says_that_it_earns_no_streak(player, game):
    evening = Evening(player)
    evening.open_daily(player, game)
    expect(player.message).not_to_contain_text("streak")
    evening.end()
    expect(player.message).to_have_text("This daily’s day is over, so it earns no streak.")
    player.page.get_by_role("link", name="Today’s daily").click()
    expect(player.page.get_by_role("banner")).to_contain_text(f"Daily, {evening.tomorrow.day} ")
    expect(player.message).not_to_contain_text("streak")


def test_the_dialog_of_older_dailies_takes_the_new_day(player):
    evening = Evening(player)
    player.panel(PILE).get_by_role("button", name="Older").click()
    evening.end()
    expect(player.page.get_by_label("Date")).to_have_attribute("max", str(evening.tomorrow))
    player.page.get_by_label("Date").fill(str(evening.tomorrow))
    player.click("Play")
    expect(player.page).to_have_url(f"/play/{PILE}?date={evening.tomorrow}")
