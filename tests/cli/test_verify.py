import csv
import json
import os
import pty
import re
import resource
import signal
import subprocess
import termios
from contextlib import suppress

import psutil
import pytest

from tests.harness import ADMIN, DEALPROOF, assert_refused, dealproof, environment, free_port, is_alive, rows, wait_for
from tests.reference import GOLF_VERDICTS

FOR_EVER = "1..9000000"


def heed_signals():
    """The tests may have been started under nohup, or in the background."""
    for each in signal.SIGINT, signal.SIGHUP:
        signal.signal(each, signal.SIG_DFL)


def test_a_range_includes_both_ends_and_is_summed_up_on_standard_error(run):
    result = run("verify", "--seeds", "2816..2817")
    unclearable, clearable = rows(result)
    assert (unclearable["seed"], unclearable["verdict"], unclearable["solution"]) == (2816, "unclearable", None)
    assert (clearable["kind"], clearable["item"], clearable["par"]) == ("seeds", 2817, 1870)
    assert "2 rows" in result.stderr and "1 clearable" in result.stderr


@pytest.mark.slow
def test_rows_are_the_same_and_in_order_on_any_number_of_processes():
    one, three = (rows(dealproof("verify", "--seeds", "0..599", "--jobs", jobs)) for jobs in (1, 3))
    assert one == three and [row["seed"] for row in one] == list(range(600))


def test_any_time_rows_of_pysol_deals_have_verdicts_but_no_seed_or_figures(run):
    found = rows(run("verify", "--pysol", "1..60", "--game", "neighbour-pile", "--jobs", 1, "--stock-rule", "any-time"))
    assert [row["verdict"] == "clearable" for row in found] == [row["any_time"] == "1" for row in GOLF_VERDICTS[:60]]
    assert {row[name] for row in found for name in ("seed", "par", "ceiling", "chance", "difficulty")} == {None}


def test_an_accordion_practice_number_gives_three_rows_with_moves_as_text_in_csv(run):
    result = run("verify", "--practice", "1..1", "--game", "accordion", "--format", "csv")
    table = list(csv.DictReader(result.stdout.splitlines()))
    assert [(row["item"], row["seed"], row["par"]) for row in table] == [
        ("1", "256", "7"),
        ("1", "257", "5"),
        ("1", "258", "4"),
    ]
    assert [move[2] for move in table[0]["solution"].split()] == [">"] * 51


@pytest.mark.parametrize("name", ["rows.csv", "rows.ndjson"])
def test_it_reads_its_own_output_with_order_and_repeats(run, tmp_path, name):
    assert run("verify", "-", "--out", tmp_path / name, stdin="9\n2816\n9\n").stdout == ""
    assert (tmp_path / name).read_text().startswith("game," if name.endswith("csv") else "{")
    assert [row["seed"] for row in rows(run("verify", tmp_path / name))] == [9, 2816, 9]


def test_a_bad_value_stops_it_before_any_work_and_spares_the_old_results(run, tmp_path):
    (tmp_path / "out").write_text("old")
    result = run("verify", "-", "--out", tmp_path / "out", stdin="1\n" * 5000 + "1.23E+14\n")
    assert (result.returncode, result.stdout, (tmp_path / "out").read_text()) == (1, "", "old")
    assert result.stderr.startswith("dealproof: line 5001:")


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_file_under_the_name_and_no_process(tmp_path, how):
    command = [DEALPROOF, "verify", "--seeds", FOR_EVER, "--jobs", "2", "--out", tmp_path / "out.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_signals) as run:
        try:
            children = wait_for(lambda: len(found := psutil.Process(run.pid).children()) == 2 and found)
        finally:
            run.send_signal(how)
        assert b"Traceback" not in run.stderr.read() and run.wait() != 0
    assert not (tmp_path / "out.csv").exists()
    assert how == signal.SIGKILL or not list(tmp_path.iterdir())
    wait_for(lambda: not any(map(is_alive, children)))


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen(
        [DEALPROOF, "verify", "--seeds", FOR_EVER], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        assert json.loads(run.stdout.readline())["seed"] == 1
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("args", "unbuffered"),
    [(["verify", "--seeds", "1..3"], "1"), (["deal", "1", "--format", "json"], "1"), (["verify", "--seeds", "1"], "")],
    ids=str,
)
def test_output_that_is_cut_short_is_a_failure(tmp_path, args, unbuffered):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**9, 10**9))

    with (tmp_path / "rows").open("wb") as out:
        out.seek(10**9 - 100)
        env = environment() | {"PYTHONUNBUFFERED": unbuffered}
        result = subprocess.run(
            [DEALPROOF, *args], stdout=out, stderr=subprocess.PIPE, env=env, preexec_fn=fill_the_disk
        )
    assert result.returncode == 1 and re.search(rb"dealproof: .*File too large\n\Z", result.stderr)


def test_a_terminal_gets_a_progress_bar_and_the_rows_stay_clean():
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command, env = [DEALPROOF, "verify", "--seeds", "1..300"], {**os.environ, "TERM": "xterm"}
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, env=env)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    assert len(rows(result)) == 300 and re.search(rb"Proving: .* \d+/300 ", shown)


@pytest.mark.slow
@pytest.mark.parametrize(
    "args",
    [
        ["--seeds", "1..2500", "--format", "csv"],
        ["-"],
        ["--practice", "1..3", "--game", "accordion"],
        ["--practice", "1..3", "--difficulty", "gentle"],
        ["--pysol", "9007199254740990..9007199254740993", "--game", "golf"],
        ["--pysol", "ms31999..ms32001", "--game", "tripeaks", "--format", "csv"],
    ],
    ids=str,
)
def test_a_service_gives_the_same_rows(run, service, args):
    there = service.run("verify", *args, "--url", service.url, stdin="5\n3\n5\n")
    assert there.returncode == 0, there.stderr
    assert there.stdout == run("verify", *args, "--jobs", 1, stdin="5\n3\n5\n").stdout


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP])
def test_ending_the_command_cancels_its_batch_and_removes_its_draft(service, tmp_path, how):
    command = [DEALPROOF, "verify", "--seeds", "123..8000122", "--stock-rule", "any-time", "--url", service.url]

    def ours():
        listed = service.http.get("/v1/batches", headers=ADMIN).json()["batches"]
        return next((batch for batch in listed if batch["total"] == 8_000_000 and batch["status"] == "running"), None)

    with subprocess.Popen(
        [*command, "--out", tmp_path / "rows"], env=environment(**service.settings), preexec_fn=heed_signals
    ) as run:
        try:
            batch = wait_for(ours)
        finally:
            run.send_signal(how)
    assert service.batch(batch["id"])["status"] == "cancelled" and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "exactly one of"),
        (["--seeds", "1..2", "--practice", "1..2"], "exactly one of"),
        (["--seeds", "9..1"], "runs backwards"),
        (["--seeds", "1-9"], "range such as 1..1000"),
        (["--practice", "0..3"], "from 1 to"),
        (["--seeds", "1", "--jobs", "0"], "--jobs must be"),
        (["--seeds", "1", "--game", "klondike"], "unknown game 'klondike'"),
        (["--pysol", "1", "--game", "accordion"], "--pysol does not apply to accordion"),
        (["--seeds", "1", "--game", "accordion", "--stock-rule", "any-time"], "--stock-rule"),
        (["--seeds", "1", "--difficulty", "easy"], "only with --practice"),
        (["--pysol", "5..ms9", "--game", "golf"], "and no further"),
        (["--pysol", "1.." + "9" * 20, "--game", "golf"], "too long a range"),
        (["--seeds", "1", "--stock-rul", "any-time"], "no option or file --stock-rul"),
        (["--seeds", "1", "--cache"], "only with --url"),
        (["--seeds", "1", "--effort", "2", "--url", "http://127.0.0.1:1"], "do not apply with --url"),
        (["no-such-file"], "no-such-file: No such file"),
        (["--seeds", "1", "--out", "no-such-folder/x"], "cannot write"),
        (["--seeds", "1", "--url", "http://127.0.0.1:1"], "DEALPROOF_ADMIN_TOKEN"),
    ],
)
def test_a_wrong_call_gets_one_line(run, args, cause):
    assert_refused(run("verify", *args), cause)


def test_a_wrong_token_and_an_absent_service_are_named(service):
    assert_refused(dealproof("verify", "--seeds", "1", "--url", service.url, ADMIN_TOKEN="x"), "not the admin token")
    nowhere = f"127.0.0.1:{free_port()}"
    assert_refused(dealproof("verify", "--seeds", "1", "--url", nowhere, ADMIN_TOKEN="x"), "cannot reach")


def test_the_summary_of_one_seed_says_one_row(run):
    assert ": 1 row in " in run("verify", "--seeds", 1).stderr
