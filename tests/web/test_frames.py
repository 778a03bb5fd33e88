"""The client inside a page on another origin, which a small server of the test's own provides."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.harness import Service
from tests.web.player import PILE, hook


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def framed_service(site, tmp_path_factory):
    with Service(tmp_path_factory.mktemp("framed"), FRAME_ANCESTORS=site[1], WORKERS="0") as service:
        yield service


def embed(player, site, path, attributes=""):
    """Gives the frame, under a search box that has the focus."""
    folder, origin = site
    frame = f'<iframe src="{player.service.url}{path}" width="700" height="650" {attributes}></iframe>'
    name = f"{len(list(folder.iterdir()))}.html"
    focus = "<script>document.querySelector('input').focus()</script>"
    (folder / name).write_text(f'<!doctype html><link rel="icon" href="data:,"><input>{focus}{frame}')
    player.page.goto(f"{origin}/{name}")
    return player.page.frame_locator("iframe")


@pytest.mark.parametrize(
    ("attributes", "is_saved"),
    [("", True), ('sandbox="allow-scripts allow-forms" allow="gamepad \'none\'"', False)],
    ids=["storage allowed", "storage refused"],
)
def test_a_listed_site_can_offer_a_whole_game(new_player, framed_service, site, attributes, is_saved):
    player = new_player(framed_service)
    solution = player.get(f"{PILE}/seeds/{player.get(f'{PILE}/daily')['seed']}")["solution"]
    frame = embed(player, site, "/", attributes)
    frame.locator(f"#{PILE} .daily").click()
    expect(frame.get_by_role("contentinfo")).to_contain_text("are saved" if is_saved else "cannot be saved")
    for move in solution:
        frame.locator(hook(move)).dispatch_event("click")
    frame.get_by_role("button", name="Share your score").click()
    expect(frame.get_by_role("textbox")).to_contain_text(f"{framed_service.url}/play/{PILE}?date=")
    frame.get_by_role("button", name="Copy").click()
    expect(frame.get_by_text("Copied.")).to_be_visible()

    frame = embed(player, site, f"/play/{PILE}", attributes)
    expect(frame.get_by_role("button", name="Result" if is_saved else "End", exact=True)).to_be_visible()
    expect(player.page.locator("input")).to_be_focused()
    # Chromium logs what the site forbids, however the page copes with it.
    player.errors[:] = [error for error in player.errors if "permissions policy" not in error.lower()]


@pytest.mark.parametrize(("is_listed", "path"), [(False, "/"), (True, "/docs")])
def test_nothing_else_can_be_framed(new_player, service, framed_service, site, is_listed, path):
    player = new_player(framed_service if is_listed else service, base_url=site[1])
    with player.page.expect_console_message(lambda line: "frame-ancestors 'none'" in line.text):
        embed(player, site, path)
    player.errors.clear()
