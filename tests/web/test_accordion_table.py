from playwright.sync_api import expect

from tests.web.player import ACCORDION, SCRIPTED_PAD, landings


def first_with(line, places):
    return next(card for card in line if len(landings(line, card)) == places)


def test_a_round_is_three_deals_with_two_place_choices_and_a_total_against_par(phone):
    line = phone.open(ACCORDION, 1).line()
    moves, choices = [], 0
    while card := next((card for card in reversed(line) if landings(line, card)), None):
        places = landings(line, card)
        phone.pile(card).tap()
        if len(places) == 2:
            choices += 1
            assert phone.line() == line
            phone.pile(places[1]).tap()
        moves.append({"card": card, "onto": places[-1]})
        line.remove(card)
        line[line.index(places[-1])] = card
        assert phone.line() == line
        # Waiting for every slide to settle before the next tap would only slow the rest down.
        if choices:
            phone.page.emulate_media(reduced_motion="reduce")
    assert choices > 0
    phone.expect_score_of(moves)
    for index in (1, 2):
        phone.click("Next deal")
        phone.play(phone.solution(index))
        phone.expect_score_of(phone.solution(index), index)
    total = len(line) + 2
    pars = [deal["par"] for deal in phone.deal["deals"]]
    expect(phone.dialog.locator("tr:has(th[scope=row]) td")).to_have_text(
        [str(number) for number in (len(line), 1, 1, total, *pars, phone.deal["par"])]
    )
    expect(phone.figure("Best")).to_have_text(str(total))
    assert not phone.scrolls_sideways()


def test_piles_that_can_move_are_outlined_and_show_their_height_from_two(player):
    line = player.open(ACCORDION, 1).line()
    outlined = player.page.locator("[data-card]").evaluate_all(
        "piles => piles.map(pile => getComputedStyle(pile.firstChild).outlineStyle === 'solid')"
    )
    assert outlined == [bool(landings(line, card)) for card in line]
    card = first_with(line, 1)
    player.pile(card).click()
    expect(player.pile(card)).to_have_text("2")
    player.click("Undo")
    expect(player.pile(card)).to_have_text("")
    expect(player.page.locator(".height:visible")).to_have_count(0)
    assert player.line() == line


def test_the_keyboard_follows_the_line_and_makes_or_cancels_a_choice(player):
    line = player.open(ACCORDION, 1).line()
    card = first_with(line, 2)
    player.press("ArrowDown")
    expect(player.pile(line[13])).to_be_focused()
    player.press("ArrowUp", *["ArrowRight"] * line.index(card), "Space", "Escape")
    expect(player.pile(card)).to_be_focused()
    assert player.line() == line
    player.press("Space", "ArrowLeft", "Space")
    assert set(line) - set(player.line()) == {landings(line, card)[1]}
    expect(player.pile(card)).to_be_focused()


def test_a_controller_moves_a_pile_and_takes_it_back(new_player, service):
    player = new_player(service, SCRIPTED_PAD).open(ACCORDION, 1)
    line = player.line()
    player.pad(*["right"] * line.index(first_with(line, 1)), "A")
    expect(player.score).to_have_text("51")
    player.pad("B")
    assert player.line() == line


def test_end_finishes_one_deal_of_the_round_and_best_waits_for_all_three(player):
    player.open(ACCORDION, 1).play(player.solution()[:5])
    player.end()
    player.click("Next deal")
    player.page.reload()
    expect(player.figure("Deal")).to_have_text("2/3")
    expect(player.figure("Round")).to_have_text("47")
    expect(player.figure("Best")).to_have_text("–")
    assert [result["scores"] for result in player.saved("result")] == [[47]]


def test_a_hinted_pile_with_two_landing_places_keeps_the_hint_when_lifted(player):
    line = player.open(ACCORDION, 1).line()
    card = first_with(line, 2)
    near, far = landings(line, card)
    advice = {"verdict": "clearable", "solution": [{"card": card, "onto": far}]}
    player.page.route("**/solve", lambda route: route.fulfill(json=advice))
    player.click("Hint")
    expect(player.message).to_contain_text("Hint: move")
    player.pile(card).click()
    expect(player.message).to_contain_text("Hint: onto the king of spades.")
    expect(player.pile(far).locator(".card")).to_have_css("outline-style", "solid")
    expect(player.pile(near).locator(".card")).to_have_css("outline-style", "dashed")


def test_a_piles_height_is_readable_on_the_smallest_phone(new_player, service):
    player = new_player(service, viewport={"width": 320, "height": 568}).open(ACCORDION, 1)
    player.play(player.solution()[:1])
    assert player.page.locator(".height:visible").evaluate("each => parseFloat(getComputedStyle(each).fontSize)") >= 12
