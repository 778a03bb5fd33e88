import re

from playwright.sync_api import expect

from tests.harness import Service
from tests.nginx import Nginx
from tests.web.player import PILE


def test_the_client_stays_under_a_prefix_that_nginx_strips(new_player, start, tmp_path):
    service = start(Service(tmp_path, ROOT_PATH="/deals", WORKERS="0"))
    nginx = start(Nginx(tmp_path, service.settings["PORT"], prefixed=True))
    player, addresses = new_player(nginx), []
    player.listen("request", lambda request: addresses.append(request.url))

    def note_links():
        addresses.extend(player.page.locator("a").evaluate_all("links => links.map(link => link.href)"))

    panel = player.panel(PILE)
    note_links()
    panel.get_by_role("link", name="Gentle 1").click()
    player.click("Hint")
    expect(player.message).to_contain_text("Hint:")
    player.end()
    note_links()
    assert f"\n{nginx.url}/play/{PILE}?number=1&difficulty=gentle" in player.shared_text()
    player.click("Next deal")
    expect(player.page).to_have_url(f"{nginx.url}/play/{PILE}?number=2&difficulty=gentle")

    player.open(PILE, stock_rule="any-time").toggle("at any time")
    expect(player.page).to_have_url(re.compile(f"^{nginx.url}/play/{PILE}.*when-stuck"))
    player.page.goto(f"{nginx.url}/play/acordion")
    player.page.get_by_role("link", name="Accordion").click()
    expect(player.score).to_have_text("52")
    player.page.get_by_role("link", name="All games").click()
    expect(player.page.get_by_role("timer")).to_be_visible()

    assert [address for address in addresses if not address.startswith(f"{nginx.url}/")] == []
    assert len(player.errors) == 1, "only the mistyped address fails"
    player.forgive_failed_requests()
