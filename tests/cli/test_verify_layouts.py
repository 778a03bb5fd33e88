import csv
import io
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import dealproof
from dealproof.games.catalogue import GAMES
from tests.harness import DEALPROOF, ROOT, assert_refused, rows
from tests.manual import examples
from tests.own_layouts import ndjson, own_deals, own_layout


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_layouts_get_the_same_figures_by_file_by_batch_and_by_prove(run, service, game):
    deals = own_deals(200, game)
    by_file = rows(run("verify", "-", "--game", game, "--jobs", 1, stdin=ndjson(deals)))
    assert [(row["kind"], row["item"], row["seed"], row["label"]) for row in by_file] == [
        ("layouts", number, None, str(number)) for number in range(1, 201)
    ]
    by_batch = service.results(service.submit(game, "layouts", layouts=deals))
    assert [json.loads(line) for line in by_batch.splitlines()] == by_file
    for deal, row in zip(deals, by_file, strict=True):
        proof = service.http.post(f"/v1/{game}/prove", json={"layout": deal["layout"]}).json()
        assert proof.pop("layout") == deal["layout"] and proof.items() < row.items()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("form", ["json", "board", "cards", "solutions", "folder", "proofs"])
def test_solve_and_verify_read_what_deal_and_solve_write(run, tmp_path, game, form):
    name = tmp_path / "written"
    if form == "folder":
        run("deal", "9..10", "--game", game, "--out-dir", name)
    elif form == "proofs":
        name.write_text(
            "".join(run("solve", "--practice", n, "--game", game, "--format", "json").stdout for n in (9, 10))
        )
    elif form == "solutions":
        name.write_text("".join(run("solve", "--practice", n, "--game", game).stdout for n in (9, 10)))
    else:
        name.write_text(run("deal", "9..10", "--game", game, "--format", form).stdout)
    expected = [(row["par"], row["solution"]) for row in rows(run("verify", "--practice", "9..10", "--game", game))]
    for command in ["verify"], ["solve", "--format", "json"]:
        result = run(*command, name, "--game", game)
        assert [(row["par"], row["solution"]) for row in rows(result)] == expected and "Not read" not in result.stderr


def test_a_row_keeps_its_seed_only_if_the_layout_is_that_seeds_shuffle(run):
    true = {
        "seed": 256,
        "layout": dealproof.to_dict(dealproof.game("golf").prove(256).layout),
        "game": "neighbour-pile",
    }
    found = rows(run("verify", "-", stdin=ndjson([true, true | {"seed": 257}])))
    assert [(row["seed"], row["label"], row["par"]) for row in found] == [(256, "256", 1540), (None, "257", 1540)]


def test_a_label_stays_text_in_csv(run, tmp_path):
    labels = ["=1+1", "+1", "-1", "@a", " =1", "\t1", 'a,"b"', "a;=1", "a\nb", "café", "17"]
    deals = ndjson({"id": label, "layout": own_layout(1)} for label in labels)
    run("verify", "-", "--game", "golf", "--out", tmp_path / "rows.csv", stdin=deals)
    text = (tmp_path / "rows.csv").read_text()
    assert [row["label"] for row in csv.DictReader(io.StringIO(text))] == ["'" + each for each in labels[:6]] + labels[
        6:
    ]
    assert ',"a;=1"\n' in text and text.endswith(",17\n")


def test_the_summary_charts_the_bands_and_points_to_the_other_stock_rule(run):
    result = run("verify", "--seeds", "1..200", "--jobs", 1)
    found = rows(result)
    bars = re.findall(r"(?m)^  ([a-z]+) +(\d+) +[\d.]+% (█*)", result.stderr)
    bands = GAMES["neighbour-pile"].difficulties
    assert [(band, int(count)) for band, count, _ in bars] == [
        (band, sum(row["difficulty"] == band for row in found)) for band in bands
    ]
    assert sorted(bars, key=lambda bar: int(bar[1])) == sorted(bars, key=lambda bar: (len(bar[2]), int(bar[1])))
    pars = [row["par"] for row in found if row["par"]]
    assert f"{min(pars):,} to {max(pars):,}" in result.stderr and "--stock-rule any-time" in result.stderr


def test_solve_mentions_the_other_stock_rule_only_where_a_deal_fails(run):
    assert "--stock-rule any-time" in run("solve", "--seed", 2816).stderr
    assert "--stock-rule any-time" not in run("solve", "--seed", 2817).stderr


def test_a_difficulty_chooses_the_same_deal_in_solve_and_verify(run):
    (proof,) = rows(run("solve", "--practice", 1, "--difficulty", "easy", "--format", "json"))
    (row,) = rows(run("verify", "--practice", 1, "--difficulty", "easy"))
    assert (row["seed"], row["difficulty"]) == (proof["seed"], "easy")
    assert_refused(run("solve", "--seed", 1, "--difficulty", "easy"), "only with --practice")


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("mine.csv", "would replace an input"),
        ("link.csv", "would replace an input"),
        ("new/", "not a folder"),
        ("r.XLSX", "cannot write .XLSX"),
    ],
)
def test_output_that_would_destroy_or_mislead_is_refused(run, tmp_path, out, cause):
    (tmp_path / "mine.csv").write_text("seed,note\n1,mine\n")
    (tmp_path / "link.csv").symlink_to("mine.csv")
    assert_refused(run("verify", tmp_path / "mine.csv", "--out", f"{tmp_path}/{out}"), cause)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["seed,note\n1,mine\n"] * 2


@pytest.mark.parametrize("source", ["- < mine.txt", "."])
def test_an_input_is_spared_when_it_comes_by_redirection_or_in_a_folder(tmp_path, source):
    (tmp_path / "mine.txt").write_text("1\n")
    command = f"{DEALPROOF} verify {source} --out mine.txt"
    assert_refused(
        subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True), "replace an input"
    )


def test_naming_standard_output_adds_to_the_file_behind_it(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    subprocess.run(f"{DEALPROOF} verify --seeds 1 --out /dev/stdout >> log", shell=True, cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text().startswith('earlier\n{"game"')


@pytest.mark.slow
def test_the_manuals_javascript_game_gets_the_numbers_that_it_should_keep(tmp_path):
    page = ROOT / "docs/own-deals.md"
    for name, script in zip(["export.mjs", "keep.mjs"], examples(page, "js"), strict=True):
        (tmp_path / name).write_text(script)
    env = {**os.environ, "PATH": f"{Path(DEALPROOF).parent}:{os.environ['PATH']}"}
    run = subprocess.run(["sh", "-ec", examples(page, "sh")[0]], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr

    game = dealproof.game("golf")
    deals = [json.loads(line) for line in (tmp_path / "mine.ndjson").read_text().splitlines()]
    clearable = [deal["id"] for deal in deals if game.prove(deal["layout"]).solution]
    assert json.loads((tmp_path / "keep.json").read_text()) == clearable and 0 < len(clearable) < len(deals)
