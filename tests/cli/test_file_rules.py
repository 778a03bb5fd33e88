"""What a file says of its game and rules is followed, and whatever else it says is named."""

import json

import pytest

import dealproof
from tests.harness import ADMIN, assert_refused
from tests.own_layouts import ndjson, own_layout
from tests.reference import DATA

FILES = DATA / "files"


@pytest.mark.parametrize("name", ["rows.csv", "rows.ndjson"])
def test_rows_are_verified_again_under_their_own_game_and_rule(run, tmp_path, name):
    run("verify", "--seeds", 777000222, "--game", "golf", "--stock-rule", "when-stuck", "--out", tmp_path / name)
    again = run("verify", tmp_path / name)
    assert [(row["game"], row["stock_rule"], row["verdict"]) for row in again.rows] == [
        ("golf", "when-stuck", "unclearable")
    ]
    assert "Not read" not in again.stderr
    line = f"{name}: line {2 if name.endswith('csv') else 1}"
    assert_refused(run("verify", tmp_path / name, "--game", "relaxed-golf"), f"{line}: its 'game' is 'golf'")
    assert_refused(run("verify", tmp_path / name, "--stock-rule", "any-time"), f"{line}: its 'stock_rule' is")


@pytest.mark.parametrize("flags", [[], ["--game", "relaxed-golf"], ["--stock-rule", "when-stuck"]])
@pytest.mark.parametrize("command", [["verify"], ["solve", "--format", "json"]])
def test_a_layouts_own_game_and_rule_are_followed(run, command, flags):
    (row,) = run(*command, FILES / "stock-rule-in-file.json", *flags).rows
    assert (row["game"], row["stock_rule"], row["verdict"]) == ("relaxed-golf", "when-stuck", "unclearable")


def test_the_library_plays_a_layout_by_its_files_rule():
    game = dealproof.game("relaxed-golf")
    (layout,) = game.read(FILES / "stock-rule-in-file.json")
    assert game.prove(layout).stock_rule == game.replay(layout, "").stock_rule == "when-stuck"
    assert [row["stock_rule"] for row in game.verify([1, layout, 2])] == ["any-time", "when-stuck", "any-time"]
    with pytest.raises(dealproof.BadInput, match="to_dict"):
        game.prove(layout, stock_rule="any-time")
    assert game.prove(dealproof.to_dict(layout), stock_rule="any-time").stock_rule == "any-time"
    with pytest.raises(dealproof.BadInput, match="its 'game' is 'relaxed-golf', but golf"):
        dealproof.game("golf").read(FILES / "stock-rule-in-file.json")


def test_a_batch_does_not_prove_a_layout_under_another_rule_than_its_own(service):
    layouts = [json.loads((FILES / "stock-rule-in-file.json").read_text())]
    body = {"game": "relaxed-golf", "kind": "layouts", "layouts": layouts}
    assert "its 'stock_rule' is 'when-stuck'" in service.http.post("/v1/batches", json=body, headers=ADMIN).text
    assert json.loads(service.results(service.submit(**body, stock_rule="when-stuck")))["verdict"] == "unclearable"


@pytest.mark.parametrize(
    "text",
    [
        "Seed;Game;Stock Rule\n5;Relaxed Golf;When stuck\n",
        'Seed,Game,"Stock\nrule"\n5,Relaxed Golf,When stuck\n',
        '{"seed": 5, "settings": {"game": "relaxed-golf", "rules": [{"stockRule": "when_stuck"}]}}',
        '{"game": "relaxed-golf", "stock_rule": "when-stuck", "deals": [{"seed": 5}]}',
    ],
)
def test_a_game_and_a_rule_count_however_they_are_written(run, text):
    (row,) = run("verify", "-", stdin=text).rows
    assert (row["game"], row["stock_rule"], row["seed"]) == ("relaxed-golf", "when-stuck", 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seed,game\n1,golf\n2,relaxed-golf\n", "line 3: this is relaxed-golf any-time, and those before it are golf"),
        ("seed,game\n1,golf\n2,\n", "line 3: this is neighbour-pile"),
        ("seed,stock_rule\n1,when-stuck\n2,any-time\n", "one game under one rule"),
        ("seed,game\n1,klondike\n", "line 2: its game 'klondike' is none of"),
        ("seed,stock_rule\n1,never\n", "line 2: stock_rule must be"),
        ("seed,settings.wrap\n1,FALSE\n", "choose the game golf or dead-king-golf"),
        (ndjson([{"layout": own_layout(1, "tripeaks"), "wrap": False}]), "give the layout that `wrap`"),
        (ndjson([{"layout": own_layout(1, "tripeaks") | {"bombs": [3]}}]), "unknown field `bombs`"),
        ('{"covered_by": [[]], "stock": 3}', "--table FILE"),
    ],
)
def test_a_rule_that_cannot_be_followed_is_refused(run, text, cause):
    assert_refused(run("verify", "-", stdin=text), cause)


def test_a_rule_field_counts_at_any_depth(run):
    path = FILES / "wrap-under-settings.json"
    assert_refused(run("verify", path, "--game", "relaxed-golf"), "its 'settings.wrap' is false")
    result = run("verify", path, "--game", "golf")
    assert result.rows[0]["game"] == "golf" and "Not read" not in result.stderr


@pytest.mark.parametrize("command", ["verify", "solve"])
def test_special_cards_are_refused_until_their_field_is_renamed(run, command):
    text = (FILES / "bombs-beside-layout.json").read_text()
    result = run(command, "-", stdin=text)
    assert_refused(result, "line 1: its 'bombs' is not read")
    assert "`specials`" in result.stderr and "rename" in result.stderr
    result = run(command, "-", stdin=text.replace("bombs", "art"))
    assert "clearable" in result.stdout and "'art.at', 'art.turns'." in result.stderr


def test_a_batch_refuses_special_cards(service):
    body = {
        "game": "tripeaks",
        "kind": "layouts",
        "layouts": [json.loads((FILES / "bombs-beside-layout.json").read_text())],
    }
    answer = service.http.post("/v1/batches", json=body, headers=ADMIN)
    assert answer.status_code == 422 and "its 'bombs' is not read" in answer.text


def read(tmp_path, text):
    (tmp_path / "level").write_text(text)
    return dealproof.game("tripeaks").read(tmp_path / "level")


def beside_a_layout(fields):
    return json.dumps({"layout": own_layout(1, "tripeaks")} | fields)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (beside_a_layout({"wild_cards": 2}), "wild_cards"),
        (beside_a_layout({"numJokers": 1}), "numJokers"),
        (beside_a_layout({"WILDCARDS": True}), "WILDCARDS"),
        (beside_a_layout({"specials": [{"place": 3, "kind": "wild"}]}), "specials"),
        (beside_a_layout({"extras": {"cards": [{"isLocked": False}, {"isLocked": True}]}}), "isLocked"),
        (beside_a_layout({"locks": [0]}), "locks"),
        (beside_a_layout({"zap": {"x": 0}}), "zap"),
        (beside_a_layout({"bomb_place": 0}), "bomb_place"),
        (beside_a_layout({f"note{at}": 1 for at in range(300)} | {"modifier2": "ice"}), "modifier2"),
        ('{"jokers": 2, "deals": [{"seed": 1}]}', "jokers"),
        ('seed,"Time\nbombs"\n1,\n2,3\n', "Time bombs"),
        ("Jokers: 2\ntable 0:7H\ncovered by none\npile 8H\nstock 2C\n", "text: Jokers: N"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_field_of_special_cards_is_refused_however_it_is_written(tmp_path, text, name):
    with pytest.raises(dealproof.BadInput, match=f"its '{name}' is not read"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        beside_a_layout(
            {"clock": 9, "blocks": [1], "unlocked_at": 3, "unlockLevel": 2, "wilderness": "a", "note": "wild"}
        ),
        beside_a_layout(
            {"bombs": [], "locks": {}, "wild": None, "jokers": 0, "modifiers": {"zap": False}, "special": ""}
        ),
        "seed,jokers,wild,locks\n1,0,FALSE,[]\n",
        "Wild West 2\ntable 0:7H\ncovered by none\npile 8H\nstock 2C\n",
    ],
    ids=["other words", "empty fields", "empty cells", "a title"],
)
def test_other_unread_fields_are_only_named(tmp_path, text):
    with pytest.warns(UserWarning, match="Not read"):
        assert len(read(tmp_path, text)) == 1


def test_another_programs_seeds_are_said_to_mean_dealproofs_shuffle(run):
    said = run("verify", FILES / "other-programs-seeds.csv").stderr
    assert "A seed means dealproof's shuffle" in said and "'game_type', 'outcome'." in said


@pytest.mark.parametrize(
    ("name", "unread"),
    [("wide-table.csv", "'day39'."), ("board-column.csv", "'board'."), ("seed-with-scores.json", "'scores'.")],
)
def test_a_seed_is_read_whatever_stands_beside_it(run, name, unread):
    result = run("verify", FILES / name)
    assert [row["seed"] for row in result.rows] == [5] and unread in result.stderr
