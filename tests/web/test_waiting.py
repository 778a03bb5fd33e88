"""Slow answers show that they are awaited, and disturb nothing when they come."""

from playwright.sync_api import expect

from tests.web.player import PILE, hook


def test_a_late_rule_change_keeps_the_moves_made_meanwhile_and_the_focus(player):
    solution = player.open(PILE, 3).solution()
    switch = player.page.get_by_role("switch", name="at any time")
    with player.delaying("**/practice/3?stock_rule=any-time"):
        player.press("p")
        switch.press("Space")
        expect(switch).to_have_attribute("aria-busy", "true")
        player.press("p")
        player.play(solution[:6])
        player.page.locator(hook("4")).focus()
    expect(player.page.get_by_role("banner")).to_contain_text("Any-time")
    player.expect_score_of(solution[:6])
    expect(player.page.locator(hook("4"))).to_be_focused()


def test_the_focus_returns_to_its_column_after_a_rule_change(player):
    player.open(PILE, 3).press("ArrowRight", "ArrowRight", "p")
    switch = player.page.get_by_role("switch", name="at any time")
    switch.press("Space")
    expect(switch).to_be_checked()
    expect(switch).to_be_focused()
    player.press("p")
    expect(player.page.locator(hook("3"))).to_be_focused()


def test_a_random_deal_shows_that_it_is_awaited_and_is_dropped_if_the_player_moves_on(player):
    panel = player.panel(PILE)
    with player.delaying("**/random?*"):
        player.click("Hard")
        expect(player.button("Hard")).to_have_attribute("aria-busy", "true")
        assert player.button("Hard").evaluate("button => getComputedStyle(button, '::before').content") != "none"
        expect(panel.get_by_role("status")).to_contain_text("Waiting")
        player.click("How to play Neighbour Pile")
    expect(panel.locator("[aria-busy]")).to_have_count(0)
    player.button("Got it").click()
    expect(player.page).to_have_url("/")


def test_a_request_that_fails_says_why_and_can_be_made_again(player):
    panel = player.panel(PILE)
    player.page.route("**/random?*", lambda route: route.abort(), times=1)
    player.click("Easy")
    expect(panel.get_by_role("status")).to_have_text("No deal arrived. The service is not answering.")
    player.click("Easy")
    expect(player.page.get_by_role("banner")).to_contain_text("· Easy")
    player.forgive_failed_requests()


def test_a_rule_change_that_fails_after_the_menu_has_closed_says_so_at_the_table(player):
    held = []
    player.open(PILE, 3).page.route("**/practice/3?stock_rule=any-time", lambda route: held.append(route))
    player.press("p")
    player.page.get_by_role("switch", name="at any time").press("Space")
    player.click("Resume")
    held[0].abort()
    expect(player.message).to_contain_text("the rule stays")
    player.forgive_failed_requests()
