"""Random actions, reloads and a second tab, against a tally of every finish that is kept here in Python."""

import random
from collections import defaultdict
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, DEAD_END_12, PILE

RUN = Path(__file__).with_name("random_life.js").read_text()
FINISHING = ["play", "play out", "clear", "finish again", "end"]
OTHERS = ["undo", "hint", "next deal", "change rule", "reload", "start over"]
# Finishing twice is where records go wrong, so it is made more likely than End and starting over, which prevent it.
ACTIONS = FINISHING + OTHERS + ["clear", "finish again", "change rule", "next deal"] * 2


class Tally:
    def __init__(self, deals_in_round, better):
        self.deals_in_round, self.better = deals_in_round, better
        self.game, self.hinted, self.cleared, self.cleared_under = 0, set(), set(), set()
        self.hints_kept, self.hinted_since = 0, set()
        self.scores = defaultdict(lambda: defaultdict(list))

    def note(self, action, seen):
        if action == "start over":
            self.game, self.hinted = self.game + 1, set()
            self.hints_kept, self.hinted_since = 0, set()
        elif action == "hint":
            self.hinted.add(place := str([seen["index"], seen["moves"]]))
            self.hinted_since.add(place)
        elif action in FINISHING and seen["acted"] and seen["isDealOver"]:
            self.scores[self.game, seen["rule"]][seen["index"]].append(seen["scores"][-1])
            if seen["isCleared"]:
                self.cleared.add((self.game, seen["index"]))
                self.cleared_under.add(seen["rule"])
        if action in ("end", "next deal") and seen["acted"]:  # Only these two can bring an earlier finish back.
            self.hints_kept, self.hinted_since = seen["hints"], set()

    def standing(self, rule):
        whole = {key: deals for key, deals in self.scores.items() if len(deals) == self.deals_in_round}
        totals = [sum(map(self.better, deals.values())) for (_, under), deals in whole.items() if under == rule]
        return {
            "best": self.better(totals, default=None),
            "deals": len({(game, index) for (game, _), deals in self.scores.items() for index in deals}),
            "rounds": len({game for game, _ in whole}),
            "cleared": len(self.cleared),
        }


@pytest.mark.parametrize(
    ("game", "rules", "better"),
    [(PILE, ["when-stuck", "any-time"], max), ("golf", ["when-stuck", "any-time"], min), (ACCORDION, [None], min)],
)
def test_the_records_agree_with_a_tally_and_every_tab_sees_one_game(player, game, rules, better):
    player.open(game, 27)
    deals = [player.get(f"{game}/practice/27", **({"stock_rule": rule} if rule else {})) for rule in rules]
    lines = [
        player.solution(index, **({"stock_rule": rules[0]} if rules[0] else {})) for index in range(len(player.seeds))
    ]

    for seed in range(20):
        chance = random.Random(seed)
        steps = [[chance.randrange(2), chance.choice(ACTIONS), chance.randint(1, 60)] for _ in range(40)]
        tally = Tally(len(lines), better)
        trace = player.page.evaluate(RUN, [game, deals, lines, steps])
        for (_, action, _), seen in zip(steps, trace, strict=True):
            tally.note(action, seen)
            standings = [tally.standing(rule) for rule in rules]
            assert seen["standings"] == standings
            # Hints drop out when an earlier finish, which they did not help, is the one that counts.
            assert seen["hints"] <= len(tally.hinted)
            assert seen["hints"] == tally.hints_kept + len(tally.hinted_since)
            assert game == ACCORDION or set(seen["clearsKept"]) == tally.cleared_under
            finished = tally.scores.get((tally.game, seen["rule"]), {})
            assert seen["scores"][:-1] == [better(finished[index]) for index in range(seen["index"])]
            assert seen["differences"] == 0
            bests = {rule or "": each["best"] for rule, each in zip(rules, standings, strict=True)}
            assert seen["kept"] == {rule: best for rule, best in bests.items() if best is not None}


def test_real_tabs_and_reloads_never_split_a_game(player):
    tabs = [player.open(PILE, 12), player.other_tab().open(PILE, 12)]
    chance, made = random.Random(14), len(DEAD_END_12)
    player.play(DEAD_END_12)
    for action in chance.sample(["undo", "finish", "reload", "rule"] * 2, 8):
        for tab in tabs:
            expect(tab.page.locator("[data-stock]")).to_have_text(str(16 - DEAD_END_12[:made].count("S")))
            tab.expect_score_of(DEAD_END_12[:made])
            tab.press("Escape")
        tab = chance.choice(tabs)
        if action == "undo":
            back = chance.choice([1, made])
            tab.press(*"c" * back)
            made = max(0, made - back)
        elif action == "finish":
            tab.play(DEAD_END_12[made:])
            made = len(DEAD_END_12)
        elif action == "reload":
            tab.reload()
        else:
            tab.toggle("at any time")
            for each in tabs:
                expect(each.figure("Par")).to_have_text(tab.figure("Par").inner_text())
    expect(player.panel(PILE).locator("dd")).to_have_text(["290", "1", "0"])
