"""Batches beside `dealproof verify`: rates, scaling and memory."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.memory import watching
from benchmarks.table import Row, at_least, at_most
from tests.harness import ADMIN, DEALPROOF, Service, wait_for

# Memory counts as flat if ten times the work takes no more than this much more of it.
FLAT = 1.1
# The sides of a ratio take turns, and the median run of each counts.
ROUNDS = 3


class Run(NamedTuple):
    count: int
    seconds: float
    megabytes: float

    @property
    def rate(self) -> float:
        return self.count / self.seconds


@contextmanager
def idle_service(workers: int, **settings: Any) -> Iterator[Service]:
    with TemporaryDirectory() as folder, Service(Path(folder), WORKERS=workers, **settings) as service:
        wait_for(lambda: service.wait_until_prepared().metric("dealproof_workers") == workers)
        service.http.post("/v1/accordion/solve", json={"seed": 1}).raise_for_status()
        yield service


def run_verify(count: int, jobs: int) -> Run:
    began = time.monotonic()
    command = [DEALPROOF, "verify", "--seeds", f"1..{count}", "--jobs", str(jobs)]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run,
        watching(run.pid) as peak,
    ):
        assert run.wait() == 0
    return Run(count, time.monotonic() - began, peak.megabytes)


def run_batch(service: Service, kind: str, count: int) -> Run:
    """From the POST to the last row downloaded, with the cache being filled."""
    began = time.monotonic()
    with watching(service.process.pid) as peak:
        batch_id = service.submit(kind=kind, range={"first": 1, "count": count})
        while not service.batch(batch_id).get("ended_at"):
            time.sleep(0.2)
        with service.http.stream("GET", f"/v1/batches/{batch_id}/results", headers=ADMIN) as answer:
            assert sum(piece.count(b"\n") for piece in answer.iter_bytes()) == count
    run = Run(count, time.monotonic() - began, peak.megabytes)
    assert service.run("purge", "--batch", batch_id).returncode == 0
    return run


def _rates(what: str, ours: Run, beside: str, other: Run, target: float) -> Row:
    return at_least(what, f"{ours.rate:,.0f} rows/s", f"{beside}, {other.rate:,.0f}", ours.rate / other.rate, target)


def _memories(what: str, large: Run, small: Run) -> Row:
    beside = f"{small.count:,}, {small.megabytes:.0f} MB"
    return at_most(what, f"{large.megabytes:.0f} MB", beside, large.megabytes / small.megabytes, FLAT)


def rate_rows(scale: float) -> Iterator[Row]:
    count = round(200_000 * scale)
    run_verify(1, 1)
    runs: dict[int, list[tuple[Run, Run]]] = {1: [], 2: []}
    for processes in [1, 2] * ROUNDS:
        here = run_verify(count, processes)
        with idle_service(processes) as service:
            runs[processes].append((here, run_batch(service, "seeds", count)))
    local, served = ({n: sorted(pair[side] for pair in runs[n])[ROUNDS // 2] for n in runs} for side in (0, 1))
    yield _rates(f"A batch of {count:,} seeds, one worker", served[1], "`verify --jobs 1`", local[1], 0.8)
    yield _rates("The same with two workers", served[2], "one", served[1], 1.7)
    yield _rates("`verify --jobs 2`", local[2], "`--jobs 1`", local[1], 1.7)
    yield _memories(f"Memory of `verify --jobs 2`, {5 * count:,} seeds", run_verify(5 * count, 2), local[2])


def size_rows(service: Service, count: int) -> Iterator[Row]:
    """Leaves practice deals 1 to `count` in the service's Redis."""

    def used() -> int:
        wait_for(lambda: not service.redis.info("memory")["lazyfree_pending_objects"])
        memory = service.redis.info("memory")
        return int(memory["used_memory"] - memory["mem_not_counted_for_evict"])

    empty = used()
    small, large = run_batch(service, "practice", count // 10), run_batch(service, "practice", count)
    what, beside = f"A batch of {count:,} practice deals, two workers", f"{small.count:,}, {small.seconds:.1f} s"
    yield at_most(what, f"{large.seconds:.0f} s", beside, large.seconds / small.seconds, 11)
    yield _memories("Memory of the service's processes meanwhile, download included", large, small)
    each = (used() - empty) / count
    yield Row("Redis memory for those deals, with solutions", f"{each:.0f} bytes a deal", "", "", "≤ 100", each <= 100)
