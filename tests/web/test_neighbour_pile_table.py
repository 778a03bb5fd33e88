import pytest
from playwright.sync_api import expect

from tests.web.player import PILE, SCRIPTED_PAD, hook

# Practice deal 3 starts with the 5H on the pile. Columns 3, 4 and 7 fit it; the foot of column 1 is the TH.
NUMBER = 3


def expect_cleared_at_par(player, solution):
    expect(player.dialog).to_contain_text("A perfect game")
    outcome = player.ask("replay", solution)
    assert outcome["cleared"]
    assert player.score.inner_text() == str(outcome["score"]) == str(player.deal["par"])


def test_taps_on_a_phone_clear_a_deal_at_the_score_that_replay_gives(phone):
    solution = phone.open(PILE, NUMBER).solution()
    for move in solution:
        box = phone.page.locator(hook(move)).bounding_box()
        phone.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + 10)
    expect_cleared_at_par(phone, solution)


def test_the_keyboard_alone_clears_a_deal_at_the_score_that_replay_gives(player):
    solution = player.open(PILE, 1).solution()
    column = 1
    for index, move in enumerate(solution):
        if move == "S":
            player.press(*(["z"] if index % 2 else ["ArrowDown", "Space", "ArrowUp"]))
            continue
        steps, column = int(move) - column, int(move)
        player.press(*["ArrowRight" if steps > 0 else "ArrowLeft"] * abs(steps), "Space")
    expect_cleared_at_par(player, solution)


def test_keys_reach_the_buttons_undo_and_pause_with_a_visible_focus(player):
    player.open(PILE, NUMBER).press("ArrowRight", "ArrowRight", "Space")
    expect(player.score).to_have_text("10")
    expect(player.page.locator(hook("3"))).to_have_css("outline-style", "solid")
    player.press("p", "z")
    expect(player.dialog).to_contain_text("Paused")
    player.press("p", "c")
    expect(player.score).to_have_text("0")
    player.press("ArrowDown", "ArrowDown")
    expect(player.button("Undo").or_(player.button("Hint")).and_(player.page.locator(":focus"))).to_be_visible()


def test_a_drag_plays_only_a_fitting_card_that_is_dropped_on_the_pile(player):
    start = player.open(PILE, NUMBER).table()
    player.drag("3", hook("6"))
    player.drag("1")
    expect(player.message).to_have_text("The ten of hearts is not one rank from the five of hearts.")
    assert player.table() == start
    player.drag("3")
    expect(player.page.locator("[data-pile]")).to_have_attribute("data-pile", "4H")
    player.expect_score_of("3")


def test_a_drag_turns_the_stock_wherever_it_ends_or_says_why_not(player):
    player.open(PILE, NUMBER).drag("S")
    expect(player.message).to_contain_text("still fits")
    player.open("golf", 1).drag("S")
    player.drag("S", "[data-score]")
    expect(player.page.locator("[data-stock]")).to_have_text("14")
    expect(player.page.locator("[data-pile]")).to_have_attribute("data-pile", player.deal["layout"]["stock"][1])


def test_a_controller_moves_plays_undoes_and_pauses(new_player, service):
    player = new_player(service, SCRIPTED_PAD).open(PILE, NUMBER)
    player.pad("right", (0.3, 0), (1, 0.2), "right", "left")
    expect(player.page.locator(hook("3"))).to_be_focused()
    expect(player.page.locator(hook("3"))).to_have_css("outline-style", "solid")
    player.pad("A")
    expect(player.score).to_have_text("10")
    player.pad("B", (0, 1))
    expect(player.score).to_have_text("0")
    expect(player.page.locator("[data-stock]")).to_be_focused()
    player.pad("start", "down", "A")
    expect(player.page.get_by_role("switch", name="Sound")).not_to_be_checked()
    player.pad("start")
    expect(player.dialog).to_be_hidden()


def test_undo_restores_every_position_back_to_the_start(player):
    moves = player.open(PILE, NUMBER).solution()[:24]
    assert "S" in moves
    tables = []
    for move in moves:
        tables.append(player.table())
        player.play(move)
    for table in reversed(tables):
        player.press("c")
        assert player.table() == table
    expect(player.button("Undo")).to_be_disabled()
    player.play(moves)
    player.expect_score_of(moves)


def test_the_stock_turns_early_only_under_any_time_which_has_its_own_par(player):
    player.open(PILE, NUMBER).play("S")
    expect(player.message).to_contain_text("still fits")
    player.toggle("at any time")
    par = player.get(f"{PILE}/practice/{NUMBER}", stock_rule="any-time")["par"]
    assert par > player.deal["par"]
    player.play("S")
    player.page.reload()
    expect(player.figure("Par")).to_have_text(str(par))
    expect(player.page.locator("[data-stock]")).to_have_text("15")
    player.click("Pause and settings")
    player.page.get_by_role("switch", name="at any time").click()
    player.click("Take back 1")
    expect(player.figure("Par")).to_have_text(str(player.deal["par"]))
    expect(player.page.locator("[data-stock]")).to_have_text("16")


@pytest.mark.parametrize(("answer", "played"), [("Keep playing", 0), ("End the deal", 1)])
def test_end_counts_the_present_score_only_once_confirmed(player, answer, played):
    player.open(PILE, NUMBER).play("3")
    player.click("End", answer)
    assert [result["scores"] for result in player.saved("result")] == [[10]] * played
    player.press("Escape", "c")
    expect(player.score).to_have_text("10" if played else "0")


def test_a_game_taken_back_and_finished_again_counts_once_at_its_better_score(player):
    player.open(PILE, NUMBER).play(player.solution())
    player.press("c", "c")
    player.end()
    expect(player.figure("Played", "dialog")).to_have_text("1")
    expect(player.figure("Best", "dialog")).to_have_text(str(player.deal["par"]))


def test_a_card_in_flight_does_not_swallow_the_next_tap(phone):
    column = phone.open(PILE, NUMBER).page.locator(hook("3"))
    assert column.evaluate(
        """column => {
            const card = column.lastChild;
            column.click();
            card.getAnimations().forEach((slide) => slide.pause());
            const {x, y, width, height} = card.getBoundingClientRect();
            return column.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def test_a_drag_from_the_top_of_a_column_plays_its_foot_and_a_miss_is_explained(player):
    column = player.open(PILE, NUMBER).page.locator(hook("3"))
    column.drag_to(player.page.locator(hook("6")), source_position={"x": 20, "y": 5}, steps=4)
    expect(player.message).to_contain_text("Drop the card on the pile")
    column.drag_to(player.page.locator("[data-pile]"), source_position={"x": 20, "y": 5}, steps=4)
    player.expect_score_of("3")


@pytest.mark.parametrize(
    ("key", "code", "stock"), [("я", "KeyZ", "15"), ("Z", "KeyY", "15"), ("y", "KeyZ", "16")], ids=["ru", "de", "de-y"]
)
def test_z_is_found_by_its_letter_or_where_the_layout_has_none_by_its_place(player, key, code, stock):
    player.open(PILE, NUMBER).play("7")
    player.page.locator(hook("1")).dispatch_event("keydown", {"key": key, "code": code})
    expect(player.page.locator("[data-stock]")).to_have_text(stock)


@pytest.mark.parametrize("keys", [[], ["p"]], ids=["heading", "menu"])
def test_space_follows_the_link_to_all_games(player, keys):
    player.open(PILE, NUMBER).press(*keys)
    player.page.get_by_role("link", name="All games").last.press("Space")
    expect(player.page).to_have_url("/")
