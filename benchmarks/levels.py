"""How long a pack of levels takes, by the command."""

import json
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.memory import watching
from benchmarks.table import Row, at_most
from tests.harness import DEALPROOF

TABLES = 20


def _seconds(count: int, curve: str, status: int = 0, program: str | Path = DEALPROOF) -> float:
    command = [program, "levels", "--game", "tripeaks", "--jobs", "2"]
    began = time.monotonic()
    result = subprocess.run([*command, "--count", str(count), "--chance", curve], capture_output=True)
    assert result.returncode == status, result.stderr
    return time.monotonic() - began


def rows() -> Iterator[Row]:
    """Start-up is the time for one level of the commonest chance."""
    packs = (1, "1"), (500, "0.8..0.01"), (5000, "0.8..0.01"), (500, "0.8..1e-9", 1)
    runs = [[_seconds(*pack) for pack in packs] for _ in range(3)]
    start, *times = map(median, zip(*runs, strict=True))
    small, large, refusal = (seconds - start for seconds in times)
    what = "500 TriPeaks levels from 0.8 to 0.01, two processes, beyond start-up"
    yield Row(what, f"{small:.2f} s", f"start-up, {start:.2f} s", "", "≤ 3 s", small <= 3)
    yield at_most("5,000 such levels", f"{large:.2f} s", f"500, {small:.2f} s", large / small, 10)
    yield Row("Refusing a curve that is out of reach", f"{refusal:.1f} s")


def chance_row(release: Path) -> Row:
    """Beside a checkout of 0.4.0, which made packs only by `chance`."""
    programs = DEALPROOF, release / ".venv/bin/dealproof"
    runs = [[_seconds(5000, "0.8..0.01", program=program) for program in programs] for _ in range(5)]
    ours, theirs = map(median, zip(*runs, strict=True))
    return at_most("5,000 levels by `chance`", f"{ours:.2f} s", f"0.4.0, {theirs:.2f} s", ours / theirs, 1)


def _run(*args: object) -> tuple[float, float]:
    """Seconds and megabytes."""
    began = time.monotonic()
    command = [DEALPROOF, *map(str, args), "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        with watching(process.pid) as peak:
            said = process.communicate()[1]
        assert process.returncode == 0, said
    return time.monotonic() - began, peak.megabytes


def _plan(folder: Path, count: int) -> Path:
    """Each table has win rates from 0.85 down to 0.35, with the stock that the published game gave it."""
    each = count // TABLES
    rows = [f"{table}.json,{0.85 - 0.5 * at / (each - 1)},0.6" for table in range(TABLES) for at in range(each)]
    (folder / "plan.csv").write_text("\n".join(["table,win_rate,close", *rows]))
    return folder / "plan.csv"


def _seconds_to_stop(plan: Path, after: float) -> float:
    with subprocess.Popen([DEALPROOF, "levels", plan, "--jobs", "2", "--out", plan.with_name("pack.csv")]) as process:
        time.sleep(after)
        began = time.monotonic()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 128 + signal.SIGINT
    return time.monotonic() - began


def campaign_rows(shapes: list[dict[str, object]]) -> Iterator[Row]:
    """The tables are taken at even steps through the published game's. The times include start-up."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        for table, shape in enumerate(shapes[:: len(shapes) // TABLES][:TABLES]):
            (folder / f"{table}.json").write_text(json.dumps(shape))
        verify, _ = _run("verify", "--game", "tripeaks", "--seeds", "1..200000")
        (small, little), (large, much) = (_run("levels", _plan(folder, count)) for count in (300, 3000))
        what = f"300 levels on {TABLES} published tables, with win rates from 0.85 to 0.35 and `close` of 0.6"
        yield at_most(what, f"{small:.1f} s", f"`verify` of 200,000 TriPeaks seeds, {verify:.1f} s", small / verify, 1)
        yield at_most("3,000 such levels", f"{large:.1f} s", f"300, {small:.1f} s", large / small, 10)
        yield at_most("Their memory", f"{much:.0f} MB", f"300, {little:.0f} MB", much / little, 10)
        stop = max(_seconds_to_stop(folder / "plan.csv", large * part) for part in (0.2, 0.4, 0.6))
        yield Row("From Ctrl-C until it has ended, the slowest of three", f"{stop:.2f} s", "", "", "≤ 1 s", stop <= 1)
