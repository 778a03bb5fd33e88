"""What the Golf family's figures and rows cost in CPU time, beside another checkout and beside black-hole-solver."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import fmean

import dealproof
from benchmarks import golf_peer
from benchmarks.table import Row, at_least, at_most

Probe = Callable[[str, range], tuple[float, str]]
"""The seconds that a kind of work takes over these items, and a digest of its answers."""

# The solver was tuned on seeds below this one.
FIRST_SEED = 1_000_000
# The machine's speed wanders, so the sides take this many turns each.
TURNS = 40
TARGETS = {"neighbour-pile": 350, "golf": 200, "dead-king-golf": 200, "relaxed-golf": 50}


@contextmanager
def probing(python: Path) -> Iterator[Probe]:
    # Isolated, so that it imports its own checkout whatever PYTHONPATH says.
    command = [python, "-I", Path(__file__).with_name("cpu_probe.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        # Cores differ from moment to moment, so all probes share one.
        os.sched_setaffinity(process.pid, {min(os.sched_getaffinity(0))})

        def probe(what: str, items: range) -> tuple[float, str]:
            assert process.stdin and process.stdout
            print(what, items[0], items[-1], file=process.stdin, flush=True)
            if not (answer := process.stdout.readline().split()):
                raise RuntimeError(f"the probe under {python} stopped")
            return float(answer[0]), answer[1]

        yield probe


def _slices(first: int, count: int, turns: int) -> list[range]:
    size = max(1, count // turns)
    return [range(start, start + size) for start in range(first, first + size * turns, size)]


def _means(probes: list[Probe], what: str, slices: list[range]) -> list[float]:
    """Each side's seconds for an item. Their answers must agree."""
    totals = [0.0] * len(probes)
    for items in slices:
        results = [probe(what, items) for probe in probes]
        if len({digest for _, digest in results}) > 1:
            raise RuntimeError(f"the checkouts disagree on {what} {items[0]} to {items[-1]}")
        totals = [total + seconds for total, (seconds, _) in zip(totals, results, strict=True)]
    return [total / sum(map(len, slices)) for total in totals]


def _figures_row(probes: list[Probe], scale: float) -> Row:
    slices = _slices(FIRST_SEED, round(200 * scale), TURNS)
    ours, *baseline = _means(probes, "figures", slices)
    what, measured = "Neighbour Pile `par` and `ceiling`, `any-time`", f"mean {ours * 1e3:.1f} ms"
    if not baseline:
        return Row(what, measured)
    return at_least(what, measured, f"the baseline, {baseline[0] * 1e3:.0f} ms", baseline[0] / ours, 1)


def _seeds_row(probes: list[Probe], scale: float) -> Row:
    ours, *baseline = _means(probes, "seeds", _slices(FIRST_SEED, round(40_000 * scale), TURNS))
    what, measured = "`verify --seeds --jobs 1`, less start-up", f"{1 / ours:,.0f} rows a CPU second"
    if not baseline:
        return Row(what, measured)
    return at_least(what, measured, f"the baseline, {1 / baseline[0]:,.0f}", baseline[0] / ours, 1)


def _row_rows(probes: list[Probe], scale: float) -> Iterator[Row]:
    """Whole `verify` rows under `any-time`. TriPeaks's is held against the baseline's Golf row."""
    slices = _slices(FIRST_SEED, round(12_000 * scale), TURNS)
    for game in "golf", "dead-king-golf", "relaxed-golf", "tripeaks":
        theirs = "golf" if game == "tripeaks" else game
        turns = [_means(probes[:1], f"row:{game}", [s]) + _means(probes[1:], f"row:{theirs}", [s]) for s in slices]
        ours, *baseline = map(fmean, zip(*turns, strict=True))
        what, measured = f"A whole `verify` row of {game}", f"mean {ours * 1e3:.2f} ms"
        if baseline:
            yield at_most(
                what, measured, f"the baseline's of {theirs}, {baseline[0] * 1e3:.2f} ms", ours / baseline[0], 1
            )
        else:
            yield Row(what, measured)


def _pysol_row(probe: Probe, game: str, binary: Path | None, scale: float) -> Row:
    slices = _slices(1, round(600 * scale), 5)
    ours, peer = 0.0, 0.0
    for deals in slices:
        # One run of ours is over too soon to be timed well.
        ours += _means([probe], game, [deals] * 5)[0] / len(slices)
        if binary:
            peer += golf_peer.peer_mean(binary, deals, game) / len(slices)
    what = f"`verify --pysol 1..{slices[-1][-1]} --stock-rule any-time --game {game}`, less start-up and dealing"
    measured = f"mean {ours * 1e3:.2f} ms"
    if not binary:
        return Row(what, measured, "not compared: give --black-hole-solver")
    return at_least(what, measured, f"black-hole-solver's verdict, {peer * 1e3:.0f} ms", peer / ours, TARGETS[game])


def _rarest_band_row(scale: float) -> Row:
    game, count = dealproof.game("dead-king-golf"), round(1000 * scale)
    game.practice(1)
    began = time.process_time()
    for number in range(FIRST_SEED, FIRST_SEED + count):
        game.practice(number, difficulty="gentle")
    mean = (time.process_time() - began) / count * 1e3
    return Row(f"A gentle Dead King Golf deal, of {count:,}", f"mean {mean:.1f} ms", "", "", "≤ 10 ms", mean <= 10)


def rows(baseline: Path | None, binary: Path | None, scale: float) -> Iterator[Row]:
    """`baseline` is a checkout with its own .venv, and `binary` is black-hole-solve."""
    pythons = [Path(sys.executable), *([baseline / ".venv/bin/python"] if baseline else [])]
    with ExitStack() as stack:
        probes = [stack.enter_context(probing(python)) for python in pythons]
        yield _figures_row(probes, scale)
        yield _seeds_row(probes, scale)
        yield from _row_rows(probes, scale)
        yield from (_pysol_row(probes[0], game, binary, scale) for game in TARGETS)
    yield _rarest_band_row(scale)
