"""What must hold on every screen: it fits small phones and large text, and axe-core finds nothing serious."""

import pytest
from playwright.sync_api import expect

from tests.harness import ROOT
from tests.web.player import ACCORDION, PILE, UNGUARDED
from tests.web.screens import every_screen

AXE = ROOT / "node_modules/axe-core/axe.min.js"

# A card's drawing is hidden from screen readers, and is most of the page.
SERIOUS_FINDINGS = """async () => (await axe.run({exclude: ".card"}, {resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(({target}) => `${id}: ${target}`))"""

# Figures and buttons whose words spill out of their boxes.
SPILLS = """() => [...document.querySelectorAll(".figures div, .button:not(.played)")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"""

# Cards and buttons of the table that are off the screen, or under something else.
OUT_OF_REACH = """() => {
    scrollTo(0, 0);
    if (document.querySelector("dialog, [inert]")) return [];
    // A face-down card lies under others, and is not for tapping.
    return [...document.querySelectorAll(".play main button:not([tabindex='-1'])")].filter((each) => {
        const {left, right, top, bottom} = each.getBoundingClientRect();
        const isThere = (y) => document.elementFromPoint((left + right) / 2, y)?.closest("button") === each;
        return !isThere(top + 2) || !isThere(bottom - 2);
    }).map((each) => each.ariaLabel ?? each.textContent);
}"""

SMALL_TARGETS = """() => [...document.querySelectorAll(".play > header .icon-button")]
    .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44).map((each) => `small: ${each.ariaLabel}`)"""

SET_TEXT = "(percent) => { document.documentElement.style.fontSize = `${percent}%`; }"


def test_every_screen_fits_small_phones_and_large_text(player):
    faults = []
    for name in every_screen(player):
        for width, height, text in [(390, 720, 200), (568, 320, 100), (320, 480, 100)]:
            player.page.evaluate(SET_TEXT, text)
            player.resize(width, height)
            found = player.page.evaluate(SPILLS) + ["sideways"] * player.scrolls_sideways()
            # Large text may make the page scroll.
            found += player.page.evaluate(OUT_OF_REACH) if text == 100 else []
            found += player.page.evaluate(SMALL_TARGETS)
            faults += [(name, width, each) for each in found]
    assert faults == []


@pytest.mark.parametrize("game", [PILE, ACCORDION])
def test_failures_to_save_and_to_share_are_on_the_screen_of_a_phone_on_its_side(new_player, service, game):
    refusals = "Storage.prototype.setItem = () => { throw 0 }; navigator.share = () => Promise.reject(new Error())"
    player = new_player(service, refusals, viewport={"width": 568, "height": 320}).open(game)
    expect(player.page.get_by_text("Scores cannot be saved").first).to_be_in_viewport(ratio=1)
    player.end() if game == PILE else player.end_round()
    player.page.route("**/replay", lambda route: route.abort(), times=1)
    player.click("Share your score")
    expect(player.page.get_by_text("cannot be confirmed")).to_be_in_viewport(ratio=0.95)
    player.click("Share your score", "Send…")
    expect(player.page.get_by_text("Copy it instead")).to_be_in_viewport(ratio=0.95)
    player.forgive_failed_requests()


def test_axe_finds_nothing_serious_on_any_screen(new_player, service):
    player = new_player(service, AXE.read_text(), style=UNGUARDED)
    found = [f"{name}: {each}" for name in every_screen(player) for each in player.page.evaluate(SERIOUS_FINDINGS)]
    assert not found, "\n".join(found)
