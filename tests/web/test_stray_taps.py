"""A tap never lands on something that has just appeared. The page's clock is stopped, so the gaps are exact."""

import json
import time

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, DEAD_END_12, PEAKS, PILE, UNPAINTED, hook

RECORD_CLICKS = """window.reached = [];
    addEventListener("click", ({target}) => target.closest("button, a") && reached.push(target.textContent), true)"""


@pytest.fixture
def phone(new_player, service):
    return new_player(service, RECORD_CLICKS, {"width": 390, "height": 720}, touch=True, clock=True, style=UNPAINTED)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def taps(phone, point, *gaps):
    """Taps one point after each gap, in milliseconds, and gives how many of the taps reached a control."""
    phone.page.evaluate("reached.length = 0")
    for gap in gaps:
        phone.page.clock.run_for(gap)
        phone.page.touchscreen.tap(*point)
    return phone.page.evaluate("reached.length")


def press(phone, *names):
    """By script, which no guard holds up."""
    for name in names:
        phone.button(name).dispatch_event("click")


def test_the_result_ignores_a_finger_that_goes_on_tapping_the_stock(phone):
    phone.open(PILE, 12).play(DEAD_END_12[:-1])
    phone.stop_clock()
    assert taps(phone, centre(phone.page.locator(hook("S"))), 0, *[500] * 6) == 1
    expect(phone.dialog).to_contain_text("No moves left")
    again = centre(phone.button("Play again"))
    assert taps(phone, again, 100) == 0
    expect(phone.score).to_have_text("290")
    assert taps(phone, again, 800) == 1
    expect(phone.score).to_have_text("0")


@pytest.mark.parametrize(
    ("cleared", "presses"),
    [(True, ["Next deal"]), (False, ["Undo"]), (False, ["Close", "Pause and settings", "Start over", "Start over"])],
)
def test_a_double_tap_does_not_fall_through_a_closing_dialog(phone, cleared, presses):
    if cleared:
        phone.open(ACCORDION, 1).play(phone.solution())
    else:
        phone.open(PILE, 12).play(DEAD_END_12)
    press(phone, *presses[:-1])
    phone.stop_clock()
    assert taps(phone, centre(phone.dialog.get_by_role("button", name=presses[-1])), 0, 120) == 1
    control = centre(phone.button("Hint"))
    assert taps(phone, control, 100) == 0
    assert taps(phone, control, 500) == 1


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_a_double_tap_on_a_pile_is_one_move_and_other_piles_answer_at_once(phone, motion):
    place = centre(phone.open(ACCORDION, 1).pile("3H"))
    elsewhere = centre(phone.pile("3C"))
    phone.page.emulate_media(reduced_motion=motion)
    phone.stop_clock()
    assert taps(phone, place, 0, 120) == 1
    expect(phone.score).to_have_text("51")
    assert taps(phone, elsewhere, 0) == 1
    assert taps(phone, place, 400) == 1


def test_a_double_tap_does_not_play_the_card_that_its_first_tap_turned_up(phone):
    phone.open(PEAKS, 1, difficulty="gentle").play(moves := [-1, 18, 23, 20, 21, 22, -1, -1, 12, -1, 11])
    x, y = centre(phone.page.locator(hook(13)))
    phone.stop_clock()
    assert taps(phone, (x - 8, y - 12), 0, 120) == 1
    phone.expect_score_of([*moves, 13])
    assert taps(phone, (x - 8, y - 12), 200) == 1
    expect(phone.score).to_have_text("19")


def test_a_second_tap_that_slips_off_the_card_does_not_play_the_one_turned_up_either(phone):
    phone.open(PEAKS, 1, difficulty="gentle").play([-1, 18, 23, 20, 21, 22, -1, -1, 12, -1, 11])
    card = phone.page.locator(hook(13)).bounding_box()
    x, y = card["x"] + 8, card["y"]
    phone.stop_clock()
    assert taps(phone, (x, y + 3), 0) == 1
    assert taps(phone, (x, y - 6), 120) == 0
    assert taps(phone, (x, y - 6), 200) == 1
    expect(phone.score).to_have_text("19")


def test_a_double_tap_on_a_column_is_one_move_but_a_quick_player_is_not_held_up(phone):
    place = centre(phone.open(PILE, 3).page.locator(hook("3")))
    elsewhere = centre(phone.page.locator(hook("1")))
    phone.stop_clock()
    assert taps(phone, place, 0, 120) == 1
    assert taps(phone, elsewhere, 0) == 1
    assert taps(phone, place, 80) == 1


def test_the_stock_turns_as_fast_as_it_is_tapped_until_a_card_fits(phone):
    level = {"table": ["7H"], "covered_by": [[]], "pile": "2C", "stock": ["3C", "KC", "JC", "8C", "2D", "2H"]}
    stock = phone.open_file(json.dumps(level)).page.locator(hook(-1))
    stock.wait_for()
    phone.stop_clock()
    assert taps(phone, centre(stock), *[100] * 6) == 4
    expect(phone.page.locator("[data-pile]")).to_have_attribute("data-pile", "8C")
    assert taps(phone, centre(stock), 150) == 1


def test_taps_that_go_on_after_a_link_do_not_land_on_the_page_that_it_opens(phone):
    phone.panel(ACCORDION)
    phone.stop_clock()
    phone.page.locator(f"#{ACCORDION} .daily").tap()
    assert taps(phone, centre(phone.page.locator(".movable").first), 120, 200, 200) == 0
    assert phone.saved("save") == []
    phone.page.clock.run_for(500)
    phone.page.get_by_role("link", name="All games").tap()
    assert taps(phone, centre(phone.page.locator(".daily").first), 120) == 0


def test_a_tap_straight_after_a_quick_drag_is_a_move(new_player, service):
    phone = new_player(service, viewport={"width": 390, "height": 720}, touch=True)
    moves = phone.open(PEAKS, 1).solution()[:8]
    touch = phone.page.context.new_cdp_session(phone.page)
    pile = centre(phone.page.locator("[data-pile]"))

    def send(kind, *points, at):
        fingers = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers, "timestamp": at})

    for dragged, tapped in zip(moves[::2], moves[1::2], strict=True):
        start, began = centre(phone.page.locator(hook(dragged))), time.time()
        send("touchStart", start, at=began)
        for step in range(1, 6):
            send("touchMove", [a + (b - a) * step / 5 for a, b in zip(start, pile, strict=True)], at=began + step / 200)
        send("touchEnd", at=began + 0.03)
        phone.page.touchscreen.tap(*centre(phone.page.locator(hook(tapped))))
    touch.detach()
    assert phone.saved("save")[0]["moves"] == [["S" if move == -1 else str(move) for move in moves]]


def test_a_double_tap_on_the_solvers_done_does_not_land_on_end(phone):
    phone.open(PILE, 3)
    press(phone, "End", "End the deal", "Play again", "Earlier result", "Watch the solver", "Pause")
    phone.stop_clock()
    assert taps(phone, centre(phone.button("Done")), 0, 120) == 1
    expect(phone.dialog).to_be_hidden()


def test_a_double_tap_on_solution_does_not_land_on_done(phone):
    phone.open_file('{"table": ["7H"], "covered_by": [[]], "pile": "6C", "stock": []}').score.wait_for()
    phone.stop_clock()
    assert taps(phone, centre(phone.button("Solution")), 0, 120) == 1
    expect(phone.button("Done")).to_be_visible()


def test_a_double_tap_on_an_offer_does_not_land_on_the_next_offer(phone):
    phone.open(PILE, 12).play(DEAD_END_12)
    press(phone, "Hint")
    box = phone.button("Take back 30").bounding_box()
    point = box["x"] + 5, box["y"] + 20
    phone.stop_clock()
    assert taps(phone, point, 0, 120) == 1
    expect(phone.button("Earlier result")).to_be_visible()
    expect(phone.dialog).to_be_hidden()


def test_a_held_enter_presses_one_button_once(player):
    def hold_enter():
        for _ in range(20):
            player.page.keyboard.down("Enter")
        player.page.keyboard.up("Enter")

    player.open(PILE, 3, stock_rule="any-time").page.locator(hook("S")).focus()
    hold_enter()
    expect(player.page.locator(hook("S"))).to_have_text("15")

    *moves, last = player.open(PILE, 4).solution()
    player.play(moves)
    player.page.locator(hook(last)).focus()
    asked = player.requests()
    hold_enter()
    expect(player.button("Share your score")).to_be_focused()
    assert asked == []


def test_scripted_clicks_work_while_taps_are_ignored(phone):
    phone.open(ACCORDION, 1).play(phone.solution())
    phone.stop_clock()
    phone.button("Next deal").tap()
    phone.play(phone.solution(1))
    assert [result["scores"] for result in phone.saved("result")] == [[1, 1]]
