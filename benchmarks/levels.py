"""How long a pack of levels takes, by the command."""

import subprocess
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.table import Row, at_most
from tests.harness import DEALPROOF


def _seconds(count: int, curve: str, status: int = 0) -> float:
    command = [DEALPROOF, "levels", "--game", "tripeaks", "--jobs", "2"]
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
