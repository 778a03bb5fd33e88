from playwright.sync_api import expect

from tests.harness import ROOT
from tests.manual import ADDRESS, examples


def test_the_front_end_guide_runs_from_another_origin(player, service):
    code = "\n".join(examples(ROOT / "docs/front-ends.md", "js")).replace(ADDRESS, service.url)
    player.page.goto(service.url.replace("127.0.0.1", "localhost") + "/healthz")
    run = f"async () => {{ const held = []; console.assert = (is) => held.push(is);\n{code}\nreturn held; }}"
    assert player.page.evaluate(run) == [True] * code.count("console.assert(")
    player.errors.clear()  # The guide asks for one illegal move, and Chromium logs its 422.


def test_the_api_docs_show_the_routes_under_their_policy(player):
    player.page.goto("/docs")
    expect(player.page.get_by_text("/readyz", exact=True).first).to_be_visible()
