"""What sets the Golf games apart on the table that they share with Neighbour Pile."""

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, GOLF_GAMES, PEAKS, PILE

TITLES = {"golf": "Golf", "dead-king-golf": "Dead King Golf", "relaxed-golf": "Relaxed Golf"}
NO_WRAP, DEAD_KING = "Aces and kings are not neighbours in this game.", "Nothing goes on a king in this game."


@pytest.mark.parametrize("game", GOLF_GAMES)
def test_a_ladders_deal_is_cleared_at_par_and_shared(player, game):
    par = player.open(game, 1, difficulty="gentle").deal["par"]
    expect(player.page).to_have_title(f"{TITLES[game]} · Gentle 1")
    expect(player.page.locator("main dd")).to_have_text(["35", str(par), "–"])
    player.play(player.solution())
    expect(player.dialog).to_contain_text(f"Cleared at par, with {-par} stock card")
    assert player.shared_text().splitlines() == [
        f"{TITLES[game]} · Gentle 1",
        "■■■■■■■ Cleared",
        f"Score {par}, par {par}",
        f"{player.service.url}/play/{game}?number=1&difficulty=gentle&stock_rule=any-time",
    ]
    player.click("Next deal")
    expect(player.page).to_have_title(f"{TITLES[game]} · Gentle 2")
    expect(player.figure("Best")).to_have_text(str(par))


def test_the_lower_score_is_the_better(player):
    par = player.open("relaxed-golf", 1).deal["par"]
    player.end()
    expect(player.dialog).to_contain_text("35 cards left")
    player.click("Play again")
    # One stock card is wasted, at the first place where the deal survives that and scores worse for it.
    solution = player.solution()
    tries = (solution[:made] + "S" for made in range(len(solution)))
    lines = (moves + rest for moves in tries if (rest := player.ask("solve", moves)["solution"]))
    line, score = next((line, score) for line in lines if (score := player.ask("replay", line)["score"]) > par)
    player.play(line)
    expect(player.dialog).to_contain_text(f"a score of {score}, {score - par} over par.New best")
    player.click("Play again")
    player.end()
    expect(player.dialog.locator("dd")).to_have_text(["35", str(par), str(score), "3"])
    player.click("Earlier result")
    assert f"Score {score}, par {par}" in player.shared_text()


@pytest.mark.parametrize(
    ("game", "pile", "foot", "refusal"),
    [
        ("golf", "K", "A", NO_WRAP),
        ("golf", "A", "K", NO_WRAP),
        ("golf", "K", "Q", None),
        ("dead-king-golf", "K", "Q", DEAD_KING),
        ("dead-king-golf", "A", "K", NO_WRAP),
        ("relaxed-golf", "K", "A", None),
    ],
)
def test_a_refused_card_is_explained_by_the_games_own_rule(player, game, pile, foot, refusal):
    deals = (deal for first in range(1, 500, 20) for deal in player.get(f"{game}/practice", first=first)["deals"])
    deal, column = next(
        (deal, column)
        for deal in deals
        for column, cards in enumerate(deal["layout"]["columns"], 1)
        if (deal["layout"]["pile"][0], cards[-1][0]) == (pile, foot)
    )
    player.open(game, deal["number"]).play(str(column))
    expect(player.score).to_have_text("35" if refusal else "34")
    if refusal:
        expect(player.message).to_have_text(refusal)
        player.click("How to play")
        expect(player.dialog).to_contain_text(refusal)


def test_each_game_has_its_own_stock_rule(player):
    def is_any_time(game):
        player.open(game, 2).click("Pause and settings")
        return player.page.get_by_role("switch", name="at any time").is_checked()

    player.store({"setting/stock-rule": '"when-stuck"'})
    assert is_any_time("golf")
    player.open("golf", 1).toggle("at any time")
    expect(player.page.get_by_role("banner")).to_contain_text("When-stuck")
    player.end()
    assert "(when-stuck stock)" in player.shared_text()
    player.open(PILE, 1).toggle("at any time")
    assert [is_any_time(game) for game in ("golf", "relaxed-golf", PILE)] == [False, True, True]


@pytest.mark.parametrize("games", [["golf"], [*GOLF_GAMES, PEAKS, ACCORDION, PILE]], ids=["one", "six"])
def test_the_front_page_shows_the_served_games_in_their_order(new_player, service, games):
    player = new_player(service, viewport={"width": 320, "height": 568})
    player.page.route("**/v1/service", lambda route: route.fulfill(json=player.get("service") | {"games": games}))
    par = player.open("golf").deal["par"]
    player.play(player.solution())
    panel = player.panel("golf")
    assert player.page.locator(".panel").evaluate_all("panels => panels.map(panel => panel.id)") == games
    expect(panel).to_contain_text(f"Par {par} · You {par}Streak: 1 day")
    if len(games) > 2:
        panel.get_by_text("More deals").click()
    assert not player.scrolls_sideways()
    panel.get_by_role("spinbutton").fill("27")
    player.press("Enter")
    expect(player.page).to_have_title("Golf · Practice 27")
