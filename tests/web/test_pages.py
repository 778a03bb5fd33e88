import datetime as dt
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, PEAKS, PILE, SCRIPTED_PAD


@pytest.mark.parametrize("game", [PILE, ACCORDION])
def test_the_front_page_leads_to_the_daily_a_number_and_earlier_days(player, game):
    player.panel(game).get_by_role("link", name="today’s daily").click()
    expect(player.page).to_have_url(f"/play/{game}")
    expect(player.page).to_have_title(re.compile("Daily"))

    player.panel(game).get_by_role("spinbutton").fill("27")
    player.press("Enter")
    expect(player.page).to_have_title(re.compile("Round 27" if game == ACCORDION else "Practice 27"))

    player.panel(game).get_by_role("button", name="Older").click()
    player.page.get_by_label("Date").fill("2000-01-01")
    player.click("Play")
    daily = player.get(f"{game}/daily/2000-01-01")
    expect(player.page).to_have_url(f"/play/{game}?date=2000-01-01")
    expect(player.figure("Par")).to_have_text(str(daily.get("deals", [daily])[0]["par"]))


@pytest.mark.parametrize(
    ("game", "choice", "heading"),
    [(PILE, "Hard", r"Practice \d+ · Hard"), (ACCORDION, "random round", r"Round \d+")],
)
def test_a_random_deal_gets_a_link_of_its_own(player, game, choice, heading):
    player.panel(game).get_by_role("button", name=choice).click()
    expect(player.page).to_have_url(re.compile(rf"/play/{game}\?number=\d+$"))
    expect(player.page.get_by_role("banner")).to_contain_text(re.compile(heading))


def test_a_controller_starts_a_game_from_the_front_page(new_player, service):
    player = new_player(service, SCRIPTED_PAD)
    daily = player.panel(PILE).get_by_role("link", name="today’s daily")
    daily.wait_for()
    player.pad("right", "right")
    expect(daily).to_be_focused()
    player.page.evaluate("void nudge(0)")
    expect(player.score).to_have_text("0")


def test_the_countdown_ignores_a_wrong_device_clock(new_player, service):
    player = new_player(service, clock=True)
    player.page.clock.set_system_time(dt.datetime(2011, 3, 4, 5, 6, tzinfo=dt.UTC))
    before = dt.datetime.fromisoformat(player.get("service")["now"])
    player.page.goto("/")
    hours, minutes, seconds = map(int, player.page.get_by_role("timer").inner_text().split(":"))
    after = dt.datetime.fromisoformat(player.get("service")["now"])
    midnight = dt.datetime.fromisoformat(player.get(f"{PILE}/daily")["expires_at"])
    reached = before + dt.timedelta(hours=hours, minutes=minutes, seconds=seconds)
    error = ((reached - midnight).total_seconds() + 43200) % 86400 - 43200
    assert abs(error) <= (after - before).total_seconds() + 2


def test_a_bad_link_is_explained(player):
    for query, words in [
        ("number=0", "numbered from 1"),
        ("number=1e3", "numbered from 1"),
        ("number=1000000000001", "numbered from 1"),
        ("number=<img src=x>", "numbered from 1"),
        ("date=2023-02-30", "a day of the calendar"),
        ("date=2023-13-01", "a day of the calendar"),
        ("date=1999-12-31", "The first daily"),
        ("date=9999-01-01", "not been dealt yet"),
        ("number=1&date=2020-01-01", "not both"),
        ("number=1&difficulty=<b>", "one of: gentle, easy"),
        ("seed=1,2,3", "takes one seed"),
        ("seed=", "takes one seed"),
        ("seed=-1", "whole number from 0"),
        ("seed=9007199254740992", "whole number from 0"),
        ("seed=256&difficulty=easy", "takes no number, date or difficulty"),
        ("stock_rule=never", "one of: when-stuck, any-time"),
    ]:
        player.page.goto(f"/play/{PILE}?{query}")
        expect(player.page.get_by_role("alert")).to_contain_text(words)
    expect(player.page.get_by_role("link", name="All games")).to_have_attribute("href", "/")


def test_a_mistyped_game_leads_to_the_real_ones(player):
    assert player.page.goto("/play/acordion?number=4").status == 404
    expect(player.page.get_by_role("heading")).to_have_text("No such game")
    player.page.get_by_role("link", name="Accordion").press("Space")
    expect(player.page).to_have_title("Accordion · Round 4")
    player.forgive_failed_requests()


def test_a_near_miss_leads_to_the_page_that_it_means_and_any_other_address_gets_a_page(player):
    for typed, meant in [
        ("/play", "/"),
        ("/accordion", "/play/accordion"),
        ("/play/accordion/5", "/play/accordion?number=5"),
        ("/play/Accordion/?number=5", "/play/accordion?number=5"),
        (f"/{PILE}/2024-02-29", f"/play/{PILE}?date=2024-02-29"),
    ]:
        player.page.goto(typed, wait_until="commit")
        expect(player.page).to_have_url(meant)
        expect(player.page.locator("main")).to_be_visible()
    assert player.page.goto("/no/such/page").status == 404
    expect(player.page.get_by_role("heading")).to_have_text("No such game")
    assert player.page.goto("/v1/nothing").headers["content-type"] == "application/problem+json"
    player.forgive_failed_requests()


def test_an_address_that_names_a_game_opens_the_front_page_at_that_game(phone):
    phone.page.goto("/#accordion")
    expect(phone.page.get_by_role("heading", name="Accordion")).to_be_in_viewport()


@pytest.mark.parametrize("address", ["/", "/#accordion"])
def test_coming_back_from_a_game_finds_the_front_page_as_it_was_left(phone, address):
    phone.page.goto(address)
    panel = phone.page.locator(f"#{ACCORDION}")
    for fold in panel.locator("summary").all():
        fold.click()
    link = panel.get_by_role("group", name="Earlier dailies").get_by_role("link").first
    link.scroll_into_view_if_needed()
    top = link.bounding_box()["y"]
    for come_back in (phone.page.go_back, phone.page.get_by_role("link", name="All games").click):
        link.dispatch_event("click")
        phone.score.wait_for()
        come_back()
        expect(panel).to_contain_text("Par")
        assert link.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_daily_that_hangs_or_fails_leaves_the_other_panels_and_is_asked_for_again(new_player, service):
    player, held = new_player(service, clock=True), []
    player.page.route(f"**/{PILE}/daily/*", lambda route: held.append(route), times=1)
    troubled = player.panel(PILE)
    expect(player.page.locator(f"#{ACCORDION}")).to_contain_text("Par")
    expect(troubled.get_by_role("link", name="Gentle 1")).to_be_visible()
    held[0].abort()
    expect(troubled).to_contain_text("The cards did not arrive")
    player.page.clock.fast_forward(5000)
    expect(troubled).to_contain_text("Par")
    player.forgive_failed_requests()


@pytest.mark.parametrize("game", [PILE, ACCORDION, PEAKS])
def test_the_focus_ring_shows_on_arrival_except_on_a_phone(player, phone, game):
    expect(player.open(game, 1).page.locator(".table :focus")).to_have_css("outline-style", "solid")
    expect(phone.open(game, 1).page.locator(".table :focus")).to_have_css("outline-style", "none")


def test_how_to_play_gives_the_stock_rule_in_force(player):
    player.open(PILE, 3).click("How to play")
    expect(player.dialog).to_contain_text("When nothing fits, tap the stock")
    player.click("Got it")
    player.toggle("at any time")
    player.click("Pause and settings", "How to play")
    expect(player.dialog).to_contain_text("for a new card at any time")
    player.panel(PILE)
    player.click("How to play Neighbour Pile")
    expect(player.dialog).to_contain_text("for a new card at any time")


def test_the_front_page_shows_a_score_only_beside_the_par_of_its_own_rule(player):
    player.open(PILE).play(player.solution())
    par, front = player.deal["par"], player.other_tab()
    daily = front.panel(PILE).get_by_role("link", name="today’s daily")
    player.open(PILE, 3).toggle("at any time")
    expect(daily).to_contain_text(f"Par {par} · You {par}")
    expect(front.page.locator(f"#{PILE} dt").first).to_have_text("Best all deals")
    player.open(PILE).press("Escape")
    player.toggle("at any time")
    expect(daily).to_contain_text(f"Any-time · Par {player.get(f'{PILE}/daily', stock_rule='any-time')['par']}")
    expect(daily).not_to_contain_text("You")


@pytest.mark.parametrize("game", [PILE, ACCORDION])
def test_a_move_in_another_tab_leaves_a_half_typed_number_alone(player, game):
    field = player.panel(game).get_by_role("spinbutton")
    field.fill("43")
    other = player.other_tab().open(game, 2)
    other.play(other.solution()[:1])
    expect(player.page.get_by_role("group", name="Unfinished")).to_be_visible()
    expect(field).to_have_value("43")
    expect(field).to_be_focused()


def test_there_is_no_support_link_without_an_address(player):
    expect(player.open(PILE, 3).page.get_by_text("Something not working?")).to_have_count(0)


@pytest.mark.parametrize("is_animated", [True, False])
def test_cards_slide_unless_motion_is_reduced(new_player, service, is_animated):
    page = new_player(service, motion=is_animated).open(PILE, 3).page
    move = "column => (column.click(), document.querySelector('[data-pile]').lastChild.getAnimations().length)"
    assert bool(page.locator('[data-column="3"]').evaluate(move)) == is_animated


def test_the_page_asks_nothing_of_another_host_and_forbids_inline_code(player):
    asked = player.requests()
    policy = player.page.goto("/").headers["content-security-policy"]
    player.open(ACCORDION, 1)
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert asked
    assert [each.url for each in asked if not each.url.startswith(player.service.url)] == []


@pytest.mark.parametrize(("path", "name"), [("/", "Patience"), ("/play/tripeaks?seed=256", "TriPeaks")])
def test_a_links_preview_needs_no_script_and_names_only_the_game(new_player, service, path, name):
    page = new_player(service, java_script_enabled=False).page
    page.goto(path)
    expect(page).to_have_title(f"{name} · dealproof")
    expect(page.locator('[property="og:title"]')).to_have_attribute("content", f"{name} · dealproof")
    words = f"Play {name} in your browser, with a new deal every day and a solver on your side."
    for tag in ('[name="description"]', '[property="og:description"]'):
        expect(page.locator(tag)).to_have_attribute("content", words)


def test_the_client_never_parses_text_as_markup():
    modules = list((Path(__file__).parents[2] / "service" / "web").rglob("*.js"))
    parsers = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|DOMParser|document\.write")
    assert modules
    assert [module.name for module in modules if parsers.search(module.read_text())] == []
