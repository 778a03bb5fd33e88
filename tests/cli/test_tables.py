"""TriPeaks and tables of any shape, in `solve` and `verify`."""

import csv
import io
import json
import re
from statistics import mean

import pytest

import dealproof
from tests.harness import assert_refused
from tests.own_layouts import ndjson

PYRAMID = {"covered_by": [[1, 2], [3, 4], [4, 5], [], [], []], "stock": 9, "wrap": False}
SHAPES = {
    "a pyramid": PYRAMID,
    "the peaks with a short stock": {"stock": 12},
    "the peaks from two decks": {"stock": 40},
    "fixed cards and no stock": {"covered_by": [[], []], "table": ["2H", "2H"], "stock": 0},
}


@pytest.fixture
def table(tmp_path):
    def table(shape):
        (tmp_path / "level.json").write_text(json.dumps(shape))
        return "--table", tmp_path / "level.json"

    return table


def figures(rows):
    return [[row[name] for name in ("verdict", "solution", "par", "chance", "fewest_left")] for row in rows]


def test_the_summary_answers_a_designers_first_question(run, table):
    result = run("verify", *table({"stock": 12}), "--seeds", "1..60", "--jobs", 1)
    assert result.rows == list(dealproof.game("tripeaks", table={"stock": 12}).verify(range(1, 61)))
    misses = [row["fewest_left"] for row in result.rows if row["verdict"] == "unclearable"]
    assert f"{60 - len(misses)} clearable ({1 - len(misses) / 60:.1%})" in result.stderr
    assert f"chance  mean {mean(row['chance'] for row in result.rows):.3g}\n" in result.stderr
    assert f"{min(misses)} to {max(misses)}, mean {mean(misses):.1f}" in result.stderr
    assert re.search(rf"1 left +{misses.count(1)} ", result.stderr) and "not worked out" not in result.stderr


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["rows.csv", "rows.ndjson"])
def test_a_row_of_a_shape_is_read_back_by_its_layout_and_not_by_its_seed(run, table, tmp_path, shape, name):
    args = ["verify", *table(SHAPES[shape])]
    rows = run(*args, "--seeds", "1..5").rows
    run(*args, "--seeds", "1..5", "--out", tmp_path / name)
    again = run("verify", tmp_path / name)
    assert figures(again.rows) == figures(rows) and "Not read" not in again.stderr
    assert [(row["seed"], row["label"]) for row in again.rows] == [(None, str(seed)) for seed in range(1, 6)]
    assert run(*args, tmp_path / name).rows == rows


@pytest.mark.parametrize("shape", SHAPES)
def test_solve_reads_back_what_it_draws(run, table, shape):
    args = ["solve", *table(SHAPES[shape]), "--seed", 3, "--stock-rule", "when-stuck"]
    (proof,) = run(*args, "--format", "json").rows
    again = run("solve", "-", "--format", "json", stdin=run(*args).stdout)
    assert again.rows == [proof | {"seed": None}] and "Not read" not in again.stderr
    assert ("an ace takes only a two" in again.stderr) == (shape == "a pyramid")


@pytest.mark.parametrize("what", [["--game", "golf"], ["--game", "neighbour-pile"], ["--game", "tripeaks"], None])
@pytest.mark.parametrize("name", ["pack.csv", "pack.ndjson"])
def test_verify_reads_a_pack_of_levels(run, table, tmp_path, what, name):
    args = ["levels", *(what or table({"stock": 18})), "--count", 3, "--chance", "0.1..0.05", "--jobs", 1]
    levels = run(*args, "--format", "ndjson").rows
    run(*args, "--out", tmp_path / name)
    again = run("verify", tmp_path / name)
    for level, row in zip(levels, again.rows, strict=True):
        assert all(row[field] == level[field] for field in ("game", "stock_rule", "solution", "par", "chance"))
    assert "Not read" not in again.stderr and "dealproof's shuffle" not in again.stderr


def test_a_solution_in_csv_is_its_moves_with_spaces(run):
    (row,) = csv.DictReader(io.StringIO(run("verify", "--game", "tripeaks", "--pysol", 1, "--format", "csv").stdout))
    game = dealproof.game("tripeaks")
    assert list(map(int, row["solution"].split())) == game.prove(game.pysol(1)).solution and "layout" not in row


@pytest.mark.slow
def test_a_service_proves_layouts_of_any_shape(run, service):
    games = [dealproof.game("tripeaks", table=shape) for shape in SHAPES.values()]
    text = ndjson(dealproof.to_dict(game.prove(1)) for game in games)
    there = service.run("verify", "-", "--url", service.url, "--format", "csv", stdin=text)
    assert there.stdout == run("verify", "-", "--format", "csv", stdin=text).stdout and there.stdout.count("\n") == 5


def test_a_figure_past_the_budget_is_shown_as_not_worked_out(run, table):
    wide = table({"covered_by": [[]] * 64, "stock": 20})
    assert re.search("chance +not worked out: raise --effort", run("solve", *wide, "--seed", 1).stdout)
    assert "not worked out: raise --effort" in run("verify", *wide, "--seeds", 1).stderr


@pytest.mark.parametrize(
    ("shape", "args", "cause"),
    [
        ({"covered_by": [[1], [0]]}, ["--seeds", 1], "level.json: place 0 covers place 1"),
        (PYRAMID | {"wild": 2}, ["--seeds", 1], "unknown field `wild`"),
        (PYRAMID, ["--seeds", 1, "--game", "golf"], "does not apply to golf"),
        (PYRAMID, ["--pysol", 1], "--pysol does not apply to --table"),
        (PYRAMID, ["--seeds", 1, "--url", "127.0.0.1:1"], "do not apply with --url"),
        (PYRAMID, ["-"], "these layouts are not its deals"),
    ],
)
def test_a_wrong_use_of_a_table_is_refused(run, table, shape, args, cause):
    other = json.dumps(dealproof.to_dict(dealproof.game("tripeaks").pysol(1)))
    assert_refused(run("verify", *table(shape), *args, stdin=other), cause)


def test_the_rows_never_replace_the_table(run, table):
    flag, path = table(PYRAMID)
    assert_refused(run("verify", flag, path, "--seeds", 1, "--out", path), "would replace an input")


def test_deal_deals_a_table_by_number_and_refuses_a_daily(run, tmp_path):
    (table := tmp_path / "level.json").write_text('{"covered_by": [[1, 2], [], []], "stock": 6}')
    dealt = json.loads(run("deal", 3, "--table", table, "--format", "json").stdout)
    proof = json.loads(run("solve", "--seed", dealt["seed"], "--table", table, "--format", "json").stdout)
    assert len(dealt["layout"]["table"]) == 3 and (proof["layout"], proof["verdict"]) == (dealt["layout"], "clearable")
    assert_refused(run("deal", "--table", table), "--table deals practice numbers")


def test_a_solution_that_opens_with_a_turn_stays_text_in_a_spreadsheet(run):
    flags = "verify", "--game", "tripeaks", "--seeds", "1..30"
    solutions = [" ".join(map(str, row["solution"] or [])) for row in run(*flags).rows]
    cells = [row["solution"] for row in csv.DictReader(run(*flags, "--format", "csv").stdout.splitlines())]
    assert cells == ["'" + each if each.startswith("-1") else each for each in solutions] != solutions
