import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, DEAD_END_12, DEAD_END_27, PEAKS, PILE, hook

FOLLOW_HINTS = """async () => {
    const hint = [...document.querySelectorAll("main button")].find((each) => each.textContent === "Hint");
    while (!document.querySelector("dialog")) {
        hint.click();
        while (!document.querySelector(".hinted")) await new Promise((resolve) => setTimeout(resolve));
        document.querySelector(".hinted").click();
    }
}"""


def play_into_a_dead_end(player):
    """Always plays the leftmost card that fits, until the deal cannot be cleared."""
    moves = ""
    while player.ask("solve", moves)["verdict"] == "clearable":
        body = {"seed": player.seeds[0]}
        moves += next(
            move
            for move in "1234567S"
            if player.service.http.post(f"/v1/{PILE}/replay", json=body | {"moves": moves + move}).is_success
        )
    player.play(moves)
    return moves


@pytest.mark.parametrize("game", [PILE, ACCORDION, PEAKS])
def test_following_the_hints_clears_the_deal(player, game):
    player.open(game, 2).play(player.solution()[:-8])
    while not player.dialog.is_visible():
        player.press("h")
        expect(player.message).to_contain_text("Hint:")
        player.press("Space")
        if "Tap the one you want" in player.message.inner_text():
            player.press("Space")
    assert [result["cleared"] for result in player.saved("result")] == [1]


@pytest.mark.parametrize("rule", ["when-stuck", "any-time"])
def test_hints_from_the_start_reach_par_even_after_hints_for_a_worse_try(player, rule):
    player.open(PILE, 27, stock_rule=rule).play(opening := DEAD_END_27[:15])
    rest = player.ask("solve", opening, stock_rule=rule)["solution"]
    player.page.evaluate(FOLLOW_HINTS)
    player.expect_score_of(opening + rest, stock_rule=rule)
    assert int(player.score.inner_text()) < player.deal["par"]
    player.click("Play again")
    player.page.evaluate(FOLLOW_HINTS)
    expect(player.score).to_have_text(str(player.deal["par"]))


def test_a_hint_at_a_dead_end_says_how_many_moves_to_take_back_and_takes_them(player):
    moves = play_into_a_dead_end(player.open(PILE, 1))
    player.click("Hint")
    expect(player.message).to_have_text("Dead end. Take back 1 move and it can be cleared.")
    player.click("Take back 1")
    player.expect_score_of(moves[:-1])
    player.click("Hint")
    expect(player.page.locator(hook(player.ask("solve", moves[:-1])["solution"][0]))).to_be_focused()


@pytest.mark.parametrize(
    ("advice", "words"),
    [
        (
            {"verdict": "unclearable", "exact": True, "undo": 2, "undo_exact": True},
            "Dead end. Take back 2 moves and it can be cleared. The fewest from here is 3 piles.",
        ),
        (
            {"verdict": "unknown", "exact": False, "undo": 2, "undo_exact": False},
            "No way to clear it was found from here. It can be cleared 2 moves back, perhaps fewer. "
            "The solver gets from here to 3 piles.",
        ),
        (
            {"verdict": "unknown", "exact": False, "undo": None, "undo_exact": False},
            "No way to clear it was found from here. The solver gets from here to 3 piles.",
        ),
    ],
)
def test_an_accordion_hint_claims_no_more_than_the_solver_proved(player, advice, words):
    """The answer is staged: which positions exhaust the solver's budget changes as the solver improves."""
    solution = player.open(ACCORDION, 1).solution()
    player.play(solution[:4])
    answer = advice | {"best": 3, "solution": solution[4:-2]}
    player.page.route("**/solve", lambda route: route.fulfill(json=answer))
    player.click("Hint")
    expect(player.message).to_have_text(words)


def test_a_hint_that_arrives_after_the_next_move_is_dropped(player):
    held = []
    player.open(PILE, 3).page.route("**/solve", lambda route: held.append(route))
    with player.page.expect_request("**/solve"):
        player.click("Hint")
    player.play("3")
    prompt = player.message.inner_text()
    with player.page.expect_request_finished():
        held[0].continue_()
    player.click("How to play", "Got it")
    expect(player.message).to_have_text(prompt)


@pytest.mark.parametrize(("game", "score"), [(PILE, "1820"), (ACCORDION, "1")])
def test_watching_the_solver_shows_its_line_and_leaves_the_result_alone(player, game, score):
    player.open(game, 3).end()
    table, results = player.table(), player.saved("result")
    player.click("Watch the solver")
    player.watch_to_the_end()
    expect(player.score).to_have_text(score)
    player.click("Done")
    assert (player.table(), player.saved("result")) == (table, results)


def test_the_solvers_line_plays_by_itself_and_stops_behind_a_dialog(new_player, service):
    player = new_player(service, clock=True).open(PEAKS, 1)
    player.end()
    player.stop_clock()
    player.click("Watch the solver")
    expect(player.message).to_contain_text("move 0 of")
    player.page.clock.run_for(1600)
    player.click("How to play")
    player.page.clock.run_for(5000)
    player.click("Got it")
    expect(player.message).to_contain_text("move 2 of")
    expect(player.button("Play")).to_be_visible()


@pytest.mark.parametrize("game", [PILE, ACCORDION, PEAKS])
def test_a_hint_is_drawn_within_its_card(new_player, service, game):
    player = new_player(service, viewport={"width": 320, "height": 480}).open(game, 3)
    player.click("Hint")
    card = player.page.locator(".hinted > .card").last
    expect(card).to_have_css("outline-style", "solid")
    style = card.evaluate("card => ['outlineWidth', 'outlineOffset'].map(name => getComputedStyle(card)[name])")
    width, offset = (float(length.removesuffix("px")) for length in style)
    assert width >= 3 and width + offset <= 1


def test_the_shared_text_has_the_confirmed_score_and_the_link_and_no_cards(new_player, service):
    player = new_player(service, permissions=["clipboard-read", "clipboard-write"]).open(PILE, 3)
    player.play(solution := player.solution())
    with player.page.expect_request("**/replay") as request:
        player.click("Share your score")
    assert request.value.post_data_json["moves"] == solution
    player.click("Copy")
    expect(player.dialog).to_contain_text("Copied.")
    assert player.page.evaluate("navigator.clipboard.readText()").splitlines() == [
        "Neighbour Pile · Practice 3",
        "■■■■■■■ Cleared",
        "1820 points, par 1820",
        f"{service.url}/play/neighbour-pile?number=3&stock_rule=when-stuck",
    ]


def test_a_score_that_replay_disputes_is_not_shared(player):
    player.open(PILE, 3).end()
    player.page.route("**/replay", lambda route: route.fulfill(json={"score": 70}))
    player.click("Share your score")
    expect(player.dialog).to_contain_text("cannot be shared")
    expect(player.page.get_by_role("textbox")).to_have_count(0)


def test_the_shared_squares_are_the_seven_columns(player):
    player.open(PILE, 12).play(DEAD_END_12)
    assert "\n□□□■□□□ 21 cards left\n" in player.shared_text()


def test_a_shared_link_opens_under_its_rule_and_leaves_the_setting_and_a_begun_game_alone(player, new_player, service):
    player.open(PILE, 3).toggle("at any time")
    par = player.figure("Par").inner_text()
    player.end()
    link = player.shared_text().splitlines()[-1]
    friend = new_player(service)
    friend.page.goto(link)
    expect(friend.figure("Par")).to_have_text(par)
    friend.open(PILE, 3).play("3")
    friend.page.goto(link)
    expect(friend.message).to_contain_text("under the other stock rule")
    expect(friend.figure("Par")).to_have_text(str(friend.deal["par"]))
    expect(friend.score).to_have_text("10")


@pytest.mark.parametrize(
    ("outcome", "words"),
    [(None, "confirmed the score"), ("AbortError", "confirmed the score"), ("NotAllowedError", "Copy it instead")],
)
def test_the_share_sheet_gets_the_text_and_only_its_failure_is_remarked_on(new_player, service, outcome, words):
    refusal = f"throw new DOMException('', '{outcome}')" if outcome else ""
    sheet = f"navigator.share = async (data) => {{ window.sent = data; {refusal} }}"
    player = new_player(service, sheet).open(PILE, 3)
    player.end()
    player.click("Share your score", "Send…")
    assert player.page.evaluate("sent") == {"text": player.page.get_by_role("textbox").input_value()}
    expect(player.dialog.get_by_role("status")).to_contain_text(words)
