import pytest
from playwright.sync_api import expect

from tests.harness import ADMIN, ROOT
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


@pytest.mark.parametrize("seeds", [2, 300])
def test_the_api_docs_show_a_batchs_rows_with_their_own_type_and_offer_long_ones_as_a_file(player, service, seeds):
    rows = service.results(batch := service.submit("accordion", range={"first": 1, "count": seeds}))
    page = player.page
    page.route("**/results*", lambda route: route.continue_(headers=route.request.headers | ADMIN))
    page.goto("/docs")
    route = page.locator(".opblock", has=page.locator('[data-path$="/results"]'))
    route.locator(".opblock-summary-control").click()
    route.locator("input[type=text]").first.fill(batch)
    route.get_by_role("button", name="Execute").click()
    answer = route.locator(".live-responses-table")
    expect(answer).to_contain_text("content-type: application/x-ndjson")
    expect(answer).to_contain_text(rows[:200])
    expect(answer).not_to_contain_text("parse JSON")
    if seeds > 2:
        assert len(answer.inner_text()) < 5000
        with page.expect_download() as download:
            answer.get_by_role("link", name="Download file").click()
        assert download.value.path().read_text() == rows
