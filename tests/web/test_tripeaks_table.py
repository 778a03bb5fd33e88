"""What sets TriPeaks apart on the table that it shares with Golf."""

import re

from playwright.sync_api import expect

from tests.web.player import PEAKS, PILE, hook

PHONE = {"width": 360, "height": 640}
RANKS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def spoken(card):
    return f"{RANKS['A23456789TJQK'.index(card[0])]} of {SUITS[card[1]]}"


def boxes(player):
    return [player.page.locator(hook(place)).bounding_box() for place in range(28)]


def test_the_table_is_three_peaks_whose_ten_free_cards_fit_a_small_phone(new_player, service):
    player = new_player(service, viewport=PHONE).open(PEAKS, 1)
    places = boxes(player)
    left, width = places[18]["x"], places[18]["width"]
    across = [1.5, 4.5, 7.5, 1, 2, 4, 5, 7, 8, *(n + 0.5 for n in range(9)), *range(10)]
    assert [round((box["x"] - left) / width, 1) for box in places] == across
    tops = sorted({box["y"] for box in places})
    assert [tops.index(box["y"]) for box in places] == [0] * 3 + [1] * 6 + [2] * 9 + [3] * 10
    assert width >= 35
    assert not player.scrolls_sideways()
    assert player.page.evaluate("document.documentElement.scrollHeight") == PHONE["height"]


def test_taps_on_a_phone_clear_a_deal_at_par_and_it_is_shared(new_player, service):
    player = new_player(service, viewport=PHONE, touch=True, motion=True)
    par = player.open(PEAKS, 1, difficulty="gentle").deal["par"]
    for move in player.solution():
        box = player.page.locator(hook(move)).bounding_box()
        player.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(player.dialog).to_contain_text("A perfect game")
    assert player.shared_text().splitlines() == [
        "TriPeaks · Gentle 1",
        "▲▲▲ Cleared",
        f"Score {par}, par {par}",
        f"{service.url}/play/tripeaks?number=1&difficulty=gentle&stock_rule=any-time",
    ]
    player.click("Next deal")
    expect(player.page).to_have_title("TriPeaks · Gentle 2")
    expect(player.figure("Best")).to_have_text(str(par))


def test_a_covered_card_is_nowhere_in_the_page_until_it_is_freed_nor_after_an_undo(player):
    layout, solution = player.open(PEAKS, 1).deal["layout"], player.solution()

    def expect_only_free_cards_after(moves):
        page = player.page.content()
        backs = set()
        for place, html in player.page.locator("[data-place]").evaluate_all(
            "places => places.map(each => [Number(each.dataset.place), each.innerHTML])"
        ):
            if set(layout["covered_by"][place]) - set(moves):
                backs.add(html)
                assert spoken(layout["table"][place]) not in page
            elif place not in moves:
                assert f"Place {place}: {spoken(layout['table'][place])}" in page
        assert len(backs) == 1 and "suit" not in backs.pop()

    expect_only_free_cards_after([])
    player.play(solution[:20])
    expect_only_free_cards_after(solution[:20])
    player.press(*"c" * 15)
    expect_only_free_cards_after(solution[:5])
    player.play([0])
    expect(player.message).to_have_text("That card is still covered. What covers it is marked.")
    player.expect_score_of(solution[:5])


def test_a_screen_reader_hears_where_a_covered_card_lies_and_what_a_move_frees(player):
    table = player.open(PEAKS, 1, difficulty="gentle").deal["layout"]["table"]
    news = player.page.locator("[aria-live]")
    expect(player.page.locator(hook(11))).to_have_accessible_name("Place 11: face down, under places 20 and 21")
    player.play([-1, 18, 23, 20])
    expect(player.page.locator(hook(11))).to_have_accessible_name("Place 11: face down, under place 21")
    expect(news).not_to_contain_text("face up")
    player.play([21])
    expect(news).to_contain_text(f"on the pile. The {spoken(table[11])} is face up at place 11. Score 24.")
    column = player.open(PILE, 3).deal["layout"]["columns"][2]
    player.play("3")
    expect(news).to_contain_text(f"The {spoken(column[-2])} is free in column 3.")


def test_the_keyboard_alone_clears_a_deal_and_never_stops_on_a_covered_card(player):
    for move in player.open(PEAKS, 2).solution():
        while move != -1 and not (name := player.page.evaluate("document.activeElement.ariaLabel")).startswith(
            f"Place {move}:"
        ):
            assert re.fullmatch(r"Place \d+: \w+ of \w+", name)
            player.press("ArrowRight")
        player.press("z" if move == -1 else "Space")
    expect(player.dialog).to_contain_text("A perfect game")


def test_drags_play_cards_and_turn_the_stock(player):
    moves = player.open(PEAKS, 1).solution()[:8]
    assert -1 in moves
    for move in moves:
        player.drag(move)
    player.expect_score_of(moves)
    expect(player.page.locator("[data-stock]")).to_have_text(str(23 - moves.count(-1)))


def test_a_cleared_daily_starts_a_streak(player):
    player.open(PEAKS).play(player.solution())
    expect(player.dialog).to_contain_text("Streak: 1 day")
