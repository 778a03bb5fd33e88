import csv
import json
import signal
import subprocess

import psutil
import pytest

import dealproof as library
from tests.harness import DEALPROOF, assert_refused, is_alive, rows, wait_for

CURVE = "--count", 20, "--chance", "0.5..0.1"
SHAPE = {"covered_by": [[place + 6, place + 7] for place in range(6)] + [[]] * 7, "stock": 9}
FAN = {"name": "fan", "at": [{"x": 60 * n, "y": 0.5, "layer": n % 2} for n in range(9)], "card_size": [100, 140]}


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.json").write_text(json.dumps(SHAPE))
    return tmp_path / "table.json"


def test_the_curve_is_geometric_and_the_pack_is_the_librarys(run):
    result = run("levels", "--game", "tripeaks", "--count", 3, "--chance", "80%..0.2", "--first-seed", 7)
    pack = library.game("tripeaks").levels([0.8, 0.4, 0.2], first_seed=7)
    assert rows(result) == list(map(library.to_dict, pack))
    assert f"--first-seed {max(level.seed for level in pack) + 1}" in result.stderr


@pytest.mark.parametrize(("game", "name"), [("golf", "a.csv"), ("tripeaks", "a.csv"), ("tripeaks", "a.ndjson")])
def test_verify_reads_a_pack_back_with_no_flags(run, tmp_path, table, game, name):
    which = ("--table", table) if game == "tripeaks" else ("--game", game)
    out = tmp_path / name
    assert run("levels", *which, *CURVE, "--stock-rule", "when-stuck", "--out", out).returncode == 0
    lines = out.read_text().splitlines()
    pack = list(csv.DictReader(lines) if name.endswith("csv") else map(json.loads, lines))
    checked = run("verify", out)
    for field in "game", "stock_rule", "verdict", "par", "chance":
        assert [str(row[field]) for row in rows(checked)] == [str(level[field]) for level in pack]
    assert len(pack) == 20 and "not read" not in checked.stderr.lower()


@pytest.mark.parametrize(
    "text",
    [
        "0.5\n0.125\n0.25",
        "\ufeffWorld one;\r\n;\r\nLevel;Chance\r\n1;0,5\r\n2;0,125\r\n;\r\n3;0,25\r\n",
        "note\tchance\nA\t50%\nB\t12.5 %\nC\t25%\n",
        "0,5\n0,125\n0,25\n",
    ],
)
def test_chances_come_from_a_file_as_a_spreadsheet_saves_it(run, tmp_path, table, text):
    (tmp_path / "curve.csv").write_text(text, newline="")
    pack = library.game("tripeaks", table=SHAPE).levels([0.5, 0.125, 0.25])
    assert rows(run("levels", tmp_path / "curve.csv", "--table", table)) == list(map(library.to_dict, pack))


@pytest.mark.parametrize(
    ("flags", "stdin", "cause"),
    [
        ("--count 0 --chance 0.5..0.1", None, "--count must be a whole number from 1 to 20000"),
        ("--count 5 --chance 80..1", None, "0.25 or 25%, not '80'"),
        ("--count 5 --chance 0.5..0", None, "above 0"),
        ("--count 5 --chance 0.5 --game accordion", None, "accordion has no chance"),
        ("--count 5", None, "give either a curve"),
        ("- --count 5", "0.5", "give either a curve"),
        ("-", "chance\n0.5\nhard\n", "line 3: a chance is a number above 0"),
    ],
)
def test_a_wrong_request_is_refused(run, flags, stdin, cause):
    assert_refused(run("levels", *flags.split(), stdin=stdin or ""), cause)


@pytest.fixture
def studio(tmp_path, monkeypatch):
    """A folder with two shapes, which is not the current one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dealproof.design.matching.ROUND_SEEDS", 3000)
    (tmp_path / "game/shapes").mkdir(parents=True)
    (tmp_path / "game/shapes/rows.json").write_text(json.dumps(SHAPE))
    (tmp_path / "game/shapes/fan.json").write_text(json.dumps(FAN))
    return tmp_path / "game"


PLAN = [
    {"name": "Forêt 1", "table": "shapes/rows.json", "win_rate": 0.85, "close": 0.3},
    {"table": "shapes/fan.json", "stock": 7, "win_rate": 0.5},
    {"name": "=Boss", "stock": 20, "chance": 0.125},
]


@pytest.mark.parametrize(
    "text",
    [
        "name,table,stock,win_rate,chance,close\nForêt 1,shapes/rows.json,,0.85,,0.3\n"
        ",shapes/fan.json,7,0.5,,\n=Boss,,20,,0.125,\n",
        "\ufeffName;World one;;;;\r\n;;;;;\r\nName;Table;Stock;Win rate;Chance;Close\r\n"
        "Forêt 1;shapes/rows.json;;85 %;;0,3\r\n;;;;;\r\n; shapes/fan.json ;7.0;50%;;\r\n=Boss;;20;;12,5%;\r\n",
        'CLOSE\t"Win\nRate"\tchances\tTABLE\tstock\tname\n30%\t.85\t\tshapes/rows.json\t\tForêt 1\n'
        "\t.5\t\tshapes/fan.json\t7\n\t\t.125\t\t20\t=Boss",
    ],
)
def test_a_plan_as_people_save_it_gives_the_librarys_campaign(run, studio, monkeypatch, text):
    (studio / "plan.csv").write_text(text, newline="")
    pack = rows(run("levels", "game/plan.csv"))
    assert [level["label"] for level in pack] == ["Forêt 1", "fan", "=Boss"]
    assert list(map(library.to_dict, library.campaign(studio / "plan.csv"))) == pack
    monkeypatch.chdir(studio)
    assert list(map(library.to_dict, library.campaign(PLAN))) == pack


def test_a_single_column_of_win_rates_is_not_taken_for_chances(run):
    assert rows(run("levels", "-", stdin="Win rate\n50%\n"))[0]["win_rate"] == pytest.approx(0.5, rel=0.02)


@pytest.mark.parametrize("name", ["pack.csv", "pack.ndjson"])
def test_verify_and_playtest_read_a_campaign_back(run, studio, name):
    (studio / "plan.csv").write_text("table,win rate,music\nshapes/fan.json,0.8,jazz\n,0.4,\nshapes/rows.json,0.3,\n")
    made = run("levels", "game/plan.csv", "--close", "20%", "--out", name, "--report", "pack.html")
    assert "'music'" in made.stderr and "asked" in (studio.parent / "pack.html").read_text().lower()
    lines = (studio.parent / name).read_text().splitlines()
    pack = list(csv.DictReader(lines) if name.endswith("csv") else map(json.loads, lines))
    for command, fields in ("verify", ["verdict", "par", "chance"]), ("playtest", ["win_rate", "close", "margin"]):
        again = run(command, name)
        assert [[str(row[f]) for f in fields] for row in rows(again)] == [[str(row[f]) for f in fields] for row in pack]
        assert "not read" not in again.stderr.lower() and rows(again)[0]["label"] == "fan"


def test_a_curve_of_win_rates_has_equal_steps(run):
    pack = rows(run("levels", "--game", "relaxed-golf", "--count", 3, "--win-rate", "90%..0.3", "--skill", 0.5))
    assert [level["win_rate"] for level in pack] == pytest.approx([0.9, 0.6, 0.3], rel=0.02)
    assert {level["skill"] for level in pack} == {0.5} and "label" not in pack[0]


def test_every_wrong_row_is_named_before_any_work(run, studio):
    (studio / "shapes/bad.json").write_text('{"stock": 99}')
    text = "table,win rate,stock\nshapes/gone.json,0.5,\nshapes/bad.json,0.5,\n,85,\n,0.5,many\nshapes/rows.json,,\n"
    (studio / "plan.csv").write_text(text)
    result = run("levels", "game/plan.csv")
    causes = "gone.json: No such file", "bad.json: the stock must", "not '85'", "its stock must", "give it a win_rate"
    assert (result.returncode, result.stdout) == (1, "")
    for number, (cause, line) in enumerate(zip(causes, result.stderr.splitlines(), strict=True), 2):
        assert f"line {number}: " in line and cause in line


@pytest.mark.parametrize(
    ("flags", "text", "cause"),
    [
        ("", "win rate,chance\n0.5,0.5", "but not both"),
        ("", "win rate,close,Close\n0.5,0.5,0.1", "two columns are called close"),
        ("", "win rate,bombs\n0.5,2", "'bombs' is not read"),
        ("", "name,win rate\na,\nb,0.5\nc,", "line 2, line 4: give it a win_rate"),
        ("", "win rate\n", "1 to 20,000 levels"),
        ("--game golf", "win rate,stock\n0.5,9", "golf's stock is fixed"),
        ("--game golf", "win rate,table\n0.5,shapes/rows.json", "does not apply to golf"),
        ("--out game/shapes/rows.json", "win rate,table\n0.5,shapes/rows.json", "would replace an input"),
        ("--win-rate 0.5", "win rate\n0.5", "give either a curve"),
    ],
)
def test_a_wrong_plan_is_refused(run, studio, flags, text, cause):
    (studio / "plan.csv").write_text(text)
    assert_refused(run("levels", "game/plan.csv", *flags.split()), cause)


def test_every_row_out_of_reach_is_named_and_the_old_pack_stays(run, studio):
    (studio / "plan.csv").write_text("name,stock,win rate\neasy,0,0.9\nfine,20,0.5\nhard,1,0.8\n")
    (studio / "pack.csv").write_text("old")
    result = run("levels", "game/plan.csv", "--out", "game/pack.csv", "--report", "game/pack.html")
    heading, first, second = result.stderr.splitlines()
    assert result.returncode == 1 and "2 of 3 levels" in heading
    assert first.startswith("line 2 ('easy')") and second.startswith("line 4 ('hard')") and "larger stock" in second
    assert (studio / "pack.csv").read_text() == "old" and len(list(studio.iterdir())) == 3


@pytest.mark.slow
def test_ctrl_c_leaves_an_earlier_pack_whole(tmp_path):
    (tmp_path / "pack.csv").write_text("old")
    flags = "--count", "20000", "--win-rate", "0.9..0.3", "--close", "0.9", "--jobs", "2", "--out", "pack.csv"
    with subprocess.Popen([DEALPROOF, "levels", *flags], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        workers = wait_for(psutil.Process(process.pid).children)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    wait_for(lambda: not any(map(is_alive, workers)))


def test_a_label_that_looks_like_a_formula_comes_back_from_a_pack_in_csv(run, tmp_path):
    out = tmp_path / "pack.csv"
    assert run("levels", "-", "--out", out, stdin="name,chance\n=A,0.2\n'tis,0.2\n").returncode == 0
    assert "'=A" in out.read_text()
    for command in "verify", "playtest":
        assert [row["label"] for row in run(command, out).rows] == ["=A", "'tis"]


def test_a_plan_without_a_heading_is_told_of_both_aims(run):
    assert "no column is called chance or win_rate" in run("levels", "-", stdin="Wins (%),close\n50,20\n").stderr


def test_a_shape_in_place_of_a_plan_is_sent_to_its_flag(run, table):
    assert "--table" in run("levels", table).stderr
    assert run("levels", "--table", table, *CURVE).returncode == 0
