"""Other programs' boards, and what `solve` and `verify` say of the rule that they proved."""

import csv
import json
import os
import re

import pytest

import dealproof as library
from tests.harness import assert_refused
from tests.own_layouts import ndjson
from tests.reference import DATA

BOARDS = DATA / "boards"
GOLF = library.game("golf")
LAYOUT = library.to_dict(GOLF.read(BOARDS / "kpat-1.board")[0])


@pytest.mark.parametrize(
    ("file", "game", "par"),
    [
        ("kpat-1.board", "golf", None),
        ("kpat-1.board", "relaxed-golf", -3),
        ("kpat-48.board", "golf", -4),
        ("kpat-48.board", "dead-king-golf", 0),
        ("solvitaire-golf-41.json", "golf", None),
        ("empty-pile.board", "relaxed-golf", -3),
        ("empty-pile.json", "relaxed-golf", -3),
    ],
)
def test_a_board_has_its_reference_par(file, game, par):
    game = library.game(game)
    assert [row["par"] for row in game.verify(game.read(BOARDS / file))] == [par]


def test_solvitaires_numbered_ranks_and_an_empty_pile_give_the_same_cards(tmp_path):
    text = (BOARDS / "solvitaire-golf-41.json").read_text()
    for letter, number in zip("AJQK", ["1", "11", "12", "13"], strict=True):
        text = text.replace(f'"{letter}', f'"{number}')
    (tmp_path / "numbered.json").write_text(text)
    assert GOLF.read(tmp_path / "numbered.json") == GOLF.read(BOARDS / "solvitaire-golf-41.json")
    (tmp_path / "two").write_text(2 * (BOARDS / "empty-pile.board").read_text())
    assert GOLF.read(tmp_path / "two") == 2 * GOLF.read(BOARDS / "kpat-1.board")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((BOARDS / "ranks-only.json").read_text(), "a rank and then a suit.*got `int`"),
        (
            json.dumps(LAYOUT | {"columns": [[{"rank": 1, "suit": "H"}] * 5] * 7}),
            "a rank and then a suit.*got `object`",
        ),
        ((BOARDS / "decks-one-a-line.txt").read_text(), "does not show how it was dealt"),
        (json.dumps([*LAYOUT["stock"]] * 3 + ["AS"] * 4), "does not show how it was dealt"),
        ('<?xml version="1.0"?>\n<deal><card rank="1" suit="H"/></deal>', "line 1: '<.xml.* is not a seed"),
        (json.dumps({"layout": LAYOUT, "wrap": True}), "neighbour-pile or relaxed-golf"),
        (json.dumps({"deals": [LAYOUT], "queensOnKings": False}), "game dead-king-golf"),
        (json.dumps(LAYOUT | {"rules": {"wrap_ranks": "yes"}}), "not the rule of golf"),
    ],
)
def test_a_refusal_says_what_was_found_and_what_to_write(tmp_path, text, cause):
    (tmp_path / "file").write_text(text)
    with pytest.raises(library.BadInput, match=cause):
        GOLF.read(tmp_path / "file")


def test_a_file_without_the_wrap_is_proved_only_as_a_game_without_it(run):
    text = ndjson([{"layout": LAYOUT, "wrap": False}])
    assert_refused(run("verify", "-", "--game", "neighbour-pile", stdin=text), "golf or dead-king-golf")
    assert '"unclearable"' in run("verify", "-", "--game", "golf", stdin=text).stdout


@pytest.mark.parametrize("command", ["solve", "verify"])
@pytest.mark.parametrize(
    "what",
    [[BOARDS / "kpat-1.board"], [BOARDS / "solvitaire-golf-41.json"], [BOARDS / "empty-pile.json"], ["--pysol", "ms1"]],
)
def test_another_programs_cards_need_a_game_and_their_verdict_names_its_rule(run, command, what):
    plain, chosen = (run(command, *what, *game) for game in ([], ["--game", "golf"]))
    assert (plain.returncode, plain.stdout) == (1, "")
    assert re.search("--game golf .*a king takes only a queen", plain.stderr) and "accordion" not in plain.stderr
    assert re.search("--game relaxed-golf .*ace and king are neighbours", plain.stderr)
    assert chosen.returncode == 0 and "a king takes only a queen" in chosen.stdout + chosen.stderr


def test_the_summary_counts_clearable_deals_without_a_band(run):
    result = run("verify", "--game", "golf", "--seeds", "1..100", "--jobs", 1)
    assert (
        f"no band {sum(bool(row['solution']) and not row['difficulty'] for row in result.rows)} more" in result.stderr
    )
    seed = next(row["seed"] for row in result.rows if row["solution"] and not row["difficulty"])
    assert "without turning the stock while a card fits" in run("solve", "--game", "golf", "--seed", seed).stdout


@pytest.mark.slow
def test_a_label_is_kept_beside_a_seeds_own_layout_and_solve_keeps_the_seed(service, run):
    deals = [{"id": f"={seed}", "seed": seed, "layout": library.to_dict(GOLF.prove(seed).layout)} for seed in (5, 6)]
    text = ndjson([*deals, {"seed": 7}])
    for where in [], ["--url", service.url]:
        rows = csv.DictReader(
            service.run("verify", "-", "--game", "golf", "--format", "csv", *where, stdin=text).stdout.splitlines()
        )
        assert [(row["item"], row["label"]) for row in rows] == [("5", "'=5"), ("6", "'=6"), ("7", "")]
    dealt = run("deal", 1, "--format", "json").stdout
    assert json.loads(run("solve", "-", "--format", "json", stdin=dealt).stdout)["seed"] == 256


@pytest.mark.slow
def test_a_name_that_is_not_utf_8_is_a_label_like_any_other(service, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.board")
    path.write_bytes((BOARDS / "kpat-1.board").read_bytes())
    for args in [path], [tmp_path], [tmp_path, "--url", service.url]:
        assert json.loads(service.run("verify", *args, "--game", "golf").stdout)["label"] == "caf?.board"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkfifo, "a pipe"),
        (lambda path: path.symlink_to(path.parent), "leads back"),
        (lambda path: path.symlink_to(path), "a broken link"),
    ],
)
def test_a_folder_with_a_pipe_or_a_loop_is_refused_at_once(tmp_path, make, cause):
    make(tmp_path / "odd")
    with pytest.raises(library.BadInput, match=cause):
        GOLF.read(tmp_path)


@pytest.mark.parametrize("source", ["112249515", "1005616798"])
def test_effort_decides_the_largest_published_dead_accordion_deals(run, caplog, source):
    (line,) = [row for row in (DATA / "accordion-lines.csv").read_text().splitlines() if source in row]
    board, args = line.split(",")[3], ["solve", "-", "--game", "accordion"]
    assert "higher --effort" in run(*args, stdin=board).stdout
    result = run(*args, "--effort", 20, "--format", "json", stdin=board)
    proof = json.loads(result.stdout)
    assert (proof["verdict"], proof["best"]) == ("unclearable", 2) and "positions searched" in caplog.text
