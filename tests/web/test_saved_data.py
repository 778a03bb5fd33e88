import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, PEAKS, PILE

NO_STORAGE = """Object.defineProperty(window, "localStorage",
    {get() { throw new DOMException("refused", "SecurityError"); }})"""
FULL_STORAGE = 'Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError"); }'

# Format 1 as the first release wrote it. Later releases must still read these, so never edit them.
RECORD = {"id": "k3", "source": {"number": 3}, "rule": "when-stuck", "at": 1798200000000}
SAVE = RECORD | {"seed": 768, "moves": [["3"]], "hints": 0, "ended": False, "over": False}
RESULT = RECORD | {"id": "j2", "scores": [1230], "cleared": 1}

# All that commit cf2ef6e stored after eight games, with the figures and tables that it then showed. Never edit it.
FIRST_RELEASE = json.loads(Path(__file__).with_name("first-release.json").read_text())
# The same from commit 62b364d, after ten deals. Practice 3 was cleared at par, and then its rule was changed.
SECOND_RELEASE = json.loads(Path(__file__).with_name("second-release.json").read_text())
# The same from commit 95747e2. Golf's practice 1 came to a dead end, and then its rule was changed.
THIRD_RELEASE = json.loads(Path(__file__).with_name("third-release.json").read_text())
# The same from commit 8495b39. Practice 27 came to a dead end, and then its rule was changed.
FOURTH_RELEASE = json.loads(Path(__file__).with_name("fourth-release.json").read_text())


@pytest.mark.parametrize("game", [PILE, ACCORDION, PEAKS])
def test_a_reload_keeps_the_game_and_its_undo(player, game):
    start = player.open(game, 3).table()
    player.play(moves := player.solution()[:9])
    table = player.table()
    expect(player.page.get_by_role("contentinfo")).to_contain_text("are saved in this browser")
    player.page.reload()
    player.expect_score_of(moves)
    assert player.table() == table
    player.press(*"c" * 9)
    assert player.table() == start


@pytest.mark.parametrize("refusal", [NO_STORAGE, FULL_STORAGE], ids=["absent", "full"])
def test_play_goes_on_where_storage_is_refused(new_player, service, refusal):
    player = new_player(service, refusal).open(PILE, 3)
    expect(player.page.get_by_role("contentinfo")).to_contain_text("Scores cannot be saved")
    player.play(player.solution())
    expect(player.dialog).to_contain_text("not saved")
    expect(player.figure("Best")).to_have_text(str(player.deal["par"]))


def test_format_1_is_read(player):
    player.store({f"save/{PILE}/3": SAVE, f"result/{PILE}/j2": RESULT}).open(PILE, 3)
    expect(player.score).to_have_text("10")
    expect(player.figure("Best")).to_have_text("1230")


def expect_tables_of(player, release):
    player.store({key.removeprefix("dealproof/1/"): text for key, text in release["storage"].items()})
    for link, shown in release["tables"].items():
        player.page.goto(link)
        expect(player.score).to_have_text(shown["score"])
        cards = [label.split(", under ")[0] for label in player.table()[0]]
        assert player.figure("Par").inner_text() == shown["par"]
        assert sorted(cards) == sorted(shown["cards"].split("; "))
    expect(player.page.locator("html")).to_have_class(re.compile("four-colours"))


def test_all_that_the_first_release_stored_opens_whole_and_can_be_played_on(player):
    expect_tables_of(player, FIRST_RELEASE)
    expect(player.button("Mute")).to_have_attribute("aria-pressed", "true")

    player.open(PILE, 12).play(player.solution())
    assert ", 1 hint\n" in player.shared_text()
    player.open(PILE, 3).click("Play again", "Earlier result")
    assert "1820 points, par 1820" in player.shared_text()
    player.panel(PILE)
    # Practice 12 had been counted at its dead end, so its clear is all that is new.
    assert FIRST_RELEASE["home"][:3] == ["–", "4", "1"]
    expect(player.page.locator("dd")).to_have_text(["–", "4", "2", *FIRST_RELEASE["home"][3:]])


def test_all_that_the_second_release_stored_opens_whole_and_can_be_played_on(player):
    expect_tables_of(player, SECOND_RELEASE)
    panel = player.panel(PILE)
    # The first figure is the best under the rule of today's daily, which depends on the date of this run.
    assert player.page.locator("dd").all_inner_texts()[1:] == SECOND_RELEASE["home"][1:]
    expect(panel.get_by_role("link", name="Gentle 3")).to_be_visible()
    expect(panel).to_contain_text("Longest: 1")

    player.open(PILE, 3)
    player.click("Earlier result")
    assert "1820 points, par 1820\n" in player.shared_text()
    player.click("Close", "Result", "Play again")
    expect(player.page.get_by_role("banner")).to_contain_text("Any-time")
    player.open(PILE, 12).play(player.solution())
    assert ", 1 hint\n" in player.shared_text()
    player.open(PILE, 1, difficulty="gentle").click("Pause and settings", "Earlier result")
    assert "1960 points, par 1960" in player.shared_text()


def test_all_that_the_third_release_stored_opens_whole_and_can_be_played_on(player):
    expect_tables_of(player, THIRD_RELEASE)
    player.panel(PILE)
    assert player.page.locator("dd").all_inner_texts() == THIRD_RELEASE["home"]

    assert "\nScore 2, par -9\n" in player.open("golf", 1).shared_text()
    assert ", warnings on\n" in player.open(PILE, 3).shared_text()
    player.open("golf", 2).play(player.solution(stock_rule="when-stuck")[12:])
    assert "(when-stuck stock), 1 hint\n" in player.shared_text()
    player.open("relaxed-golf", 1, difficulty="gentle").click("Pause and settings", "Earlier result")
    assert "Score -11, par -11" in player.shared_text()


def test_all_that_the_fourth_release_stored_opens_whole_and_can_be_played_on(player):
    expect_tables_of(player, FOURTH_RELEASE)
    player.panel(PILE)
    assert player.page.locator("dd").all_inner_texts() == FOURTH_RELEASE["home"]

    player.open(PEAKS, 2).play(player.solution()[12:])
    assert ", 1 hint\n" in player.shared_text()
    player.open(PILE, 27).press("Escape")
    player.toggle("at any time")
    player.click("Result")
    expect(player.dialog).not_to_contain_text("other stock rule")


def test_unfinished_games_are_never_dropped_and_the_list_shows_the_latest_and_lets_them_be_dismissed(player):
    unfinished = {f"save/{PILE}/{n}": SAVE | {"source": {"number": n}, "at": n} for n in range(10, 130)}
    finished = {f"save/{PILE}/{n}": SAVE | {"source": {"number": n}, "over": True} for n in range(200, 310)}
    player.store(unfinished | finished).open(PILE, 3).play("3")
    assert len(player.saved("save")) == 121 + 100
    listed = player.panel(PILE).get_by_role("group", name="Unfinished").get_by_role("link")
    expect(listed).to_have_text(["Practice 3", "Practice 129", "Practice 128", "Practice 127"])
    player.page.get_by_text("117 more").click()
    player.click("Dismiss Practice 3")
    expect(listed).to_have_count(120)
    expect(player.button("Dismiss Practice 129")).to_be_focused()
    player.click("Dismiss all")
    expect(player.page.get_by_text("Unfinished")).to_have_count(0)

    expect(player.open(PILE, 3).score).to_have_text("10")
    player.press("c")
    player.play("7")
    player.panel(PILE)
    expect(listed).to_have_text(["Practice 3"])


def test_a_damaged_save_is_kept_as_far_as_it_is_legal(player):
    for save, score in [
        ('{"id": "k', "0"),
        ("null", "0"),
        (SAVE | {"moves": "3"}, "0"),
        (SAVE | {"moves": [["3"], ["3"]]}, "0"),
        (SAVE | {"rule": "<b>"}, "0"),
        (SAVE | {"seed": 5}, "0"),
        (SAVE | {"moves": [["3", None, "4"]]}, "10"),
        (SAVE | {"finish": ["3"], "finishHelp": {"hints": "x"}, "pending": {"rule": "<b>"}, "begun": 7}, "10"),
        (
            SAVE | {"finish": 7, "hinted": "x", "par": "<b>", "aside": SAVE, "bests": [None, {}, SAVE | {"par": 1}]},
            "10",
        ),
    ]:
        player.store({f"save/{PILE}/3": save}).open(PILE, 3)
        expect(player.score).to_have_text(score)


def test_damaged_results_and_settings_do_not_hide_sound_ones(player):
    damaged = ["{", "7", RESULT | {"scores": ["9999"]}, RESULT | {"source": {"date": "<img src=x>"}}]
    damaged += [RESULT | {"at": 2**53 - 1}, RESULT | {"source": {"seeds": ["<b>"]}}]
    entries = {f"result/{PILE}/{index}": each for index, each in enumerate([*damaged, RESULT])}
    player.store(entries | {"setting/stock-rule": '"sometimes"', f"save/{ACCORDION}/1": "[]"}).panel(PILE)
    expect(player.page.locator(f"#{PILE} dd")).to_have_text(["1230", "1", "1"])


def test_two_tabs_keep_each_others_records(player):
    other = player.open(PILE, 3).other_tab().open(PILE, 4)
    player.play("3")
    other.end()
    player.end()
    other.page.goto("/")
    expect(other.figure("Played")).to_have_text("2")
    expect(other.figure("Best", f"#{PILE}")).to_have_text("10")


@pytest.mark.parametrize("game", [PILE, ACCORDION])
def test_best_follows_a_game_that_is_finished_in_another_tab(player, game):
    def finish(tab):
        tab.end_round() if game == ACCORDION else tab.end()

    other = player.open(game, 3).other_tab().open(game, 4)
    finish(player)
    expect(other.figure("Best")).to_have_text("156" if game == ACCORDION else "0")
    other.play(other.solution()[:5])
    finish(other)
    best = other.figure("Best").inner_text()
    assert best not in ("156", "0")
    expect(player.figure("Best", "dialog")).to_have_text(best)


def test_two_tabs_on_one_deal_play_one_game(player):
    other = player.open(PILE, 3).other_tab().open(PILE, 3)
    solution = player.solution()
    player.play(solution[:9])
    other.expect_score_of(solution[:9])
    other.play(solution[9:])
    player.expect_score_of(solution)
    assert len(player.saved("result")) == 1
