"""A designer opens a file of levels and plays them."""

import csv
import io
import json
import random

import pytest
from playwright.sync_api import expect

from tests.harness import ROOT, dealproof
from tests.manual import examples
from tests.web.player import PEAKS, PILE

# The seven is under both sixes. The run 6 7 is possible only after the turned five has taken the other six.
SMALL = {"table": ["7H", "6S", "6S"], "covered_by": [[1, 2], [], []], "pile": "5D", "stock": ["5D", "KC"]}
SOLUTION = [1, -1, 2, 0]
BOMB = {"specials": [{"place": 0, "kind": "bomb", "moves": 5}]}

DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "level.json"));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def make_pack(game, form):
    made = dealproof("levels", "--game", game, "--count", 3, "--chance", "0.5..0.1", "--format", form)
    assert made.returncode == 0, made.stderr
    return made.stdout


@pytest.fixture(scope="module")
def pack():
    return [json.loads(line) for line in make_pack(PEAKS, "ndjson").splitlines()]


def choose(player, name):
    player.page.get_by_role("link", name=name).click()
    expect(player.page.get_by_role("banner")).to_contain_text(name)


def open_level(player, level):
    player.open_file(json.dumps(level, indent=2), "level.json").score.wait_for()


def test_a_level_of_a_pack_shows_its_figures_is_played_and_counts_for_nothing(player, pack):
    player.panel(PILE)
    player.page.get_by_role("link", name="Play your own level").click()
    player.open_file("\n".join(map(json.dumps, pack)))
    expect(player.page.get_by_role("listitem")).to_contain_text([row["difficulty"].title() for row in pack])
    choose(player, "Level 2")
    expect(player.page.locator("main dd")).to_have_text(["28", str(pack[1]["par"]), f"{pack[1]['chance']:.1%}", "0"])
    player.play(pack[1]["solution"])
    expect(player.dialog).to_contain_text("A perfect game")
    player.page.get_by_role("link", name="Next level").press("Enter")
    expect(player.page).to_have_title("TriPeaks · Level 3")
    player.click("Solution")
    player.watch_to_the_end()
    expect(player.score).to_have_text(str(pack[2]["par"]))
    player.click("Done")
    player.toggle("at any time")
    expect(player.page.get_by_role("banner")).to_contain_text("When-stuck")
    player.page.get_by_role("link", name="All levels").press("Enter")
    expect(player.page.get_by_role("link", name="Level 3")).to_be_focused()
    assert player.page.evaluate("Object.keys(localStorage)") == ["dealproof/1/format"]


def test_a_pack_opens_however_it_was_saved(player, pack):
    written = make_pack(PEAKS, "csv")
    header, *rows = csv.reader(io.StringIO(written))

    def saved(separator, *rows, **options):
        csv.writer(text := io.StringIO(), delimiter=separator, **options).writerows(rows)
        return text.getvalue()

    blank = [""] * len(header)
    commas = [[cell.replace(".", ",") for cell in row] for row in rows]
    forms = [
        written,
        saved(";", ["My pack"], blank, [name.title() for name in header], commas[0], blank, *commas[1:], []).encode(
            "utf-8-sig"
        ),
        saved("\t", header, *rows).encode("utf-16"),
        saved(",", header[::-1], *(row[::-1] for row in rows), quoting=csv.QUOTE_ALL).rstrip(),
        saved(",", ["My\npack"], ["Best\ntime", *header, "Any\nremark"], *(["", *row] for row in rows)),
        json.dumps(pack, indent=2).encode("utf-8-sig"),
        "\r\n\r\n".join(map(json.dumps, pack)) + "\r\n\r\n",
    ]
    for number, form in enumerate(forms):
        player.open_file(form, f"form-{number}")
        expect(player.page.get_by_role("heading", level=2)).to_have_text(f"form-{number}: 3 levels")
        expect(player.page.get_by_role("listitem").last).to_contain_text(f"{100 * pack[2]['chance']:.3g}%")
        choose(player, "Level 3")
        expect(player.message).to_have_text("This level can be cleared.")
        expect(player.page.locator("[data-pile]")).to_have_attribute("data-pile", pack[2]["layout"]["pile"])
        player.page.go_back()
        player.button("Open a file").wait_for()


@pytest.mark.parametrize(("game", "title"), [("golf", "Golf"), (PILE, "Neighbour Pile")])
def test_a_pack_of_a_game_with_columns_is_played_by_that_games_rules(player, game, title):
    *_, row = csv.DictReader(io.StringIO(written := make_pack(game, "csv")))
    choose(player.open_file(written, "pack.csv"), "Level 3")
    expect(player.page).to_have_title(f"{title} · Level 3")
    player.play(row["solution"])
    expect(player.dialog).to_contain_text("A perfect game")
    expect(player.score).to_have_text(row["par"])


def test_a_dropped_layout_with_repeated_cards_is_played_by_its_hints_and_the_game_under_it_is_kept(player):
    player.open(PEAKS, 1).play(moves := player.solution()[:3])
    player.page.evaluate(DROP, json.dumps({"seed": 256, "layout": SMALL}))
    expect(player.page).to_have_title("TriPeaks · level.json")
    expect(player.score).to_have_text("3")
    for _ in SOLUTION:
        player.press("h")
        expect(player.message).to_contain_text("Hint:")
        player.press("Space")
    expect(player.dialog).to_contain_text("Cleared at par, with 1 stock card to spare")
    player.page.evaluate("history.go(-2)")
    expect(player.page).to_have_title("TriPeaks · Practice 1")
    player.expect_score_of(moves)


def test_the_manuals_file_is_played(player):
    player.open_file(*examples(ROOT / "docs/client.md", "json"))
    expect(player.page).to_have_title("TriPeaks · First steps")
    player.play(SOLUTION)
    expect(player.dialog).to_contain_text("A perfect game")


def test_a_level_keeps_its_own_wrap_and_stock_rule_and_says_when_it_cannot_be_cleared(player):
    layout = {"table": ["AH", "QS"], "covered_by": [[], []], "pile": None, "stock": ["KD", "7C"], "wrap": False}
    open_level(player, layout | {"stock_rule": "when-stuck"})
    expect(player.message).to_have_text("This level cannot be cleared.")
    expect(player.page.locator("main dd")).to_have_text(["2", "–", "0%", "1"])
    player.click("Solution")
    expect(player.message).to_contain_text("There is no solution to watch")
    player.play([0])
    expect(player.message).to_have_text("Aces and kings are not neighbours in this game.")
    player.play([-1])
    expect(player.message).to_contain_text("still fits")
    player.play([1, -1])
    expect(player.dialog).to_contain_text("1 card left. This deal cannot be cleared.")


def test_figures_past_the_budget_are_not_worked_out_and_the_files_solution_still_plays(player):
    """The answers are staged: which tables exhaust the solver's budget changes as the solver improves."""
    unknown = {"verdict": "unknown", "solution": None, "undo": None, "safe": None}
    figures = dict.fromkeys(["par", "chance", "difficulty", "fewest_left"])
    proof = player.service.http.post(f"/v1/{PEAKS}/prove", json={"layout": SMALL}).json()
    player.page.route("**/prove", lambda route: route.fulfill(json=proof | unknown | figures))
    player.page.route("**/solve", lambda route: route.fulfill(json=unknown))
    open_level(player, SMALL)
    expect(player.page.locator("main dd")).to_have_text(["3", *["not worked out"] * 3])
    expect(player.message).to_contain_text("was not worked out. To work out more, raise the effort")
    player.toggle("losing move")
    player.press("h")
    expect(player.message).to_have_text("No way to clear it was found from here.")
    player.play(SOLUTION)
    expect(player.dialog).to_contain_text("Par was not worked out")

    open_level(player, SMALL | {"solution": SOLUTION})
    player.click("Solution")
    player.watch_to_the_end()
    expect(player.score).to_have_text("-1")

    player.page.unroute("**/prove")
    open_level(player, SMALL)
    player.click("Hint")
    expect(player.message).to_contain_text("How many moves to take back was not worked out")


def test_a_files_win_rate_and_close_are_shown_and_an_estimate_has_its_margin(player):
    layout = json.dumps(SMALL).replace('"', '""')
    rows = [f'Exact;0,625;25%;0;;0,7;"{layout}"', f'Estimate;0.4012;0.1;0.009604;10000;0.7;"{layout}"']
    player.open_file("\n".join(["label;win_rate;close;margin;games;skill;layout", *rows]), "pack.csv")
    expect(player.page.get_by_role("listitem")).to_have_text(["Exact Wins 62.5%", "Estimate Wins 40.1% ±0.96%"])
    for name, win_rate, close in [("Exact", "62.5%", "25%"), ("Estimate", "40.1% ±0.96%", "≈10%")]:
        choose(player, name)
        expect(player.figure("Win rate")).to_have_text(win_rate)
        expect(player.figure("Close")).to_have_text(close)
        expect(player.message).to_have_text("This level can be cleared.")
        player.page.go_back()


def test_a_pack_of_as_many_levels_as_can_be_made_opens_and_its_list_keeps_its_place(player):
    player.open_file(f"{json.dumps(SMALL)}\n" * 20_000)
    # Playwright's own selectors are slow on so long a page.
    player.page.wait_for_function("() => document.querySelector('h2')?.textContent === 'pack.ndjson: 20000 levels'")
    player.page.evaluate("document.querySelector('ol:last-child li:last-child a').click()")
    expect(player.page).to_have_title("TriPeaks · Level 20000")
    player.page.get_by_role("link", name="All levels").click()
    player.page.wait_for_function("""() => {
        const {top, bottom} = document.activeElement.getBoundingClientRect();
        return document.activeElement.hash === "#20000" && top >= 0 && bottom <= innerHeight + 1;
    }""")


def test_a_label_stays_text_and_what_was_not_used_is_named(player):
    label = '<img src=x onerror="console.error(1)">'
    open_level(player, SMALL | {"name": label, "music": [1], "solution": [1, 2, 0]})
    expect(player.page.get_by_role("banner")).to_contain_text(label)
    expect(player.message).to_contain_text("which were not read: music. The file’s solution does not clear it.")
    player.page.go_back()
    expect(player.page.get_by_role("listitem")).to_have_text(label)
    expect(player.page.locator("img")).to_have_count(0)


def test_the_apostrophe_that_keeps_a_cell_from_being_a_formula_is_not_part_of_it(player):
    layout = json.dumps(SMALL | {"pile": "9D", "stock": ["5D", "5C"]}).replace('"', '""')
    player.open_file(f"label,solution,layout\n'=Brook,'-1 1 -1 2 0,\"{layout}\"", "pack.csv")
    expect(player.page).to_have_title("TriPeaks · =Brook")
    expect(player.message).to_have_text("This level can be cleared.")


def test_fields_are_read_as_the_commands_read_them(player):
    others = {"jokers": 0, "bombs": [], "hasLocks": False, "clock": 60, "wrapRanks": "yes"}
    open_level(player, {"Layout": SMALL, "name": "Cave", "id": "c1", "stockRule": "when-stuck"} | others)
    expect(player.page.get_by_role("banner")).to_contain_text("c1 · Gentle · When-stuck")


def test_a_bad_file_is_explained(player, tmp_path):
    def refusal(layout):
        return player.service.http.post(f"/v1/{PEAKS}/prove", json={"layout": layout}).json()["detail"]

    bad_layouts = [SMALL | {"covered_by": [[1], [0], []]}, SMALL | {"pile": "1X"}, SMALL | {"music": [1]}, [1]]
    for content, words in [
        *((json.dumps({"layout": layout}), refusal(layout)) for layout in bad_layouts),
        (" \n", "no levels in it"),
        ("[]", "no levels in it"),
        ("[null]", "A level is an object"),
        ('{"table": [', "The file is not valid JSON"),
        ('{"level": 1}\n\n{"level": 2', "Line 3 is not valid JSON"),
        ("layout\nsomething", "Its layout is not valid JSON"),
        ("level,seed\n1,256", "a “layout” column"),
        (random.Random(1).randbytes(5000), "Save it as UTF-8"),
        ('{"game": "tripeaks", "seed": 256}', "never by its seed"),
        ('{"covered_by": [[1], []], "stock": 12}', "dealproof levels --table"),
        ('{"columns": []}', "must be one of: neighbour-pile, golf"),
        ('{"game": "accordion", "layout": {"line": []}}', "A level of accordion cannot be played here"),
        ('{"at": [{"x": 0, "y": 0}], "table": [null], "stock": []}', "dealproof levels --table"),
        (json.dumps(SMALL | BOMB), "“dealproof solve”, “dealproof verify” and “dealproof playtest” take it"),
        (json.dumps({"layout": SMALL | BOMB}), "It has special cards"),
        (json.dumps({"layout": SMALL, "bombs": [{"at": 2, "turns": 1}]}), "Its “bombs” is not read"),
        (json.dumps(SMALL | {"extras": {"lockedCards": [0]}}), "Its “locked_cards” is not read"),
        (json.dumps({"layout": SMALL, "wrap": False}), "Its “wrap” is false, which is not the rule"),
        (json.dumps(SMALL | {"wrap": False, "rules": {"aceKingWrap": 1}}), "Its “rules.ace_king_wrap” is 1"),
        ('{"game": "dead-king-golf", "columns": [], "queens_on_kings": true}', "Its “queens_on_kings” is true"),
        (json.dumps(SMALL | {"remark": "Défi"}, ensure_ascii=False).encode("cp1252"), "Save it as UTF-8"),
        ("{}\n" * 20_001, "at most 20,000 levels"),
    ]:
        player.open_file(content, "bad.json")
        expect(player.page.get_by_role("alert")).to_contain_text(words)
    with (huge := tmp_path / "huge.json").open("wb") as sparse:
        sparse.truncate(400_000_001)
    player.page.locator("[type=file]").set_input_files(huge)
    expect(player.page.get_by_role("alert")).to_contain_text("at most 400 MB")
    player.forgive_failed_requests()
