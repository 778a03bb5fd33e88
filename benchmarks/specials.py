"""The search and the player on published tables, each with a wild, a bomb and a plus card. Times are CPU time."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import dealproof
from benchmarks.memory import watching
from benchmarks.playtest import plain_seconds_a_game, seconds_a_game
from benchmarks.table import Row, at_least
from benchmarks.tables import published_shapes

GAMES = 50
# A bomb with a short fuse ends most games early, which would flatter both the search and the player.
SPECIALS = {"kind": "wild"}, {"kind": "bomb", "moves": 10}, {"kind": "plus", "cards": 3}


def _with_specials(shape: dict[str, Any], random: Random) -> dict[str, Any]:
    places = random.sample(range(len(shape["covered_by"])), len(SPECIALS))
    return shape | {"specials": [{"place": place, **card} for place, card in zip(places, SPECIALS, strict=True)]}


def _proof_rows(shapes: list[dict[str, Any]]) -> Iterator[Row]:
    verdicts, seconds = [], []
    with watching(os.getpid()) as peak:
        for seed, shape in enumerate(shapes):
            game, began = dealproof.game("tripeaks", table=shape), time.process_time()
            verdicts.append(game.prove(seed).verdict)
            seconds.append(time.process_time() - began)
    what, share = (
        f"{len(shapes)} published tables with three special cards",
        1 - verdicts.count("unknown") / len(shapes),
    )
    yield Row(f"{what}: a verdict", f"{share:.1%}", "", "", "≥ 90%", share >= 0.9)
    times = f"median {median(seconds):.2f} s, slowest {max(seconds):.1f} s"
    yield Row(f"{what}: a whole proof", times, "", "", "slowest ≤ 5 s", max(seconds) <= 5)
    yield Row(f"{what}: memory", f"{peak.megabytes:.0f} MB", "", "", "≤ 500 MB", peak.megabytes <= 500)


def rows(folder: Path | None, checkout: Path | None, scale: float) -> Iterator[Row]:
    """`folder` has the published levels, and `checkout` is one of release 0.4.0 with its own .venv."""
    if not folder:
        yield Row("Special cards on a published game's tables", "", "not measured: give --studio-levels")
        return
    plain, random = list(published_shapes(folder))[:: max(1, round(1 / scale))], Random(0)
    shapes = [_with_specials(shape, random) for shape in plain]
    yield from _proof_rows(shapes)
    seconds_a_game(shapes[0], 1)
    ours = median(seconds_a_game(shape, GAMES) for shape in shapes)
    what, measured = "A simulated game with those cards, dealing included, on the median table", f"{ours * 1e6:.0f} µs"
    if not checkout:
        yield Row(what, measured, "not compared: give --plain-player")
        return
    theirs = plain_seconds_a_game(plain, checkout, GAMES)
    yield at_least(what, measured, f"0.4.0's plain player without them, {theirs * 1e6:.0f} µs", theirs / ours, 0.67)
