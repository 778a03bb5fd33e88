"""The setting that says when a move has lost the deal."""

import pytest
from playwright.sync_api import expect

from tests.nginx import Nginx
from tests.web.player import ACCORDION, DEAD_END_12, PEAKS, PILE, hook

WARNING_ON = 'localStorage["dealproof/1/setting/warning"] = "true"'
CLICK_AND_READ = """hook => {
    document.querySelector(hook).click();
    return document.querySelector("[data-message]").textContent;
}"""


def losing_move(player, solution):
    """The moves of a solution up to the first place where a legal move loses, and that move."""
    for made in range(len(solution)):
        safe = player.ask("solve", solution[:made])["safe"]
        for move in sorted(set(solution) - set(safe)):
            moves = solution[:made] + ([move] if player.game == PEAKS else move)
            body = {"seed": player.seeds[0], "moves": moves}
            if player.service.http.post(f"/v1/{player.game}/replay", json=body).is_success:
                return solution[:made], move
    raise AssertionError("this deal cannot be lost")


def to_solve(requests):
    return [request for request in requests if request.url.endswith("/solve")]


def test_the_warning_is_off_by_default_and_is_not_offered_in_accordion(player):
    asked = player.requests()
    player.open(PILE, 12).play(DEAD_END_12)
    assert "warning" not in player.shared_text()
    player.open(ACCORDION, 1).click("Pause and settings")
    expect(player.page.get_by_role("switch")).to_have_count(2)
    assert to_solve(asked) == []


@pytest.mark.parametrize("game", [PILE, "golf", PEAKS])
def test_a_losing_move_is_warned_of_at_once_and_can_be_undone_and_the_shared_text_owns_up(player, game):
    opening, move = losing_move(player.open(game, 3), solution := player.solution())
    player.play(opening)
    with player.page.expect_request_finished(lambda request: request.url.endswith("/solve")):
        player.toggle("losing move")
    player.click("How to play", "Got it")
    assert "That move lost the deal" in player.page.evaluate(CLICK_AND_READ, hook(move))
    player.page.locator(".message").get_by_role("button", name="Undo").click()
    player.expect_score_of(opening)
    expect(player.message).not_to_contain_text("lost")
    player.toggle("losing move")
    player.reload()
    player.play(solution[len(opening) :])
    assert ", warnings on\n" in player.shared_text()


def test_a_slow_answer_delays_no_move_and_then_offers_the_whole_way_back(new_player, service):
    player = new_player(service, WARNING_ON)
    with player.delaying("**/solve"):
        player.open(PILE, 12).play(DEAD_END_12[:4])
        player.expect_score_of(DEAD_END_12[:4])
    expect(player.message).to_contain_text("The deal was lost 4 moves ago")
    player.reload()
    player.click("Undo 4")
    expect(player.score).to_have_text("0")


def test_a_change_of_rule_is_judged_afresh(new_player, service):
    player = new_player(service, WARNING_ON).open(PILE, 6)
    assert player.ask("solve", "1", stock_rule="any-time")["verdict"] == "clearable"
    player.play("1")
    expect(player.message).to_contain_text("lost the deal")
    player.toggle("at any time")
    expect(player.message).not_to_contain_text("lost")


def test_the_warning_says_that_it_has_stopped_while_the_service_is_away_and_comes_back_unasked(new_player, service):
    player = new_player(service, WARNING_ON, clock=True)
    player.page.route("**/solve", lambda route: route.abort())
    player.stop_clock()
    asked = player.requests()
    expect(player.open(PILE, 12).message).to_contain_text("Warnings have stopped")
    for move in DEAD_END_12[:10]:
        player.play(move)
        player.page.clock.run_for(400)
    expect(player.message).to_contain_text("Warnings have stopped")
    assert len(to_solve(asked)) == 1
    player.click("Hint")
    expect(player.message).to_contain_text("You can play on. Warnings have stopped")
    player.page.unroute("**/solve")
    player.page.clock.run_for(1000)
    expect(player.message).to_contain_text("lost 10 moves ago")
    player.forgive_failed_requests()


def test_an_answer_that_hangs_or_proves_nothing_is_not_taken_for_a_safe_deal(new_player, service):
    player = new_player(service, WARNING_ON, clock=True)
    player.stop_clock()
    with player.delaying("**/solve"):
        player.open(PEAKS, 1).page.clock.run_for(3000)
        expect(player.message).to_contain_text("Warnings have stopped")
    expect(player.message).to_have_class("plain")
    unknown = {"verdict": "unknown", "solution": None, "undo": None, "safe": None}
    player.page.route("**/solve", lambda route: route.fulfill(json=unknown))
    player.play(player.solution()[:1])
    player.page.clock.run_for(400)
    expect(player.message).to_contain_text("can still be cleared was not worked out")


def test_a_fast_player_stays_within_the_limit_of_nginx_even_with_a_small_burst(new_player, service, tmp_path):
    def with_little_burst(site):
        assert "zone=dealproof_search burst=20" in site
        return site.replace("zone=dealproof_search burst=20", "zone=dealproof_search burst=3")

    with Nginx(tmp_path, service.settings["PORT"], with_little_burst) as nginx:
        player = new_player(nginx, WARNING_ON)
        asked = player.requests()
        # nginx counts in real time, so this test has to as well.
        for move in player.open(PILE, 3).solution()[:24]:
            player.play(move)
            player.page.wait_for_timeout(100)
        player.click("Hint")
        expect(player.message).to_contain_text("Hint:")
        assert len(to_solve(asked)) > 5
        assert {request.response().status for request in to_solve(asked)} == {200}
