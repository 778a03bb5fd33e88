import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.player import PATIENCE_MS, Player

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation",
    (event) => console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`))"""


@pytest.fixture(scope="module")
def browser():
    """Per module, because Playwright keeps an event loop running, which other tests' asyncio.run refuses."""
    # The headless shell has no browser window to build, and opens a tab in under half the time.
    on_path = filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"]))
    chromium = os.environ.get("CHROMIUM") or next(on_path, None)
    assert chromium, "these tests need Chromium: put it on PATH, or name it in CHROMIUM"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def start():
    """Starts a test's own servers. They stop after the players' tabs close, which might else log a refused request."""
    with ExitStack() as servers:
        yield servers.enter_context


@pytest.fixture
def new_player(browser, start):
    """Makes players with empty browsers. Any console error or CSP violation of theirs fails the test."""
    players = []

    def make(service, script="", **options):
        defaults = {"viewport": {"width": 1100, "height": 760}, "reduced_motion": "reduce"}
        context = browser.new_context(base_url=service.url, **defaults | options)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(f"{REPORT_VIOLATIONS};{script}")
        players.append(Player(context, service, errors=[]))
        return players[-1]

    yield make
    for player in players:
        player.page.context.close()
    assert [error for player in players for error in player.errors] == []


@pytest.fixture
def player(new_player, service):
    return new_player(service)


@pytest.fixture
def phone(new_player, service):
    """With touch, and with animations on."""
    screen = {"width": 390, "height": 720}
    return new_player(service, viewport=screen, has_touch=True, reduced_motion="no-preference")
