"""One game has one record, whatever happens to it, and nothing is thrown away unasked."""

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, DEAD_END_12, DEAD_END_27, PILE, landings, leftmost_moves


def expect_standing(player, best, played, cleared):
    expect(player.panel(PILE).locator("dd")).to_have_text([str(best), str(played), str(cleared)])


def finishes(line):
    """Every way to play an Accordion line out, as lists of moves."""
    moves = [(card, onto) for card in line for onto in landings(line, card)]
    if not moves:
        yield []
    for card, onto in moves:
        for rest in finishes([card if top == onto else top for top in line if top != card]):
            yield [{"card": card, "onto": onto}, *rest]


def test_a_game_taken_back_to_its_start_and_reloaded_is_the_same_game(player):
    player.open(PILE, 12).play(DEAD_END_12)
    player.press("h")
    player.click("Take back 30")
    player.reload()
    player.play(player.solution())
    assert ", 1 hint\n" in player.shared_text()
    expect_standing(player, player.deal["par"], played=1, cleared=1)


def test_a_clear_counts_and_stays_to_be_shared_though_an_earlier_finish_scored_more(player):
    player.open(PILE, 27).play(DEAD_END_27)
    player.press("h")
    player.click("Take back 35")
    rest = player.ask("solve", DEAD_END_27[:-35])["solution"]
    assert player.ask("replay", DEAD_END_27[:-35] + rest)["score"] == 1160
    player.play(rest)
    expect(player.dialog).to_contain_text("Your earlier finish, at 1220 points, stands.")
    expect_standing(player, 1220, played=1, cleared=1)

    player.open(PILE, 27).click("Play again")
    player.reload()
    player.click("Earlier result")
    assert "Cleared\n1160 points, par" in player.shared_text()
    player.click("Another result")
    assert f"1 card left\n1220 points, par {player.deal['par']}\n" in player.shared_text()


def test_a_game_finished_under_both_rules_counts_once_with_a_best_for_each(player):
    player.open(PILE, 12).play(DEAD_END_12)
    player.press("c")
    player.toggle("at any time")
    player.toggle("at any time")
    player.play("S")
    expect(player.figure("Played", "dialog")).to_have_text("1")
    player.press("c")
    player.toggle("at any time")
    player.press(*"c" * 29)
    player.end()
    expect(player.dialog.locator("dd")).to_have_text(["0", player.figure("Par").inner_text(), "0", "1"])
    player.press("Escape")
    player.toggle("at any time")
    expect_standing(player, 290, played=1, cleared=0)


def test_an_accordion_deal_stands_at_its_better_finish_in_the_round_and_the_shared_text(player):
    player.open(ACCORDION, 6).play(player.solution())
    player.press(*"c" * 12)
    player.reload()
    player.play(next(moves for moves in finishes(player.line()) if len(moves) < 12))
    expect(player.dialog).to_contain_text("Your earlier finish, at 1 pile, stands.")
    player.click("Next deal", "End", "End the deal", "Next deal")
    expect(player.figure("Round")).to_have_text("53")
    player.end()
    expect(player.figure("Round")).to_have_text("105")
    assert "1★ + 52 + 52\n105 piles" in player.shared_text()
    assert [(result["scores"], result["cleared"]) for result in player.saved("result")] == [([1, 52, 52], 1)]


def test_hints_are_counted_once_a_position_across_reloads_and_tabs(player):
    def hint(tab):
        tab.press("h")
        expect(tab.message).to_contain_text("Hint:")

    other = player.open(PILE, 3).other_tab().open(PILE, 3)
    hint(player)
    player.reload()
    hint(player)
    other.play(first := player.solution()[0])
    player.expect_score_of(first)
    hint(other)
    other.reload()
    hint(other)
    player.end()
    assert ", 2 hints\n" in player.shared_text()


def test_after_a_change_of_rule_at_a_dead_end_the_hint_and_undo_follow_the_new_rule(player):
    moves = "522253221S743517S571373S6643S16SS6S754SSSSSS1SS6S"
    player.open("golf", 1).play(moves)
    assert [player.ask("solve", moves, stock_rule=rule)["undo"] for rule in ("any-time", "when-stuck")] == [22, 29]
    player.press("Escape")
    player.toggle("at any time")
    expect(player.page.get_by_role("banner")).to_contain_text("When-stuck")
    player.click("Hint", "Take back 29", "Hint")
    expect(player.message).to_contain_text("Hint:")
    expect(player.page.get_by_role("banner")).to_contain_text("When-stuck")
    expect(player.figure("Par")).to_have_text("-8")


def test_a_finished_game_changes_its_rule_at_once_and_its_score_stays_with_the_old_one(player):
    player.open(PILE, 12).play(player.solution())
    results, text, banner = player.saved("result"), player.shared_text(), player.page.get_by_role("banner")
    any_time_par = str(player.get(f"{PILE}/practice/12", stock_rule="any-time")["par"])
    player.press("Escape")
    player.toggle("at any time")
    player.reload()
    expect(player.dialog).to_contain_text("You finished under the other stock rule")
    expect(player.figure("Par")).to_have_text(any_time_par)
    expect(player.figure("Best")).to_have_text("–")
    assert player.saved("result") == results

    player.click("Earlier result")
    assert player.shared_text() == text
    player.click("Watch the solver")
    expect(player.dialog).to_be_hidden()
    expect(player.figure("Par")).to_have_text(str(player.deal["par"]))
    expect(banner).not_to_contain_text("Any-time")
    player.click("Done", "Play again")
    expect(player.figure("Par")).to_have_text(any_time_par)
    expect(banner).to_contain_text("Any-time")


def test_a_finish_that_is_not_the_best_survives_a_change_of_rule_and_back(player):
    player.open(PILE, 27).play(player.solution())
    player.click("Play again")
    player.play("S3615S14243S42S4S616462S12S6S3S3255S7S135S5SSSS")
    [before] = player.saved("save")
    player.press("Escape")
    player.toggle("at any time")
    player.reload()
    expect(player.dialog).to_contain_text("You finished under the other stock rule")
    player.press("Escape")
    player.toggle("at any time")
    player.click("Result")
    expect(player.dialog).not_to_contain_text("other stock rule")
    assert player.saved("save")[0]["finish"] == before["moves"][0]


def test_a_rule_that_forbids_an_ended_games_moves_reopens_it_and_keeps_its_result(player):
    player.open("golf", 1).play("SSS")
    player.end()
    results = player.saved("result")
    player.click("Close", "Pause and settings")
    player.page.get_by_role("switch", name="at any time").press("Space")
    expect(player.dialog).to_contain_text("takes back 3 moves. Your result is kept.")
    player.click("Take back 3")
    player.play("5")
    expect(player.score).to_have_text("34")
    assert player.saved("result") == results


@pytest.mark.parametrize(("game", "score", "words"), [(ACCORDION, "1", "1 pile"), (PILE, "1820", "1820 points")])
def test_end_asks_about_the_finish_that_will_count(player, game, score, words):
    player.open(game, 3).play(player.solution())
    player.press(*"c" * 16)
    player.click("End")
    expect(player.dialog).to_contain_text(f"Your earlier finish, at {words}, is better")
    player.click("End the deal")
    expect(player.score).to_have_text(score)
    assert [result["scores"] for result in player.saved("result")] == [[int(score)]]


def test_hints_asked_after_a_finish_are_not_added_to_it(player):
    def hint():
        player.press("h")
        expect(player.message).to_contain_text("Dead end")

    player.open(ACCORDION, 1).play(leftmost_moves(player.line()))
    hint()
    player.click("Result", "Next deal", "End", "End the deal", "Next deal")
    player.play(leftmost_moves(player.line()))
    text = player.shared_text()
    assert "hint" not in text
    hint()
    player.reload()
    assert player.shared_text() == text
    player.press("c")
    hint()
    player.reload()
    player.end()
    assert player.shared_text() == text


def test_a_rule_change_that_would_drop_moves_asks_first(player):
    table = player.open(PILE, 3, stock_rule="any-time").table()
    player.play("SSS")
    switch = player.page.get_by_role("switch", name="at any time")
    player.press("p")
    switch.click()
    expect(player.dialog).to_contain_text("takes back 3 moves")
    player.click("Keep playing")
    expect(switch).to_be_checked()
    expect(player.page.locator("[data-stock]")).to_have_text("13")
    switch.click()
    player.click("Take back 3")
    player.reload()
    assert player.table()[0] == table[0]
    expect(player.page.get_by_role("banner")).not_to_contain_text("Any-time")


def test_another_tab_follows_a_rule_change_with_its_par(player):
    other = player.open(PILE, 3).other_tab().open(PILE, 3)
    player.toggle("at any time")
    expect(other.figure("Par")).to_have_text(str(player.get(f"{PILE}/practice/3", stock_rule="any-time")["par"]))


@pytest.mark.parametrize(("choice", "deal", "banked"), [("This deal", "2/3", "1"), ("The whole round", "1/3", "–")])
def test_starting_over_within_a_round_offers_the_deal_or_the_round(player, choice, deal, banked):
    player.open(ACCORDION, 1).play(player.solution())
    player.click("Next deal")
    player.play(player.solution(1)[:3])
    player.click("Pause and settings", "Start over", choice)
    expect(player.score).to_have_text("52")
    assert (player.figure("Deal").inner_text(), player.figure("Round").inner_text()) == (deal, banked)


def test_a_dailys_result_can_be_shared_after_playing_again_and_doing_worse(player):
    player.open(PILE).play(solution := player.solution())
    text = player.shared_text()
    player.click("Play again")
    player.reload()
    player.click("Earlier result")
    assert player.shared_text() == text
    player.click("Back to the game")
    player.play(solution[:2])
    player.click("Pause and settings", "Earlier result", "Watch the solver", "Done")
    player.expect_score_of(solution[:2])
    player.end()
    player.click("Earlier result")
    assert player.shared_text() == text
    expect_standing(player, player.deal["par"], played=2, cleared=1)
