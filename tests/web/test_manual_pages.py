from playwright.sync_api import expect

from tests.harness import ADMIN, ROOT
from tests.manual import ADDRESS, examples


def test_the_front_end_guide_runs_from_another_origin(player, service):
    code = "\n".join(examples(ROOT / "docs/front-ends.md", "js")).replace(ADDRESS, service.url)
    player.page.goto(service.url.replace("127.0.0.1", "localhost") + "/healthz")
    run = f"async () => {{ const held = []; console.assert = (is) => held.push(is);\n{code}\nreturn held; }}"
    assert player.page.evaluate(run) == [True] * code.count("console.assert(")
    player.errors.clear()  # The guide asks for one illegal move, and Chromium logs its 422.


def test_the_api_docs_show_the_routes_under_their_policy_and_filter_them_by_any_word(player):
    paths = list(player.service.http.get("/openapi.json").json()["paths"])
    player.page.goto("/docs")
    shown = player.page.locator("[data-path]")
    expect(player.page.get_by_text("/readyz", exact=True).first).to_be_visible()
    for phrase in ("accordion", "daily", "Golf  DAILY"):
        player.page.get_by_placeholder("Filter the routes").fill(phrase)
        expect(shown).to_have_text([path for path in paths if all(word in path for word in phrase.lower().split())])


def test_the_api_docs_show_a_batchs_rows_with_their_own_type_and_offer_long_ones_as_a_file(player, service):
    page = player.page
    page.route("**/results*", lambda route: route.continue_(headers=route.request.headers | ADMIN))
    page.goto("/docs")
    page.get_by_placeholder("Filter the routes").fill("results")
    route = page.locator(".opblock", has=page.locator('[data-path$="/results"]'))
    route.locator(".opblock-summary-control").click()
    answer = route.locator(".live-responses-table")
    for first, count in [(1, 2), (100, 300)]:
        rows = service.results(batch := service.submit("golf", range={"first": first, "count": count}))
        route.locator("input[type=text]").first.fill(batch)
        route.get_by_role("button", name="Execute").click()
        expect(answer).to_contain_text(rows[:200])
        expect(answer).to_contain_text("content-type: application/x-ndjson")
        expect(answer).not_to_contain_text("parse JSON")
    assert len(answer.inner_text()) < 5000
    with page.expect_download() as download:
        answer.get_by_role("link", name="Download file").click()
    assert download.value.path().read_text() == rows
