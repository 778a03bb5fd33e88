"""Tests that need a service of their own."""

from playwright.sync_api import expect

from tests.harness import Service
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
