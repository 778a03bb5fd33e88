"""Practice by difficulty."""

from playwright.sync_api import expect

from tests.web.player import ACCORDION, PILE


def rungs(player):
    return player.panel(PILE).get_by_role("group", name="Practice", exact=True)


def expect_cards_of(player, path, **query):
    deal = player.get(f"{PILE}/{path}", **query)
    expect(player.page.locator("[data-pile]")).to_have_attribute("data-pile", deal["layout"]["pile"])
    expect(player.figure("Par")).to_have_text(str(deal["par"]))
    return deal


def test_a_newcomer_starts_on_gentle_1_and_next_deal_stays_in_the_band(player):
    rungs(player).locator(".primary").click()
    expect(player.page).to_have_url(f"/play/{PILE}?number=1&difficulty=gentle")
    assert expect_cards_of(player, "practice/1", difficulty="gentle")["difficulty"] == "gentle"
    player.end()
    assert "Gentle 1\n" in (text := player.shared_text())
    assert "?number=1&difficulty=gentle&" in text
    player.click("Next deal")
    expect(player.page).to_have_title("Neighbour Pile · Gentle 2")
    assert expect_cards_of(player, "practice/2", difficulty="gentle")["difficulty"] == "gentle"


def test_each_band_remembers_its_own_place_which_a_stray_number_does_not_move(player):
    player.open(PILE, 1, difficulty="gentle").end()
    player.open(PILE, 1).end()
    player.open(PILE, 7, difficulty="hard").end()
    player.open(PILE, 8, difficulty="hard").play(player.solution()[:2])
    player.open(PILE, 500, difficulty="gentle").play(player.solution()[:2])
    ladders = rungs(player)
    expect(ladders.get_by_role("link")).to_have_text(["Gentle 2", "Easy 1", "Medium 1", "Hard 8", "Expert 1"])
    expect(ladders.locator(".primary")).to_have_text("Hard 8")


def test_a_number_opens_its_plain_deal_unless_a_band_is_chosen(player):
    player.open(PILE, 1, difficulty="gentle").play(player.solution()[:2])
    assert player.open(PILE, 1).seeds == [256]
    expect_cards_of(player, "practice/1")
    expect(player.button("Undo")).to_be_disabled()
    panel = player.panel(PILE)
    panel.get_by_role("combobox").select_option("Easy")
    panel.get_by_role("spinbutton").fill("27")
    player.press("Enter")
    expect_cards_of(player, "practice/27", difficulty="easy")


def test_a_dailys_link_takes_a_difficulty(player):
    player.page.goto(f"/play/{PILE}?date=2024-02-29&difficulty=Expert")
    assert expect_cards_of(player, "daily/2024-02-29", difficulty="expert")["difficulty"] == "expert"
    player.open(PILE, difficulty="gentle")
    assert expect_cards_of(player, "daily", difficulty="gentle")["difficulty"] == "gentle"


def test_playing_a_finished_deal_again_leaves_the_ladder_where_it_was(player):
    for number in (1, 2):
        player.open(PILE, number, difficulty="gentle").play(player.solution())
    player.open(PILE, 1, difficulty="gentle").press("c")
    expect(rungs(player).locator(".primary")).to_have_text("Gentle 3")
    player.open(PILE, 1, difficulty="gentle").end()
    player.click("Play again")
    player.play(player.solution()[:2])
    expect(rungs(player).locator(".primary")).to_have_text("Gentle 3")
    player.open(PILE, 1, difficulty="gentle").end()
    expect(rungs(player).locator(".primary")).to_have_text("Gentle 3")


def test_a_random_accordion_round_leaves_the_players_place_alone_and_each_result_leads_there(player):
    player.open(ACCORDION, 1).end_round()
    player.click("Round 2")
    expect(player.page).to_have_title("Accordion · Round 2")
    player.end_round()
    home = player.other_tab()
    place = home.panel(ACCORDION).get_by_role("group", name="Practice", exact=True).get_by_role("link")
    player.open(ACCORDION, 5914).play(player.solution()[:1])
    expect(home.page.get_by_role("group", name="Unfinished")).to_contain_text("Round 5914")
    expect(place).to_have_text("Round 3")
    player.end_round()
    expect(home.figure("Rounds")).to_have_text("3")
    expect(place).to_have_text("Round 3")
    assert player.shared_text().startswith("Accordion · Round 5914\n")
    player.click("Round 3")
    expect(player.page).to_have_url(f"/play/{ACCORDION}?number=3")
