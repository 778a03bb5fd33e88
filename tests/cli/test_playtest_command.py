import csv
import json

import pytest

import dealproof
from tests.harness import assert_refused

SHAPE = {"covered_by": [[place + 6, place + 7] for place in range(6)] + [[]] * 7, "stock": 9}
LAYOUT = dealproof.to_dict(dealproof.game("tripeaks", table=SHAPE).prove(1).layout)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "levels").mkdir()
    for stock in range(2, 14):
        (tmp_path / f"levels/{stock}.json").write_text(json.dumps(SHAPE | {"stock": stock}))
    return tmp_path


def expected(shape, label, **options):
    return dealproof.to_dict(dealproof.game("tripeaks", table=shape).playtest(**options)) | {"label": label}


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_a_folder_of_shapes_gives_the_librarys_rows_on_any_number_of_cores(run, folder, jobs):
    flags = "--target", "50%", "--games", 2500, "--skill", "0,5", "--close-by", 1, "--first-seed", 9, "--jobs", jobs
    options = {"target": 0.5, "games": 2500, "skill": 0.5, "close_by": 1, "first_seed": 9}
    rows = [expected(SHAPE | {"stock": stock}, f"{stock}.json", **options) for stock in range(2, 14)]
    assert run("playtest", "levels", *flags).rows == rows


@pytest.mark.parametrize("form", ["[{},\r\n{}]", "\ufeff{}\n\n{}\n"])
def test_a_file_may_hold_several_shapes_with_names_in_any_case(run, folder, form):
    other = {"Name": "=Boss", "coveredBy": SHAPE["covered_by"], "STOCK": 9.0}
    (folder / "all.json").write_text(form.format(json.dumps(other), json.dumps(SHAPE)))
    assert run("playtest", "all.json").rows == [expected(SHAPE, "=Boss"), expected(SHAPE, "all.json 2")]
    run("playtest", "all.json", "--out", "rows.csv")
    assert next(csv.DictReader((folder / "rows.csv").read_text().splitlines()))["label"] == "'=Boss"


def test_it_takes_a_game_alone_or_its_seeds_or_layouts(run, folder):
    golf = dealproof.game("golf")
    assert run("playtest", "--game", "golf").rows == [dealproof.to_dict(golf.playtest())]
    seeds = [dealproof.to_dict(golf.playtest(seed)) for seed in range(1, 41)]
    assert run("playtest", "--game", "golf", "--seeds", "1..40").rows == seeds
    assert run("playtest", "--game", "golf", "-", stdin="Seed\n1\n2\n").rows == seeds[:2]
    assert run("playtest", "--table", "levels/9.json").rows == [expected(SHAPE, "9.json")]
    assert run("playtest", "--table", "levels/9.json", "--seeds", "1").rows == [expected(SHAPE, "1", cards=1)]
    result = run("playtest", "-", stdin=json.dumps({"label": "boss", "layout": LAYOUT, "music": "jazz"}))
    assert result.rows == [expected(SHAPE, "boss", cards=1)] and "music" in result.stderr


def test_text_has_the_margin_beside_an_estimate_and_no_control_character(run, folder):
    shown = run("playtest", "-", "--format", "text", "--target", "1", stdin=json.dumps({"name": "a\x1b[2J"})).stdout
    assert shown.split("\n")[0].split() == [
        "label",
        "stock",
        "skill",
        "win",
        "rate",
        "close",
        "games",
        "stock",
        "for",
        "target",
    ]
    assert "% ±1.0%" in shown and "out of reach" in shown and "\x1b" not in shown
    assert "exact" in run("playtest", "--game", "golf", "--seeds", 1, "--format", "text").stdout


def test_a_report_has_each_level_and_is_written_only_if_all_went_well(run, folder):
    (folder / "levels/1.json").write_text(json.dumps(SHAPE | {"name": "<b>Boss</b>"}))
    assert len(run("playtest", "levels", "--games", 100, "--report", "page.html").rows) == 13
    page = (folder / "page.html").read_text()
    assert "&lt;b&gt;Boss" in page and "<b>Boss" not in page and "13.json" in page
    assert_refused(run("playtest", "--game", "golf", "--target", "50%", "--report", "page.html"), "stock is fixed")
    assert (folder / "page.html").read_text() == page and len(list(folder.iterdir())) == 2
    assert run("playtest", "--game", "golf", "--seeds", "1..3", "--report", "page.html").returncode == 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("99.json", LAYOUT, "99.json: line 1: this is a layout or a seed, and those before it are shapes"),
        ("0.json", LAYOUT, "2.json: line 1: this is a shape, and those before it are layouts"),
        ("99.json", {"at": [{"x": 1}], "card_size": [1, 1]}, "99.json: line 1: place 0 needs the numbers `x` and `y`"),
        ("99.json", {"stock": 3, "bombs": [1]}, "unknown field `bombs`"),
    ],
)
def test_a_wrong_file_is_named_before_any_row(run, folder, name, content, cause):
    (folder / "levels" / name).write_text(json.dumps(content))
    assert_refused(run("playtest", "levels"), cause)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "give either files"),
        ("levels --seeds 1..5", "give either files"),
        ("levels --skill 70", "skill is a number from 0 to 1"),
        ("levels --skill -0.5", "skill is a number from 0 to 1"),
        ("levels --games 0", "from 1 to 10000000"),
        ("levels --target 50", "0.25 or 25%"),
        ("levels --game golf", "does not apply to golf"),
        ("levels --table levels/2.json", "leave it out"),
        ("levels --report page.txt", "ends in .html"),
        ("levels --report no/page.html", "cannot write"),
        ("levels --out levels/2.json", "would replace an input"),
        ("--game accordion --seeds 1", "accordion has no chance"),
        ("--game golf --seeds 1 --target 50%", "for shapes"),
        ("--game golf --seeds 0..20000 --report page.html", "leave out --report"),
    ],
)
def test_a_wrong_request_is_refused(run, folder, flags, cause):
    assert_refused(run("playtest", *flags.split()), cause)


def test_too_many_files_or_shapes_are_refused_and_fewer_pass(run, folder, monkeypatch):
    monkeypatch.setattr("dealproof.files.level_files.MAX_LEVELS", 11)
    assert_refused(run("playtest", "levels"), "split the folder")
    assert_refused(run("playtest", "-", stdin=json.dumps([SHAPE] * 12)), "11 shapes: split it")
    assert len(run("playtest", "-", "--games", 1, stdin=json.dumps([SHAPE] * 11)).rows) == 11


def test_stock_gives_each_size_its_exact_share_and_mean_chance_and_the_playtests_win_rate(run, folder):
    flags = "stock", "7..9", "--table", "levels/2.json", "--count", 200, "--games", 500
    rows, (_, *lines) = run(*flags, "--format", "ndjson").rows, run(*flags).stdout.splitlines()
    for size, row, line in zip(range(7, 10), rows, lines, strict=True):
        proved = list(dealproof.game("tripeaks", table=SHAPE | {"stock": size}).verify(range(200)))
        share, mean = (
            sum(each["par"] is not None for each in proved) / 200,
            sum(each["chance"] for each in proved) / 200,
        )
        played = expected(SHAPE | {"stock": size}, None, games=500)
        del played["label"]
        assert row == played | {"seeds": 200, "clearable": share, "unknown": 0, "chance": pytest.approx(mean)}
        shown = [str(size), f"{share:.1%}", f"{mean:.3f}", f"{row['close']:.1%}", f"{row['win_rate']:.1%}"]
        assert line.split()[:6] == [*shown, f"±{row['margin']:.1%}"]
    assert lines[0].count("━") < lines[-1].count("━")
    run(*flags, "--out", "stock.csv")
    written = list(csv.DictReader((folder / "stock.csv").read_text().splitlines()))
    assert written == [{name: str(value) for name, value in row.items()} for row in rows]


def test_a_wide_table_has_a_win_rate_where_it_has_no_mean_chance(run, folder):
    flags = "stock", "30", "--table", "wide.json", "--count", 2, "--games", 500
    (folder / "wide.json").write_text(json.dumps({"covered_by": [[]] * 64}))
    (row,) = run(*flags, "--format", "ndjson").rows
    assert row["chance"] is None and row["win_rate"] > 0.5 and row["margin"] < 0.05
    shown = run(*flags).stdout
    assert f"{row['win_rate']:.1%} ±" in shown and "--effort" in shown
