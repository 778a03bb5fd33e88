"""Other programs' boards, and what `solve` and `verify` say of the rule that they proved."""

import csv
import json
import os

import pytest

import dealproof as library
from tests.harness import assert_refused, dealproof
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
        ((BOARDS / "ranks-only.json").read_text(), "its cards are numbers"),
        (json.dumps(LAYOUT | {"columns": [[{"rank": 1, "suit": "H"}] * 5] * 7}), "its cards are objects"),
        ((BOARDS / "decks-one-a-line.txt").read_text(), "does not show how it was dealt"),
        (json.dumps([*LAYOUT["stock"]] * 3 + ["AS"] * 4), "does not show how it was dealt"),
        ('<?xml version="1.0"?>\n<deal><card rank="1" suit="H"/></deal>', "this is XML"),
        (json.dumps({"layout": LAYOUT, "wrap": True}), "neighbour-pile or relaxed-golf"),
        (json.dumps({"deals": [LAYOUT], "queensOnKings": False}), "game dead-king-golf"),
        (json.dumps(LAYOUT | {"rules": {"wrap_ranks": "yes"}}), "not the rule of golf"),
    ],
)
def test_a_refusal_says_what_was_found_and_what_to_write(tmp_path, text, cause):
    (tmp_path / "file").write_text(text)
    with pytest.raises(library.BadInput, match=cause):
        GOLF.read(tmp_path / "file")


@pytest.mark.slow
def test_a_file_without_the_wrap_is_proved_only_as_a_game_without_it():
    text = ndjson([{"layout": LAYOUT, "wrap": False}])
    assert_refused(dealproof("verify", "-", stdin=text), "golf or dead-king-golf")
    assert '"unclearable"' in dealproof("verify", "-", "--game", "golf", stdin=text).stdout


@pytest.mark.slow
@pytest.mark.parametrize("command", ["solve", "verify"])
@pytest.mark.parametrize(
    ("what", "program"),
    [
        ([BOARDS / "kpat-1.board"], "KPat"),
        ([BOARDS / "solvitaire-golf-41.json"], "Solvitaire"),
        (["--pysol", "ms1"], "PySolFC"),
    ],
)
def test_a_verdict_names_its_rule_and_without_a_game_the_programs_own(command, what, program):
    plain, chosen = (dealproof(command, *what, *game) for game in ([], ["--game", "golf"]))
    said = plain.stdout + plain.stderr
    assert "ace and king are neighbours" in said and program in said and "--game golf" in said
    said = chosen.stdout + chosen.stderr
    assert "a king takes only a queen" in said and "--game" not in said


@pytest.mark.slow
def test_the_summary_counts_clearable_deals_without_a_band():
    result = dealproof("verify", "--game", "golf", "--seeds", "1..100")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert f"no band {sum(bool(row['solution']) and not row['difficulty'] for row in rows)} more" in result.stderr


@pytest.mark.slow
def test_a_label_is_kept_beside_a_seeds_own_layout_and_solve_keeps_the_seed(service, tmp_path):
    deals = [{"id": f"={seed}", "seed": seed, "layout": library.to_dict(GOLF.prove(seed).layout)} for seed in (5, 6)]
    text = ndjson([*deals, {"seed": 7}])
    for where in [], ["--url", service.url]:
        rows = csv.DictReader(
            service.run("verify", "-", "--game", "golf", "--format", "csv", *where, stdin=text).stdout.splitlines()
        )
        assert [(row["item"], row["label"]) for row in rows] == [("5", "'=5"), ("6", "'=6"), ("7", "")]
    dealt = dealproof("deal", 1, "--format", "json").stdout
    assert json.loads(dealproof("solve", "-", "--format", "json", stdin=dealt).stdout)["seed"] == 256


@pytest.mark.slow
def test_a_name_that_is_not_utf_8_is_a_label_like_any_other(service, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.board")
    path.write_bytes((BOARDS / "kpat-1.board").read_bytes())
    for args in [path], [tmp_path], [tmp_path, "--url", service.url]:
        assert json.loads(service.run("verify", *args).stdout)["label"] == "caf?.board"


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


@pytest.mark.slow
@pytest.mark.parametrize("source", ["112249515", "1005616798"])
def test_effort_decides_the_largest_published_dead_accordion_deals(source):
    (line,) = [row for row in (DATA / "accordion-lines.csv").read_text().splitlines() if source in row]
    board, args = line.split(",")[3], ["solve", "-", "--game", "accordion"]
    assert "higher --effort" in dealproof(*args, stdin=board).stdout
    result = dealproof(*args, "--effort", 20, "--format", "json", stdin=board)
    proof = json.loads(result.stdout)
    assert (proof["verdict"], proof["best"]) == ("unclearable", 2) and "positions searched" in result.stderr
