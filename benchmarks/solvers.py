"""The solvers' rows, and their chart."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median

from benchmarks import accordion, golf_peer
from benchmarks.table import Row, at_least
from dealproof.games.catalogue import GAMES
from dealproof.machine import cores
from service.store.entries import item_entry

Curves = dict[str, dict[str, list[float]]]
"""Seconds for each deal, by game and then by solver."""


def _whole_proof_seconds(count: int) -> float:
    game = GAMES["neighbour-pile"]
    began = time.process_time()
    for number in range(1, count + 1):
        entry = item_entry(game, "practice", number, game.default_stock_rule)
        entry.record(entry.prove())
    return (time.process_time() - began) / count


def neighbour_pile_rows(binary: Path | None, scale: float, curves: Curves) -> Iterator[Row]:
    deals = round(2000 * scale)
    found = golf_peer.measure(binary, deals)
    means = {
        f"Neighbour Pile verdict, `any-time`, {deals:,} PySolFC deals": (fmean(found.seconds), 100),
        "A whole practice proof: search, figures, replay, record": (_whole_proof_seconds(10 * deals), 50),
    }
    for what, (mean, target) in means.items():
        measured = f"mean {mean * 1e3:.2f} ms"
        if peer := found.peer_mean:
            yield at_least(what, measured, f"black-hole-solver's verdict, {peer * 1e3:.0f} ms", peer / mean, target)
        else:
            yield Row(what, measured, "not compared: give --black-hole-solver")
    if found.peer_seconds:
        ours = found.seconds[: len(found.peer_seconds)]
        curves["Neighbour Pile, any-time verdict"] = {"dealproof": ours, "black-hole-solver": found.peer_seconds}


def accordion_rows(binary: Path | None, scale: float, curves: Curves) -> Iterator[Row]:
    if binary:
        found = accordion.beside_solvitaire(binary)
        curves["Accordion, a solution"] = {"dealproof": found.our_seconds, "Solvitaire": found.peer_seconds}
        ours, theirs = median(found.our_seconds) * 1e3, median(found.peer_seconds) * 1e3
        what = "Accordion proof with its replay, 50 deals"
        yield at_least(what, f"median {ours:.2f} ms", f"Solvitaire, {theirs:.0f} ms", found.median_ratio, 200)
    else:
        yield Row("Accordion proof beside Solvitaire", "", "not compared: give --solvitaire")
    count = accordion.count_uncleared(round(1_000_000 * scale), cores())
    times = f"mean {count.mean_seconds * 1e3:.2f} ms, slowest {count.slowest_seconds * 1e3:.0f} ms"
    left = len(count.uncleared)
    yield Row(f"Accordion, seeds 0 to {count.seeds - 1:,}", f"{left} uncleared; {times}", "", "", "≤ 10", left <= 10)
    small = accordion.prove_small_lines()
    what = f"Accordion, {small.lines} lines small enough to be always decided"
    yield Row(what, f"{small.decided} decided; slowest {small.slowest_seconds * 1e3:.0f} ms")


def draw_chart(curves: Curves, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.6 * len(curves), 3.3), layout="constrained")
    for axes, (title, solvers) in zip(figure.subplots(1, len(curves), squeeze=False)[0], curves.items(), strict=True):
        for name, seconds in solvers.items():
            axes.ecdf([max(each, 1e-6) * 1e3 for each in seconds], label=name, linewidth=2)
        axes.set(
            xscale="log", xlabel="milliseconds", ylabel="share of deals done", title=f"{title} ({len(seconds)} deals)"
        )
        axes.title.set_fontsize(10)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)
