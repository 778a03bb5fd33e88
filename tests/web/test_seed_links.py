import pytest
from playwright.sync_api import expect

from tests.web.player import ACCORDION, PILE


def open_seeds(player, game, *seeds, query=""):
    player.game, player.seeds = game, seeds
    player.page.goto(f"/play/{game}?seed={','.join(map(str, seeds))}{query}")
    return player


@pytest.mark.parametrize("game", [PILE, "golf"])
def test_a_dailys_seed_is_played_saved_and_shared_as_a_seed_and_nothing_more(player, game):
    daily = player.get(f"{game}/daily")
    seed = daily["seed"]
    expect(open_seeds(player, game, seed).figure("Par")).to_have_text(str(daily["par"]))
    player.play((solution := player.solution())[:5])
    player.reload()
    player.play(solution[5:])
    expect(player.dialog).to_contain_text("A perfect game")
    heading, *_, link = player.shared_text().splitlines()
    assert heading.endswith(f"Seed {seed}") and f"/play/{game}?seed={seed}&" in link
    player.click("New deal")
    player.page.wait_for_url("**number=*")

    expect(player.open(game).button("Undo")).to_be_disabled()
    player.end()
    expect(player.dialog).to_contain_text("Streak: 0 days · Longest: 0")


def test_three_seeds_make_an_accordion_round_that_is_on_no_ladder(player):
    pars = [player.get(f"{ACCORDION}/seeds/{seed}")["par"] for seed in (0, 7, 2**53 - 1)]
    open_seeds(player, ACCORDION, 0, 7, 2**53 - 1).end_round()
    text = player.shared_text()
    assert f"156 piles, par {sum(pars)}" in text and text.endswith(f"?seed=0,7,{2**53 - 1}")
    expect(player.panel(ACCORDION).get_by_role("link", name="Round 1")).to_be_visible()
    expect(open_seeds(player, ACCORDION, 7).page.get_by_role("alert")).to_contain_text("takes 3 seeds, with commas")


def test_a_seed_is_dealt_only_under_a_rule_that_can_clear_it(player):
    def verdicts(seed):
        return [player.get(f"{PILE}/seeds/{seed}", stock_rule=rule)["verdict"] for rule in ("when-stuck", "any-time")]

    seed = next(seed for seed in range(100) if verdicts(seed) == ["unclearable", "clearable"])
    alert = open_seeds(player, PILE, seed).page.get_by_role("alert")
    expect(alert).to_contain_text(f"Seed {seed} cannot be cleared in Neighbour Pile if the stock is turned only when")
    player.page.get_by_role("link", name="Turn the stock at any time").click()
    player.click("Pause and settings")
    switch = player.page.get_by_role("switch", name="at any time")
    switch.click()
    expect(player.dialog).to_contain_text("cannot be cleared")
    expect(switch).to_be_checked()
