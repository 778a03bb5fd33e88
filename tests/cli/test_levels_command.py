import csv
import json

import pytest

import dealproof as library
from tests.harness import assert_refused, dealproof, rows

CURVE = "--count", 20, "--chance", "0.5..0.1"
SHAPE = {"covered_by": [[place + 6, place + 7] for place in range(6)] + [[]] * 7, "stock": 9}


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.json").write_text(json.dumps(SHAPE))
    return tmp_path / "table.json"


def test_the_curve_is_geometric_and_the_pack_is_the_librarys():
    result = dealproof("levels", "--game", "tripeaks", "--count", 3, "--chance", "80%..0.2", "--first-seed", 7)
    pack = library.game("tripeaks").levels([0.8, 0.4, 0.2], first_seed=7)
    assert rows(result) == list(map(library.to_dict, pack))
    assert f"--first-seed {max(level.seed for level in pack) + 1}" in result.stderr


@pytest.mark.parametrize(("game", "name"), [("golf", "a.csv"), ("tripeaks", "a.csv"), ("tripeaks", "a.ndjson")])
def test_verify_reads_a_pack_back_with_no_flags(tmp_path, table, game, name):
    which = ("--table", table) if game == "tripeaks" else ("--game", game)
    out = tmp_path / name
    assert dealproof("levels", *which, *CURVE, "--stock-rule", "when-stuck", "--out", out).returncode == 0
    lines = out.read_text().splitlines()
    pack = list(csv.DictReader(lines) if name.endswith("csv") else map(json.loads, lines))
    checked = dealproof("verify", out)
    for field in "game", "stock_rule", "verdict", "par", "chance":
        assert [str(row[field]) for row in rows(checked)] == [str(level[field]) for level in pack]
    assert len(pack) == 20 and "not read" not in checked.stderr.lower()


@pytest.mark.parametrize(
    "text",
    [
        "0.5\n0.125\n0.25",
        "\ufeffWorld one;\r\n;\r\nLevel;Chance\r\n1;0,5\r\n2;0,125\r\n;\r\n3;0,25\r\n",
        "name\tchance\nA\t50%\nB\t12.5 %\nC\t25%\n",
        "0,5\n0,125\n0,25\n",
    ],
)
def test_chances_come_from_a_file_as_a_spreadsheet_saves_it(tmp_path, table, text):
    (tmp_path / "curve.csv").write_text(text, newline="")
    pack = library.game("tripeaks", table=SHAPE).levels([0.5, 0.125, 0.25])
    assert rows(dealproof("levels", tmp_path / "curve.csv", "--table", table)) == list(map(library.to_dict, pack))


@pytest.mark.parametrize(
    ("flags", "stdin", "cause"),
    [
        ("--count 0 --chance 0.5..0.1", None, "--count must be a whole number from 1 to 20000"),
        ("--count 5 --chance 80..1", None, "0.25 or 25%, not '80'"),
        ("--count 5 --chance 0.5..0", None, "above 0"),
        ("--count 5 --chance 0.5 --game accordion", None, "accordion has no chance"),
        ("--count 5", None, "give either a curve"),
        ("- --count 5", "0.5", "give either a curve"),
        ("-", "chance\n0.5\nhard\n", "line 3: a chance is above 0"),
    ],
)
def test_a_wrong_request_is_refused(flags, stdin, cause):
    assert_refused(dealproof("levels", *flags.split(), stdin=stdin), cause)


def test_a_curve_out_of_reach_leaves_the_old_pack_as_it_was(tmp_path, table):
    table.write_text(json.dumps(SHAPE | {"stock": 0}))
    (tmp_path / "pack.csv").write_text("old")
    result = dealproof("levels", "--table", table, *CURVE, "--out", tmp_path / "pack.csv")
    assert_refused(result, "a larger stock")
    assert (tmp_path / "pack.csv").read_text() == "old" and len(list(tmp_path.iterdir())) == 2
