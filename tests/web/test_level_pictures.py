"""A level is drawn as its designer drew it or, from its covers alone, in a way that does not mislead."""

import json
import random
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.web.player import hook

DIAMOND = [[1, 2], [3, 4], [4, 5], [6, 7], [7, 8], [8, 9], [], [], [], [], [6, 7], [7, 8], [8, 9], [10, 11], [11, 12]]
DIAMOND += [[13, 14]]
RING = [[8 + place, 8 + (place + 1) % 8] for place in range(8)] + [[]] * 8
# Three stacks that meet on one card, which no rows can show.
FAN = [[1, 2, 3], [4], [5], [6], [], [], []]
# No more than four upright cards can lie on one without touching each other.
CROWD = [list(range(1, 30)), *[[]] * 29, [0]]

BOXES = "cards => cards.map((card) => card.getBoundingClientRect().toJSON())"
# For each free card, how much of it a tap would reach, once it has been scrolled to.
SHARES_IN_REACH = """places => places.map((place) => {
    place.scrollIntoView({block: "nearest", inline: "nearest"});
    const {x, y, width, height} = place.getBoundingClientRect();
    const steps = [0.1, 0.3, 0.5, 0.7, 0.9];
    const hits = steps.flatMap((a) => steps.map((b) => document.elementFromPoint(x + a * width, y + b * height)));
    return hits.filter((hit) => place.contains(hit)).length / hits.length;
})"""


@pytest.fixture
def phone(new_player, service):
    return new_player(service, viewport={"width": 360, "height": 640}, touch=True)


def bricks(*widths):
    """Rows of these widths, each centred over the next. The places are numbered in no order."""
    cells = [(row, place - width / 2) for row, width in enumerate(widths) for place in range(width)]
    random.Random(1).shuffle(cells)
    return [[at for at, (down, x) in enumerate(cells) if down == row + 1 and abs(x - own) < 1] for row, own in cells]


def show(phone, **layout):
    """Gives the box of each card."""
    places = len(layout.get("at") or layout["covered_by"])
    level = {"table": ["7H"] * places, "pile": "2C", "stock": ["3C"]} | layout
    phone.open_file(json.dumps(level)).score.wait_for()
    phone.resize(**phone.page.viewport_size)
    return boxes(phone)


def boxes(phone):
    return phone.page.locator("[data-place] .card").evaluate_all(BOXES)


def overlap(a, b):
    return abs(a["x"] - b["x"]) < a["width"] and abs(a["y"] - b["y"]) < a["height"]


def buried_under(shape, place):
    return {each for cover in shape[place] for each in (cover, *buried_under(shape, cover))}


def expect_all_in_reach(phone, least_share):
    for name in ("Undo", "Hint"):
        expect(phone.button(name)).to_be_in_viewport(ratio=1)
    assert min(box["width"] for box in boxes(phone)) >= 18
    assert min(phone.page.locator(".place.free").evaluate_all(SHARES_IN_REACH)) >= least_share
    assert phone.page.evaluate("[scrollX, scrollY]") == [0, 0]


def test_cards_overlap_just_where_one_covers_another(phone):
    tall, wide = [bricks(*[1] * 16), bricks(*[1] * 64)], [bricks(15, 16, 15), bricks(24, 25), [[]] * 64]
    for shape in [RING, FAN, bricks(1, 2, 3, 4, 5, 6, 7), bricks(4, 3, 2, 3, 4), *tall, *wide]:
        cards = show(phone, covered_by=shape)
        under = [buried_under(shape, place) for place in range(len(shape))]
        for a, b in combinations(range(len(shape)), 2):
            if a in shape[b] or b in shape[a]:
                assert overlap(cards[a], cards[b])
            elif a not in under[b] and b not in under[a]:
                assert not overlap(cards[a], cards[b])
        is_scrolled = shape in (tall[1], wide[1])
        expect(phone.page.get_by_text("Scroll to see the whole table")).to_be_visible(visible=is_scrolled)
        expect_all_in_reach(phone, 1)


def test_a_diamond_has_its_row_of_four_on_top(phone):
    cards = show(phone, covered_by=DIAMOND)
    tops = sorted({card["y"] for card in cards})
    assert [tops.index(card["y"]) for card in cards] == [0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6]
    assert all(overlap(cards[place], cards[cover]) for place, covers in enumerate(DIAMOND) for cover in covers)
    expect_all_in_reach(phone, 1)


def test_where_no_picture_is_true_the_cards_lie_apart_and_a_tap_or_a_key_marks_what_covers_one(phone):
    assert not any(overlap(a, b) for a, b in combinations(show(phone, covered_by=CROWD), 2))
    expect(phone.page.get_by_text("Tap a face-down card to see what covers it")).to_be_visible()
    marked = phone.page.locator(".covering")
    phone.page.locator(hook(30)).tap()
    expect(marked).to_have_attribute("data-place", "0")
    expect(marked.locator(".card")).to_have_css("outline-style", "solid")
    phone.press("ArrowDown", "Space")
    expect(marked).to_have_count(29)
    phone.play([-1])
    expect(marked).to_have_count(0)


def test_a_table_is_laid_out_again_when_the_phone_is_turned(phone):
    def rows():
        return len({card["y"] for card in boxes(phone)})

    show(phone, covered_by=[[]] * 40)
    upright = rows()
    phone.resize(640, 360)
    assert rows() < upright
    expect_all_in_reach(phone, 1)


def test_coordinates_angles_layers_and_the_cards_own_size_are_drawn_to_scale(phone):
    at = [{"x": -50, "y": 0, "layer": 1}, {"x": 60, "y": 30, "layer": 2, "angle": 90}, {"x": -90, "y": -100}]
    at += [{"x": 900, "y": 200, "angle": -30}]
    show(phone, at=at, card_size=[100, 160], table=["6H", "7C", "2D", "9S"], pile="8S")
    for size in [(360, 640), (640, 360)]:
        phone.resize(*size)
        cards = boxes(phone)
        scale = cards[0]["width"] / 100
        centres = [[(card["left"] + card["right"]) / 2, (card["top"] + card["bottom"]) / 2] for card in cards]
        for spot, (x, y) in zip(at, centres, strict=True):
            drawn = [(x - centres[0][0]) / scale - 50, (y - centres[0][1]) / scale]
            assert drawn == pytest.approx([spot["x"], spot["y"]], abs=2)
        sizes = [card[side] / scale for card in cards for side in ("width", "height")]
        assert sizes == pytest.approx([100, 160, 160, 100, 100, 160, 166.6, 188.6], abs=1)
        assert not phone.scrolls_sideways()
    expect(phone.page.locator(hook(3))).to_have_css("rotate", "-30deg")
    top = "([x, y]) => document.elementFromPoint(x, y).closest('[data-place]').dataset.place"
    assert phone.page.evaluate(top, [centres[0][0] - 20 * scale, centres[0][1] - 50 * scale]) == "0"
    # Only because it is turned does the seven reach over the six.
    expect(phone.page.locator(hook(0))).to_have_accessible_name("Place 0: face down, under place 1")
    phone.drag(1)
    phone.page.locator(hook(0)).tap()
    expect(phone.score).to_have_text("2")


def test_free_cards_that_the_coordinates_hide_can_still_be_tapped(phone):
    at = [{"x": 0, "y": 0}, {"x": 0, "y": 0}, {"x": 3, "y": 2, "angle": 5}, {"x": 0, "y": 0, "layer": 1}]
    show(phone, at=at, card_size=[100, 140], covered_by=[[], [], [], [0]])
    expect_all_in_reach(phone, 0.2)
