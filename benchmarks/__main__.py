"""Measures every row of docs/performance.md and prints the table. It wants an idle machine, wrk and nginx."""

import argparse
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks import batches, levels, small_server
from benchmarks.table import Row, print_table

PARTS = ("start", "idle", "solvers", "tables", "playtest", "specials", "levels", "rates", "size", "waits")


def measure(options: argparse.Namespace) -> Iterator[Row]:
    scale, seconds = options.scale, max(2, round(10 * options.scale))
    if "start" in options.only:
        yield from small_server.start_rows(options.baseline)
    if "idle" in options.only:
        yield from small_server.idle_rows(6 * seconds)
    # Only now, because Numba in this process would have taken a share of the service's memory.
    from benchmarks import golf_costs, latency, layouts, playtest, solvers, specials, tables, throughput, waits

    if "solvers" in options.only:
        yield from golf_costs.rows(options.baseline, options.black_hole_solver, scale)
        curves: solvers.Curves = {}
        yield from solvers.neighbour_pile_rows(options.black_hole_solver, scale, curves)
        yield from solvers.accordion_rows(options.solvitaire, scale, curves)
        if options.chart and curves:
            solvers.draw_chart(curves, options.chart)
    if "tables" in options.only:
        yield tables.peer_row(options.solitaire_player, scale)
        yield from tables.shape_rows(options.studio_levels)
    if "playtest" in options.only:
        yield from playtest.rows(options.studio_levels, options.plain_player, scale)
    if "specials" in options.only:
        yield from specials.rows(options.studio_levels, options.plain_player, scale)
    if "levels" in options.only:
        yield from levels.rows()
        if options.plain_player:
            yield levels.chance_row(options.plain_player)
        if options.studio_levels:
            yield from levels.campaign_rows(list(tables.published_shapes(options.studio_levels)))
    if "rates" in options.only:
        yield from batches.rate_rows(scale)
        yield from layouts.rows(scale)
    if "size" in options.only:
        deals = round(1_000_000 * scale)
        with batches.idle_service(workers=2) as service:
            yield from batches.size_rows(service, deals)
            yield from throughput.rows(service, deals, min(seconds, 3), options.baseline)
    if "waits" in options.only:
        with batches.idle_service(workers=1) as service:
            yield from latency.rows(service, seconds)
            yield from small_server.busy_rows(service, 8)
            yield from waits.request_rows(service, scale)
            yield waits.stall_row(service)
            yield from waits.fault_rows(service)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--black-hole-solver", type=Path, metavar="PATH", help="its black-hole-solve binary")
    parser.add_argument("--solvitaire", type=Path, metavar="PATH", help="its binary")
    parser.add_argument("--solitaire-player", type=Path, metavar="PATH", help="a program that runs it: see tables.py")
    parser.add_argument("--studio-levels", type=Path, metavar="DIR", help="wangGame/tripeaks's android/assets/level")
    parser.add_argument("--baseline", type=Path, metavar="DIR", help="another checkout, with its own .venv")
    parser.add_argument("--plain-player", type=Path, metavar="DIR", help="a checkout of 0.4.0, with its own .venv")
    parser.add_argument("--chart", type=Path, metavar="PNG", help="draw solve times beside the peers")
    parser.add_argument("--scale", type=float, default=1.0, help="0.1 does a tenth of the work")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="size includes the rows by wrk")
    options = parser.parse_args()
    for binary in options.black_hole_solver, options.solvitaire, options.solitaire_player:
        if binary and not binary.is_file():
            parser.error(f"no binary at {binary}")
    for checkout in options.baseline, options.plain_player:
        if checkout and not (checkout / ".venv/bin/dealproof").is_file():
            parser.error(f"no .venv/bin/dealproof in {checkout}")
    if options.scale < 0.01:
        parser.error("--scale must be at least 0.01")
    if "size" in options.only and not shutil.which("wrk"):
        parser.error("wrk is not on PATH: as root, run apt-get install wrk")
    print_table(measure(options))


if __name__ == "__main__":
    main()
