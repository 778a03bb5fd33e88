"""A tour of every screen, for checks that must hold on all of them."""

import json

from playwright.sync_api import expect

from tests.web.player import ACCORDION, DEAD_END_12, PEAKS, PILE, landings


def visit(player, name, *buttons, words):
    """Presses the buttons, and waits for the words that show the screen to be there."""
    player.click(*buttons)
    expect(player.page.get_by_text(words).last).to_be_visible()
    return name


def neighbour_pile_screens(player):
    player.open(PILE, 12)
    yield "columns"
    yield visit(player, "menu", "Pause and settings", words="Paused")
    yield visit(player, "guide", "How to play", words="Tips")
    yield visit(player, "end", "Got it", "Resume", "End", words="End this deal?")
    player.click("Keep playing")
    player.play(DEAD_END_12)
    yield visit(player, "lost", words="No moves left")
    yield visit(player, "dead-end", "Hint", words="Take back 30 moves")
    player.click("Take back 30")
    player.play(player.solution())
    yield visit(player, "cleared", words="A perfect game")
    yield visit(player, "share", "Share your score", words="confirmed the score")
    yield visit(player, "solver", "Close", "Watch the solver", words="The solver’s line")
    yield visit(player, "again", "Done", "Play again", words="Earlier result")
    yield visit(player, "earlier", "Earlier result", words="Back to the game")
    player.open(PILE, 10**12, stock_rule="any-time").play("S" * 9)
    player.click("Pause and settings")
    player.page.get_by_role("switch", name="at any time").click()
    yield visit(player, "rule", words="Change the rule?")


def accordion_screens(player):
    line = player.open(ACCORDION, 1).line()
    yield "line"
    # Staged, to get the longest message that there is.
    advice = {"verdict": "unknown", "exact": False, "undo": 12, "undo_exact": False, "best": 13}
    answer = advice | {"solution": player.solution()}
    player.page.route("**/solve", lambda route: route.fulfill(json=answer), times=1)
    yield visit(player, "long-hint", "Hint", words="No way to clear it")
    yield visit(player, "hint", "Hint", words="Hint: move")
    player.pile(next(card for card in line if len(landings(line, card)) == 2)).click()
    yield visit(player, "choice", words="Tap the one you want")
    yield visit(player, "line-guide", "How to play", words="Tips")
    yield visit(player, "deal-over", "Got it", "End", "End the deal", words="Deal 1 is over")
    yield visit(player, "start-over", "Next deal", "Pause and settings", "Start over", words="The whole round")
    player.click("Keep playing", "Resume", "End", "End the deal", "Next deal")
    yield visit(player, "round", "End", "End the deal", words="Round complete")


def golf_screens(player):
    player.open("golf", 1)
    yield "golf"
    player.toggle("losing move")
    player.play("S" * 12)
    yield visit(player, "warning", words="can no longer be cleared")
    player.toggle("losing move")


def tripeaks_screens(player):
    player.open(PEAKS, 1)
    yield "peaks"
    level = {"name": "A long name " * 20, "layout": player.deal["layout"]}
    solution = player.solution()
    player.open_file(json.dumps([level, {}]))
    player.page.get_by_role("link", name="Level 2").click()
    yield visit(player, "levels", words="It has no “layout”")
    player.page.get_by_role("link", name="A long name").click()
    yield visit(player, "level", words="This level can be cleared")
    player.play(solution)
    yield visit(player, "level-cleared", words="Next level")


def other_screens(player):
    player.panel(PILE)
    yield "home"
    yield visit(player, "older", "Older", words="An earlier daily")
    player.page.goto(f"/play/{PILE}?number=0")
    yield visit(player, "bad-link", words="No such deal")
    player.page.goto("/play/acordion")
    yield visit(player, "no-game", words="No such game")
    player.page.route("**/service", lambda route: route.abort(), times=1)
    player.page.goto("/")
    yield visit(player, "no-service", words="The cards did not arrive")
    player.forgive_failed_requests()


def every_screen(player):
    """Yields each screen's name while the player is on it."""
    for screens in (neighbour_pile_screens, accordion_screens, golf_screens, tripeaks_screens, other_screens):
        yield from screens(player)
