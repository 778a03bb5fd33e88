"""One Chromium for each of pytest's processes. Opening a tab and loading the client's files cost more than most
tests do, so tests of the shared service also take turns in the same tabs, and the browser keeps those files."""

import os
import re
import shutil
from contextlib import ExitStack
from functools import cache, partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.nginx import Nginx
from tests.web.player import PATIENCE_MS, UNGUARDED, UNPAINTED, Player

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
FLAGS += ["--disable-audio-output", "--enable-features=NetworkServiceInProcess2"]
DESKTOP = {"width": 760, "height": 600}

REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation",
    (event) => console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`))"""

ADD_STYLE = "document.adoptedStyleSheets = [new CSSStyleSheet()]; document.adoptedStyleSheets[0].replaceSync('%s')"

KEEPING_FILES = """server {
    %s
    proxy_set_header Host $http_host;
    location / { proxy_pass http://dealproof; }
    location /static/ { proxy_pass http://dealproof; expires 1h; }
    location /metrics { return 404; }
}"""


def pytest_collection_modifyitems(items):
    """Playwright keeps an event loop running, which other tests' asyncio.run refuses. So these tests come last."""
    items.sort(key=lambda item: "browser" in item.fixturenames)


@pytest.fixture(scope="session")
def browser():
    # The headless shell has no browser window to build, and opens a tab in under half the time.
    on_path = filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"]))
    chromium = os.environ.get("CHROMIUM") or next(on_path, None)
    assert chromium, "these tests need Chromium: put it on PATH, or name it in CHROMIUM"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="session")
def shared_tabs(browser, service, tmp_path_factory):
    """Gives the tab of each kind. It reaches the shared service through a proxy that lets it keep the files."""

    def site(shipped):
        return KEEPING_FILES % re.search(r"listen .*;", shipped)[0]

    with Nginx(tmp_path_factory.mktemp("proxy"), service.settings["PORT"], site) as proxy:
        yield cache(partial(open_tab, browser, base_url=service.url, proxy={"server": proxy.url}))


def open_tab(browser, touch, clock, **options):
    context = browser.new_context(has_touch=touch, **options)
    context.set_default_timeout(PATIENCE_MS)
    if clock:
        context.clock.install()
    return context.new_page()


def wipe(page):
    """Leaves nothing of one test for the next."""
    for other in page.context.pages[1:]:
        other.close()
    for routed in (page, page.context):
        routed.unroute_all(behavior="ignoreErrors")
    page.goto("/static/icon.svg")
    page.evaluate("localStorage.clear(), sessionStorage.clear()")


@pytest.fixture
def start():
    """Starts a test's own servers. They stop after the players' tabs close, which might else log a refused request."""
    with ExitStack() as servers:
        yield servers.enter_context


@pytest.fixture
def new_player(browser, service, shared_tabs, start):
    """Makes players with empty browsers. Any console error or CSP violation of theirs fails the test.

    With `clock`, the page's time is Playwright's to set. `style` is added to every page.
    """
    errors, taken, shared = [], set(), service

    def make(
        service,
        script="",
        viewport=DESKTOP,
        motion=False,
        touch=False,
        clock=False,
        style=UNGUARDED + UNPAINTED,
        **options,
    ):
        if service is shared and not options and (touch, clock) not in taken:
            taken.add((touch, clock))
            undo.callback(wipe, page := shared_tabs(touch, clock))
        else:
            page = open_tab(browser, touch, clock, **{"base_url": service.url} | options)
            undo.callback(page.context.close)
        undo.enter_context(page.context.add_init_script(f"{REPORT_VIOLATIONS};{ADD_STYLE % style};{script}"))
        return Player(page, service, errors, undo, viewport, motion)

    with ExitStack() as undo:
        yield make
    assert errors == []


@pytest.fixture
def player(new_player, service):
    return new_player(service)


@pytest.fixture
def phone(new_player, service):
    """With touch, and with animations on."""
    return new_player(service, viewport={"width": 390, "height": 720}, touch=True, motion=True)
