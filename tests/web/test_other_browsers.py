"""A few deals in Firefox and in WebKit, from the front page to the shared text."""

import pytest

from tests.web.player import ACCORDION, PEAKS, PILE, hook
from tests.web.webdriver import open_tab

pytestmark = pytest.mark.other_browsers


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def tab(request, tmp_path_factory):
    with open_tab(request.param, tmp_path_factory.mktemp(request.param)) as tab:
        yield tab


def get(service, path):
    return service.http.get(f"/v1/{path}").raise_for_status().json()


def test_neighbour_pile_is_cleared_at_par_with_a_hint_an_undo_and_a_reload(tab, service):
    deal = get(service, f"{PILE}/practice/1?difficulty=gentle")
    first, *rest = get(service, f"{PILE}/seeds/{deal['seed']}")["solution"]
    tab.send("url", url=service.url)
    tab.click('a[href$="number=1&difficulty=gentle"]')
    tab.click(hook(first))
    tab.press("c")
    tab.press("h")
    tab.wait_for_text("[data-message]", "Hint:")
    tab.click(hook(first))
    tab.send("refresh")
    for move in rest:
        tab.click(hook(move))
    tab.wait_for_text("dialog", "A perfect game")
    tab.click("dialog .primary")
    tab.wait_for_text("textarea", f"{deal['par']} points, par {deal['par']}, 1 hint")


def test_tripeaks_is_cleared(tab, service):
    seed = get(service, f"{PEAKS}/practice/1")["seed"]
    tab.send("url", url=f"{service.url}/play/{PEAKS}?number=1")
    for move in get(service, f"{PEAKS}/seeds/{seed}")["solution"]:
        tab.click(hook(move))
    tab.wait_for_text("dialog", "A perfect game")


def test_an_accordion_deal_is_cleared_and_the_round_goes_on(tab, service):
    seed = get(service, f"{ACCORDION}/practice/1")["deals"][0]["seed"]
    tab.send("url", url=service.url)
    tab.click('a[href$="accordion?number=1"]')
    for move in get(service, f"{ACCORDION}/seeds/{seed}")["solution"]:
        tab.click(f'[data-card="{move["card"]}"]')
        if "Tap the one you want" in tab.text("[data-message]"):
            tab.click(f'[data-card="{move["onto"]}"]')
    tab.wait_for_text("dialog", "Down to one!")
    tab.click("dialog .primary")
    tab.wait_for_text("main .figures", "Deal2/3Round1")
