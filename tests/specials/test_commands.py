import json
import shlex
import subprocess
import sys

import pytest

import dealproof
from tests.harness import ROOT
from tests.specials.levels import level, manual

OWN = "--table", "vault.json", "--cards", "cards.py"


def test_the_manuals_commands_run(run, folder):
    commands = [shlex.split(line)[1:] for block in manual("sh") for line in block.splitlines()]
    results = [run(*command) for command in commands]
    assert [result.returncode for result in results] == [0] * len(commands), results
    assert len((folder / "deals.csv").read_text().splitlines()) == 101


def test_the_manuals_python_runs_and_passes_mypy_strict(folder):
    (folder / "script.py").write_text("\n".join(manual("python")))
    assert subprocess.check_output([sys.executable, "script.py"], text=True).count("clearable") == 40
    subprocess.run([sys.executable, "-m", "mypy", "--strict", folder / "script.py"], cwd=ROOT, check=True)


@pytest.mark.parametrize("name", ["rows.ndjson", "rows.csv"])
def test_rows_are_read_back_with_their_specials(run, folder, name):
    assert run("verify", "--table", "mine.json", "--seeds", "1..6", "--out", name).returncode == 0
    game = dealproof.game("tripeaks", table="mine.json")
    proofs = [game.prove(seed) for seed in range(1, 7)]
    assert dealproof.game("tripeaks").read(name) == [proof.layout for proof in proofs]
    assert [row["solution"] for row in run("verify", name).rows] == [proof.solution for proof in proofs]


def test_what_solve_prints_is_read_back_with_its_specials(run, folder, four):
    layout = level("K6Q", "5", "2", (0, "two-ranks", {"other": "7"}), (2, "plus", {"cards": 1}), reserve="9")
    (folder / "level.json").write_text(json.dumps(layout))
    printed = run("solve", "level.json", "--cards", "cards.py").stdout
    (folder / "boards.txt").write_text(printed + printed)
    game = dealproof.game("tripeaks", cards=four)
    assert "KC from place 0" in printed and game.read("boards.txt") == 2 * [game.prove(layout).layout]


def test_a_dealt_layout_shares_nothing_with_its_shape():
    game = dealproof.game(
        "tripeaks", table={"covered_by": [[], []], "specials": [{"place": 0, "kind": "zap", "takes": [1]}]}
    )
    game.prove(1).layout.specials[0]["takes"].clear()
    assert game.prove(1).solution == [0]


def test_a_table_that_clears_itself_is_dealt():
    game = dealproof.game(
        "tripeaks", table={"covered_by": [[]], "stock": 3, "specials": [{"place": 0, "kind": "plus", "cards": 2}]}
    )
    assert game.practice(1).par == -5 and (game.playtest(1).stock, game.playtest(games=5).stock) == (3, 3)


def test_a_playtest_is_the_same_on_any_number_of_processes_and_in_the_library(run, folder, four):
    one, two = (run("playtest", *OWN, "--games", 2100, "--jobs", jobs, "--format", "ndjson").rows for jobs in (1, 2))
    ours = dealproof.game("tripeaks", table="vault.json", cards=four).playtest(games=2100)
    assert one == two == [dealproof.to_dict(ours)] and 0.1 < ours.win_rate < 0.9


def test_the_stock_for_a_target_reaches_it_and_one_card_fewer_does_not(folder):
    shape = json.loads((folder / "mine.json").read_text())

    def playtest(stock, **options):
        return dealproof.game("tripeaks", table=shape | {"stock": stock}).playtest(games=200, **options)

    stock = playtest(8, target=0.3).stock_for_target
    assert playtest(stock - 1).win_rate < 0.3 <= playtest(stock).win_rate
    assert playtest(8, target=1).stock_for_target is None  # The bomb goes off in some deals, whatever the stock.


def test_stock_counts_what_verify_finds(run, folder):
    (row,) = run("stock", 10, *OWN, "--count", 30, "--games", 100, "--format", "ndjson").rows
    rows = run("verify", *OWN, "--seeds", "0..29").rows
    assert row["clearable"] == sum(each["verdict"] == "clearable" for each in rows) / 30
    assert row["chance"] == pytest.approx(sum(each["chance"] for each in rows) / 30)


def test_a_pack_of_levels_is_proved_again_with_its_cards(run, folder):
    made = run("levels", *OWN, "--count", 2, "--chance", "1..0.5", "--out", "pack.ndjson", "--jobs", 2)
    assert made.returncode == 0, made.stderr
    assert [row["chance"] for row in run("verify", "pack.ndjson", "--cards", "cards.py").rows] == [1, 0.5]


def test_a_campaign_takes_a_studios_cards(run, folder, four):
    (folder / "plan.csv").write_text("name,table,win rate\nmine,mine.json,50%\nvault,vault.json,85%\n")
    pack = dealproof.campaign("plan.csv", cards=four, within=0.1)
    assert [each.win_rate for each in pack] == pytest.approx([0.5, 0.85], rel=0.1)
    assert run("levels", "plan.csv", "--cards", "cards.py", "--within", "10%", "--out", "pack.ndjson").returncode == 0
    played = run("playtest", "pack.ndjson", "--cards", "cards.py", "--format", "ndjson").rows
    assert [(row["label"], row["win_rate"]) for row in played] == [(each.label, each.win_rate) for each in pack]
