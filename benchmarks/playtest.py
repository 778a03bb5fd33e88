"""The simulated player's speed and memory on a published game's tables, beside the plain player of release 0.4.0."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import dealproof
from benchmarks.memory import watching
from benchmarks.table import Row, at_least, at_most
from benchmarks.tables import published_shapes
from tests.harness import DEALPROOF

GAMES = 10_000
# It runs in that release's checkout. For each shape that it reads, it prints the CPU seconds of dealing and playing a
# game. That player can take many minutes over a wide table, so it is cut short there, which flatters it.
_PLAIN_PLAYER = """
import contextlib, json, random, signal, sys, time
from benchmarks.blind_player import GAMES, clears

signal.signal(signal.SIGALRM, signal.default_int_handler)
seeds = range(int(sys.argv[1]))
for shape in json.load(sys.stdin):
    game, began = GAMES["tripeaks"].with_shape(shape), time.process_time()
    with contextlib.suppress(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.01 * len(seeds))
        for seed in seeds:
            clears(game.start(game.lay_out("seeds", seed), "when-stuck"), random.Random(seed))
        signal.setitimer(signal.ITIMER_REAL, 0)
    print((time.process_time() - began) / len(seeds))
"""


def _exact_row(scale: float) -> Row:
    game, seeds = dealproof.game("tripeaks"), range(10**6, 10**6 + round(5000 * scale))
    game.playtest(0), game.prove(0)
    began = time.process_time()
    if any(game.playtest(seed).margin for seed in seeds):
        raise RuntimeError("a TriPeaks deal's figures are not exact")
    middle = time.process_time()
    list(game.verify(seeds))
    ours, row = (middle - began) / len(seeds), (time.process_time() - middle) / len(seeds)
    what, beside = "A TriPeaks deal's exact `win_rate` and `close`", f"its whole row, {row * 1e3:.2f} ms"
    return at_most(what, f"mean {ours * 1e3:.2f} ms", beside, ours / row, 1)


def seconds_a_game(shape: dict[str, object], games: int) -> float:
    game, began = dealproof.game("tripeaks", table=shape), time.process_time()
    game.playtest(games=games)
    return (time.process_time() - began) / games


def plain_seconds_a_game(shapes: list[dict[str, object]], checkout: Path, games: int) -> float:
    """On the median shape."""
    command = [checkout.resolve() / ".venv/bin/python", "-c", _PLAIN_PLAYER, str(games)]
    said = subprocess.check_output(command, input=json.dumps(shapes), text=True, cwd=checkout)
    return median(map(float, said.split()))


def _game_row(shapes: list[dict[str, object]], checkout: Path | None, scale: float) -> Row:
    seconds_a_game(shapes[0], 1)
    ours = median(seconds_a_game(shape, GAMES) for shape in shapes)
    what = f"A simulated game, dealing included, on the median of {len(shapes)} published tables"
    measured = f"{ours * 1e6:.2f} µs"
    if not checkout:
        return Row(what, measured, "not compared: give --plain-player")
    theirs = plain_seconds_a_game(shapes, checkout, max(5, round(20 * scale)))
    return at_least(what, measured, f"0.4.0's plain player, {theirs * 1e6:.0f} µs", theirs / ours, 100)


def _run(*arguments: object) -> tuple[float, float]:
    """The seconds that `dealproof playtest` takes, and its peak of memory in megabytes."""
    command, began = [DEALPROOF, "playtest", *map(str, arguments)], time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with watching(process.pid) as peak:
        _, messages = process.communicate()
    if process.returncode:
        raise RuntimeError(f"playtest failed: {messages}")
    return time.monotonic() - began, peak.megabytes


def _command_rows(shapes: list[dict[str, object]], scale: float) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for number, shape in enumerate(shapes):
            Path(folder, f"{number}.json").write_text(json.dumps(shape))
        games = round(GAMES * scale)
        command = folder, "--jobs", 2, "--games", games
        runs = [(_run(*command)[0], _run(*command, "--target", "50%")[0]) for _ in range(3)]
        plain, target = map(median, zip(*runs, strict=True))
        what = f"`playtest` of {len(shapes)} shapes, {games:,} games each, two processes"
        yield Row(what, f"{plain:.1f} s", "", "", "≤ 20 s", plain <= 20)
        yield at_most("The same with `--target 50%`", f"{target:.1f} s", f"without, {plain:.1f} s", target / plain, 4)


def _memory_row() -> Row:
    """Even the shorter run lasts long enough for its memory to be sampled."""
    few, many = (_run("--game", "tripeaks", "--jobs", 1, "--games", games)[1] for games in (10**6, 10**7))
    what, beside = "Memory of `playtest` with ten million games", f"with one million, {few:.0f} MB"
    return at_most(what, f"{many:.0f} MB", beside, many / few, 1.05)


def rows(folder: Path | None, checkout: Path | None, scale: float) -> Iterator[Row]:
    """`folder` has the published levels, and `checkout` is one of release 0.4.0 with its own .venv."""
    yield _exact_row(scale)
    yield _memory_row()
    if not folder:
        yield Row("Playtests of a published game's tables", "", "not measured: give --studio-levels")
        return
    shapes = list(published_shapes(folder))
    yield _game_row(shapes, checkout, scale)
    yield from _command_rows(shapes, scale)
