"""A tap never lands on something that has just appeared. The page's clock is stopped, so the gaps are exact."""

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, DEAD_END_12, PILE, hook

RECORD_CLICKS = """window.reached = [];
    addEventListener("click", ({target}) => target.closest("button, a") && reached.push(target.textContent), true)"""


@pytest.fixture
def phone(new_player, service):
    phone = new_player(service, RECORD_CLICKS, viewport={"width": 390, "height": 720}, has_touch=True)
    phone.page.clock.install(time=0)
    return phone


def stop_clock(phone):
    phone.page.clock.pause_at(24 * 3600)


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


def test_the_result_ignores_a_finger_that_goes_on_tapping_the_stock(phone):
    phone.open(PILE, 12).play(DEAD_END_12[:-1])
    stop_clock(phone)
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
    phone.click(*presses[:-1])
    stop_clock(phone)
    assert taps(phone, centre(phone.dialog.get_by_role("button", name=presses[-1])), 0, 120) == 1
    control = centre(phone.button("Hint"))
    assert taps(phone, control, 100) == 0
    assert taps(phone, control, 500) == 1


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_a_double_tap_on_a_pile_is_one_move_and_other_piles_answer_at_once(phone, motion):
    place = centre(phone.open(ACCORDION, 1).pile("3H"))
    elsewhere = centre(phone.pile("3C"))
    phone.page.emulate_media(reduced_motion=motion)
    stop_clock(phone)
    assert taps(phone, place, 0, 120) == 1
    expect(phone.score).to_have_text("51")
    assert taps(phone, elsewhere, 0) == 1
    assert taps(phone, place, 400) == 1


def test_a_double_tap_on_the_solvers_done_does_not_land_on_end(phone):
    phone.open(PILE, 3).end()
    phone.click("Play again", "Earlier result", "Watch the solver", "Pause")
    stop_clock(phone)
    assert taps(phone, centre(phone.button("Done")), 0, 120) == 1
    expect(phone.dialog).to_be_hidden()


def test_a_double_tap_on_an_offer_does_not_land_on_the_next_offer(phone):
    phone.open(PILE, 12).play(DEAD_END_12)
    phone.click("Hint")
    box = phone.button("Take back 30").bounding_box()
    point = box["x"] + 5, box["y"] + 20
    stop_clock(phone)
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
    asked = []
    player.page.on("request", lambda request: asked.append(request.url))
    hold_enter()
    expect(player.button("Share your score")).to_be_focused()
    assert asked == []


def test_scripted_clicks_work_while_taps_are_ignored(phone):
    phone.open(ACCORDION, 1).play(phone.solution())
    stop_clock(phone)
    phone.button("Next deal").tap()
    phone.play(phone.solution(1))
    assert [result["scores"] for result in phone.saved("result")] == [[1, 1]]
