import json
import subprocess
import sys

import pytest

from tests.harness import assert_refused, dealproof
from tests.reference import SECRET


def test_help_loads_no_numba():
    code = "import sys; from service.cli.main import app; app(['--help']); assert 'numba' not in sys.modules"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0 and "verify" in result.stdout


def test_a_practice_deal_is_shown_as_cards():
    shown = dealproof("deal", "1").stdout
    assert "3C 6C 5C 7H 5S" in shown and "1540" in shown and "expert" in shown


def test_a_round_is_shown_with_each_deals_seed():
    shown = [line.split() for line in dealproof("deal", "1", "--game", "accordion").stdout.splitlines()]
    assert [line[1] for line in shown if line[:1] == ["seed"]] == ["256", "257", "258"]


@pytest.mark.parametrize("game", ["neighbour-pile", "accordion"])
@pytest.mark.parametrize(
    ("args", "path"), [([], "daily"), (["--date", "2026-01-01"], "daily/2026-01-01"), (["7"], "practice/7")]
)
@pytest.mark.slow
def test_a_deal_is_the_apis_whether_proved_here_or_fetched(service, game, args, path):
    args = ["deal", *args, "--game", game, "--format", "json"]
    expected = service.http.get(f"/v1/{game}/{path}").json()
    assert json.loads(dealproof(*args, DAILY_SECRET=SECRET).stdout) == expected
    assert json.loads(dealproof(*args, "--url", service.url).stdout) == expected


def test_a_daily_uses_the_folders_secret_and_never_invents_one(tmp_path):
    assert_refused(dealproof("deal", "2026-01-01", DATA_DIR=tmp_path), "needs the service's secret")
    assert not list(tmp_path.iterdir())
    (tmp_path / "daily-secret").write_text(SECRET + "\n")
    assert "364926018390567" in dealproof("deal", "2026-01-01", DATA_DIR=tmp_path).stdout
    assert_refused(dealproof("deal", "9998-12-31", DATA_DIR=tmp_path), "has not begun")


def test_a_solution_is_shown_move_by_move_up_to_par():
    lines = dealproof("solve", "--practice", "11").stdout.splitlines()
    assert {"seed 2817", "verdict clearable", "par 1870"} <= {" ".join(line.split()) for line in lines}
    assert lines[-1].split()[-1] == "1870" and sum("from column" in line for line in lines) == 35


@pytest.mark.parametrize("format", ["board", "json"])
@pytest.mark.slow
def test_solve_reads_what_deal_writes(format):
    options = "--game", "neighbour-pile", "--stock-rule", "any-time"
    board = dealproof("deal", "1", "--format", format, *options).stdout
    proof = json.loads(dealproof("solve", "-", "--format", "json", *options, stdin=board).stdout)
    assert (proof["seed"], proof["stock_rule"], proof["par"]) == (256 if format == "json" else None, "any-time", 2270)


def test_solve_prints_the_proof_that_the_api_gives(service):
    for game in "neighbour-pile", "accordion":
        printed = dealproof("solve", "--seed", "2816", "--game", game, "--format", "json").stdout
        assert json.loads(printed) == service.http.get(f"/v1/{game}/seeds/2816").json()


def test_an_accordion_line_is_folded_to_one_pile():
    line = dealproof("deal", "1", "--game", "accordion", "--format", "board").stdout.splitlines()[0]
    last = dealproof("solve", "-", "--game", "accordion", stdin=line).stdout.splitlines()[-1].split()
    assert (last[0], last[2], last[-1]) == ("51", "onto", "1")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["solve"], "exactly one of"),
        (["solve", "256"], "say --seed"),
        (["solve", "--seed", "1e3"], "scientific notation"),
        (["solve", "--pysol", "1", "--game", "accordion"], "--pysol does not apply"),
        (["deal", "0"], "from 1 to"),
        (["deal", "2026-02-30"], "not a date"),
        (["deal", "1", "--stock-rule", "never"], "when-stuck or any-time"),
    ],
)
def test_a_wrong_call_gets_one_line(args, cause):
    assert_refused(dealproof(*args), cause)


def test_an_oversized_board_file_is_refused():
    assert_refused(dealproof("solve", "-", stdin="AC " * 30_000), "65,536 characters")
