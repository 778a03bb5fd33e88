"""The service on a small or busy machine: its memory, a first start, and a batch beside other work."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.memory import proportional_megabytes
from benchmarks.table import Row, at_least, at_most
from dealproof.games.catalogue import GAMES
from tests.harness import ADMIN, DEALPROOF, Service, wait_for

# The two checkouts take turns, and the median of each counts.
ROUNDS = 3


class Start(NamedTuple):
    seconds: float
    megabytes: float


def _start(program: Path | str, cache: str) -> Start:
    """With a new data folder. Memory is read once the worker is idle, so that no job's child counts."""
    usage = subprocess.check_output([program, "deal", "--help"], text=True)
    games = [name for name in GAMES if name.rpartition("-")[2] in usage]  # A baseline may have fewer.
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        with Service(Path(folder), program, NUMBA_CACHE_DIR=cache, GAMES=",".join(games)) as service:
            for game in games:
                service.http.get(f"/v1/{game}/daily").raise_for_status()
            for game in games:
                service.http.post(f"/v1/{game}/solve", json={"seed": 256}).raise_for_status()
            seconds = time.perf_counter() - began
            service.wait_until_prepared()
            time.sleep(0.5)
            return Start(seconds, proportional_megabytes(service.process.pid))


def _seconds_to_first_deal(program: Path | str) -> float:
    """With the default games and the solvers in their cache. It waits for the service's own word, not by polling."""
    with TemporaryDirectory() as folder:
        service, began = Service(Path(folder), program), time.perf_counter()
        with subprocess.Popen(service.command, env=service.env, stdout=PIPE, stderr=DEVNULL) as process:
            try:
                assert process.stdout and b"is serving" in process.stdout.readline()
                service.http.get("/v1/neighbour-pile/daily").raise_for_status()
                return time.perf_counter() - began
            finally:
                process.terminate()


def _compared(what: str, unit: str, figures: list[float], most: float = 1.1) -> Row:
    ours, *theirs = (f"{figure:.{0 if figure > 99 else 2}f} {unit}" for figure in figures)
    if not theirs:
        return Row(what, ours)
    beside, ratio = f"the baseline, {theirs[0]}", figures[0] / figures[1]
    return at_most(what, ours, beside, ratio, most)


def start_rows(baseline: Path | None) -> Iterator[Row]:
    """`baseline` is a checkout with its own .venv. Run this before anything loads Numba into this process."""
    assert "llvmlite" not in sys.modules, "this process would take a share of the service's PSS"
    programs: list[Path | str] = [DEALPROOF, *([baseline.resolve() / ".venv/bin/dealproof"] if baseline else [])]
    firsts: list[list[Start]] = [[] for _ in programs]
    later = []
    for turn in range(ROUNDS):
        for program, starts in zip(programs, firsts, strict=True):
            with TemporaryDirectory() as cache:
                starts.append(_start(program, cache))
                if turn == 0:
                    later.append(_start(program, cache))
    first = [Start(*map(median, zip(*starts, strict=True))) for starts in firsts]
    until, memory = "until every game has dealt and hinted", "Summed PSS of `serve` with one worker"
    yield _compared(f"A first start, which compiles, {until}", "s", [each.seconds for each in first])
    yield _compared(f"A later start, {until}", "s", [each.seconds for each in later])
    turns = [[_seconds_to_first_deal(program) for program in programs] for _ in range(3 * ROUNDS)]
    yield _compared("A later start, until the daily is dealt", "s", [*map(median, zip(*turns, strict=True))], 1.0)
    yield _compared(f"{memory}, after a first start", "MB", [each.megabytes for each in first])
    yield _compared(f"{memory}, after a later start", "MB", [each.megabytes for each in later])


def idle_rows(seconds: float) -> Iterator[Row]:
    """With default settings. Redis counts the commands in scripts too. What the two INFO calls cost is taken off."""
    defaults = dict.fromkeys(["WORKERS", "PRACTICE_AHEAD", "DAYS_AHEAD"])
    with TemporaryDirectory() as folder, Service(Path(folder), **defaults) as service:
        redis = service.redis

        def used_in(seconds: float) -> list[float]:
            before = redis.info("stats")
            time.sleep(seconds)
            after = redis.info("stats")
            names = "total_commands_processed", "total_net_input_bytes", "total_net_output_bytes"
            return [after[name] - before[name] for name in names]

        wait_for(lambda: service.metric("dealproof_dailies_ready") == 62 and used_in(20)[0] < 200, 400)
        commands, *traffic = ((total - own) / seconds for total, own in zip(used_in(seconds), used_in(0), strict=True))
        what = f"An idle `serve`, over {seconds:.0f} s"
        yield Row(f"{what}: Redis commands", f"{commands:.1f} a second", "", "", "≤ 5", commands <= 5)
        yield Row(f"{what}: traffic", f"{sum(traffic) / 1e3:.2f} KB a second", "", "", "≤ 2", sum(traffic) <= 2000)
        began = time.perf_counter()
        redis.flushall()
        wait_for(lambda: redis.keys("*:daily:*"))
        refill = time.perf_counter() - began
        yield Row("From FLUSHALL until the workers begin to refill", f"{refill:.1f} s", "", "", "≤ 15 s", refill <= 15)


@contextmanager
def _two_busy_processes_a_core() -> Iterator[None]:
    """Each is pinned, since the scheduler might otherwise leave the worker a core with fewer than two."""
    with ExitStack() as stack:
        for core in 2 * sorted(os.sched_getaffinity(0)):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(spinner.kill)
            os.sched_setaffinity(spinner.pid, {core})
        yield


def _rate(service: Service, batch_id: str, seconds: float) -> float:
    """Rows a second. A batch advances a chunk at a time, so this runs from one chunk's end to another's."""

    def next_chunk_end() -> tuple[int, float]:
        done = service.batch(batch_id)["done"]
        return wait_for(lambda: (now := service.batch(batch_id).get("done", 0)) > done and now), time.perf_counter()

    before, began = next_chunk_end()
    time.sleep(seconds)
    after, ended = next_chunk_end()
    return (after - before) / (ended - began)


def busy_rows(service: Service, seconds: float) -> Iterator[Row]:
    """The service must have one worker."""
    batch_id = service.submit(range={"first": 10**9, "count": 1_000_000}, cache=False)
    idle = _rate(service, batch_id, seconds / 2)
    with _two_busy_processes_a_core():
        busy = _rate(service, batch_id, seconds)
    service.http.delete(f"/v1/batches/{batch_id}", headers=ADMIN)
    what = "A batch beside two busy processes for each core"
    yield at_least(what, f"{busy:,.0f} rows/s", f"idle, {idle:,.0f}", busy / idle, 0.1)
