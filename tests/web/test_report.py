"""The page that `--report` writes, opened from a file."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

import dealproof
from dealproof.report import Entry, page

PAIR = {"covered_by": [[1], []]}
DIAMOND = [[1, 2], [3, 4], [4, 5], [6, 7], [7, 8], [8, 9], [], [], [], [], [6, 7], [7, 8], [8, 9], [10, 11], [11, 12]]
DIAMOND.append([13, 14])
BOXES = """(cards) => cards.map((card) => ({
    ...card.getBoundingClientRect().toJSON(), isFree: card.classList.contains("free") }))"""


@pytest.fixture
def show(browser, tmp_path):
    """Any error on the page, or request for another file, fails the test."""
    tab, file, faults = browser.new_page(), tmp_path / "report.html", []
    tab.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(error))

    def show(*entries, title="Spring"):
        file.write_text(page(title, entries), "utf-8")
        tab.goto(file.as_uri())
        return tab

    yield show
    tab.close()
    assert faults == []


def cells(tab):
    return [
        [" ".join(text.split()) for text in row.locator("> *").all_inner_texts()] for row in tab.locator("tr").all()
    ]


def cards(tab):
    """The first picture's, from the bottom of the heap to its top."""
    tab.locator("#table-0").evaluate("(table) => table.closest('svg').append(table)")  # Only then has it a size.
    return tab.locator("#table-0 rect").evaluate_all(BOXES)


def touch(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def test_shares_are_percentages_and_an_estimate_has_its_margin(show):
    tab = show(
        Entry("a", {"seed": 12345, "skill": 0.6, "win_rate": 0.5, "margin": 0.0098, "games": 10_000}, PAIR),
        Entry("b", {"seed": 7, "skill": 0.6, "win_rate": 0.99999, "margin": 0, "games": None, "chance": 2e-5}, PAIR),
    )
    assert cells(tab) == [
        ["Level", "Table", "Label", "Seed", "Win rate", "Games", "Chance"],
        ["1", "", "a", "12345", "50.0% ± 1.0", "10,000", "–"],
        ["2", "", "b", "7", ">99.9%", "–", "0.002%"],
    ]
    expect(tab.locator(".lead")).to_contain_text("simulated player who cannot see the stock, at a skill of 0.6")


def test_a_heading_sorts_both_ways_with_missing_figures_last(show):
    pars = {"level 10": -2, "level 9": None, "level 1": -10, "boss": 0}
    tab = show(*(Entry(label, {"par": par}, PAIR) for label, par in pars.items()))
    for heading, labels in [
        ("Par", ["level 1", "level 10", "boss", "level 9"]),
        ("Par", ["boss", "level 10", "level 1", "level 9"]),
        ("Label", ["boss", "level 1", "level 9", "level 10"]),
        ("Level", list(pars)),
    ]:
        tab.get_by_role("button", name=heading).click()
        expect(tab.get_by_role("rowheader")).to_have_text(labels)


def test_the_chart_has_the_curve_that_was_asked_for_beside_the_one_made(show):
    shares = [(0.75, 0.75), (0.25, 0.5), (0.5, 0.25)]
    tab = show(*(Entry("a", {"win_rate": made, "close": 0.7}, PAIR, {"win_rate": asked}) for made, asked in shares))
    expect(tab.locator("h2")).to_have_text(["Win rate by level"])
    grid = [
        line.split()[1].partition("H")[0]
        for line in tab.locator(".grid").evaluate_all("a => a.map(p => p.getAttribute('d'))")
    ]
    for dots, quarters in [("a circle", [3, 1, 2]), ("circle.asked", [3, 2, 1])]:
        assert [grid.index(dot.get_attribute("cy")) for dot in tab.locator(dots).all()] == quarters
    assert cells(tab)[2][3] == "25.0% asked 50.0%"


def test_a_users_text_stays_text(show):
    text = """Forêt "'></title></script><img src=x onerror=alert(1)>{{ 7 * 7 }}"""
    layout = PAIR | {"specials": [{"place": 0, "kind": text}]}
    tab = show(Entry(text, {"win_rate": 0.5, text: text}, layout), title=text)
    assert tab.title() == text and tab.locator("img").count() == 0
    assert cells(tab)[1][2:] == [f"{text} {text} ×1", "50.0%", text]
    expect(tab.locator(".special text")).to_have_text("F")


def test_a_level_is_drawn_from_its_coordinates(show):
    at = [{"x": 55, "y": 10, "layer": 1, "angle": 90}, {"x": 0, "y": 0}]
    tab = show(Entry("a", {}, {"covered_by": [[], [0]], "at": at, "card_size": [50, 75], "table": ["TC", None]}))
    under, over = cards(tab)
    assert [round(card[side]) for card in (under, over) for side in ("width", "height")] == [100, 150, 150, 100]
    assert (round(over["right"] - under["right"]), round(over["top"] - under["top"])) == (135, 45)
    expect(tab.locator("td text")).to_have_text(["10"])


def test_a_diamond_without_coordinates_is_drawn_as_one(show):
    drawn = cards(show(Entry("a", {}, {"covered_by": DIAMOND})))
    tops = [card["top"] for card in drawn]
    assert [tops.count(top) for top in sorted(set(tops))] == [1, 2, 3, 4, 3, 2, 1]
    assert all(card["isFree"] for card in drawn[-4:]) and sum(touch(*pair) for pair in combinations(drawn, 2)) == 24


def test_covers_that_no_heap_could_show_are_drawn_as_lines(show):
    tab = show(Entry("a", {}, {"covered_by": [[1, 2, 3, 4], [], [], [], []]}))
    assert not any(touch(*pair) for pair in combinations(cards(tab), 2))
    assert tab.locator(".covers").get_attribute("d").count("M") == 4
    expect(tab.locator(".covers")).not_to_have_css("stroke", "none")


def test_golf_shows_its_whole_table(show):
    layout = dealproof.to_dict(dealproof.game("golf").pysol(1))
    ranks = [card[0].replace("T", "10") for row in zip(*layout["columns"], strict=True) for card in row]
    expect(show(Entry("a", {}, layout)).locator("td text")).to_have_text(ranks)


def test_a_long_report_sorts_every_level_and_shows_the_rest_when_asked(show):
    tab = show(*(Entry(str(level), {}, PAIR) for level in range(1, 1002)))
    expect(tab.locator("#level-1001")).to_be_hidden()
    tab.locator("thead button").first.click()
    expect(tab.locator("#level-1001")).to_be_visible()
    expect(tab.locator("#level-1")).to_be_hidden()
    tab.locator("#all").check()
    expect(tab.locator("#level-1")).to_be_visible()
