"""Accordion's solver, measured: `python -m benchmarks.accordion [--solvitaire PATH] [--seeds N]`.

Every seed here is counted from 0. The weights were fitted on seeds from 10^12.
"""

import argparse
import csv
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from statistics import fmean, median

import psutil

from benchmarks.cpu_time import children_seconds
from dealproof.games import solvers
from dealproof.games.accordion.rules import PILES, AccordionLayout, AccordionMove, legal_moves, replay
from dealproof.games.accordion.types import AccordionQuestion
from dealproof.games.catalogue import GAMES
from dealproof.numbering import shuffle

GAME = GAMES["accordion"]

Policy = Callable[[list[AccordionMove]], AccordionMove]

CHUNK = 2000

COUNTED_LINES = Path(__file__).parents[1] / "tests/data/accordion-lines.csv"
ALWAYS_DECIDED = 1_200_000

# The dearest line known: deal 1005616798 of fileep/accordion-solitaire, too large to search to the end.
HARD_LINE = """
    9H KD QS 8S 4C AH KC 5H 7C TD QD 6S KH TC 2D 7D 5S 7H 2S 4H JD 3H JC KS 2C TS
    9D JH 5C QH 4S 8D JS 8C 2H TH QC 3C 7S AC 6C AD 9C 6D 9S AS 8H 3S 3D 5D 4D 6H
"""
HARD_MOVES = """
    4D>5D 3D>3S QD>TD 8S>QS 6H>8H 9C>AC AS>AD AS>7S 6C>9C 6H>6C 9S>AS QC>8C TH>2H 6H>TH 6D>6H 3D>6D
"""


@dataclass(frozen=True)
class BesidePeer:
    """Seconds for each deal. Where the peer gave up, its time is the cap, which flatters it."""

    our_seconds: list[float]
    peer_seconds: list[float]
    our_cleared: int
    peer_cleared: int

    @property
    def median_ratio(self) -> float:
        return median(self.peer_seconds) / median(self.our_seconds)


@dataclass(frozen=True)
class Uncleared:
    seeds: int
    uncleared: list[int]
    mean_seconds: float
    slowest_seconds: float
    slowest_seed: int


@dataclass(frozen=True)
class PolicyMeans:
    """Mean piles left."""

    deals: int
    random: float
    leftmost: float
    par: float
    solver: float


@dataclass(frozen=True)
class Hints:
    """`lost` counts the games in which a position reached by `undo` and hints was not called clearable."""

    games: int
    undo_exact: int
    hints: int
    lost: int


@dataclass(frozen=True)
class Slowest:
    """CPU seconds for the dearest requests known: the proof of HARD_LINE, and advice after HARD_MOVES."""

    proof_seconds: float
    solve_seconds: float


@dataclass(frozen=True)
class SmallLines:
    """The counted lines with up to ALWAYS_DECIDED positions. `kept_bytes` is the growth of resident memory."""

    lines: int
    decided: int
    slowest_seconds: float
    slowest_positions: int
    kept_bytes: int


def _timed_proof(seed: int) -> tuple[float, bool]:
    """The CPU time of a whole proof: shuffle, search, replay and par."""
    start = time.process_time()
    verdict = GAME.prove(seed, None).verdict
    return time.process_time() - start, verdict == "clearable"


def _timed_peer(binary: Path, seed: int, cap: float) -> tuple[float, bool]:
    """The lesser of the search time that it reports and its CPU time: no start-up, and no waiting for a core."""
    with tempfile.TemporaryDirectory() as folder:
        board = Path(folder, "deal.json")
        board.write_text(json.dumps({"accordion": [card.replace("T", "10") for card in shuffle(seed)]}))
        options = ["--type", "accordion", "--classify", "--timeout", str(round(cap * 1000))]
        before = children_seconds()
        run = subprocess.run(
            [binary.resolve(), *options, board], capture_output=True, text=True, check=True, timeout=cap + 60
        )
        used = children_seconds() - before
    _, verdict, milliseconds, *_ = run.stdout.splitlines()[-1].split(", ")
    return min(int(milliseconds) / 1000, used), verdict == "solved"


def beside_solvitaire(binary: Path, deals: int = 50, cap: float = 5.0) -> BesidePeer:
    """Each solver takes the same deals once, one after another. The peer has `cap` seconds a deal."""
    solvers.accordion.warm()
    ours, we_cleared = zip(*map(_timed_proof, range(deals)), strict=True)
    theirs, they_cleared = zip(*(_timed_peer(binary, seed, cap) for seed in range(deals)), strict=True)
    return BesidePeer(list(ours), list(theirs), sum(we_cleared), sum(they_cleared))


def _count_chunk(seeds: range) -> Uncleared:
    solvers.accordion.warm()
    runs = {seed: _timed_proof(seed) for seed in seeds}
    slowest = max(seeds, key=runs.__getitem__)
    uncleared = [seed for seed, (_, cleared) in runs.items() if not cleared]
    mean = fmean(seconds for seconds, _ in runs.values())
    return Uncleared(len(seeds), uncleared, mean, runs[slowest][0], slowest)


def count_uncleared(seeds: int = 1_000_000, jobs: int = 1) -> Uncleared:
    chunks = [range(seeds)[start : start + CHUNK] for start in range(0, seeds, CHUNK)]
    solvers.accordion.warm()
    with ProcessPoolExecutor(jobs) as pool:
        parts = list(pool.map(_count_chunk, chunks))
    slowest = max(parts, key=lambda part: part.slowest_seconds)
    uncleared = [seed for part in parts for seed in part.uncleared]
    mean = sum(part.mean_seconds * part.seeds for part in parts) / seeds
    return Uncleared(seeds, uncleared, mean, slowest.slowest_seconds, slowest.slowest_seed)


def play_out(seed: int, policy: Policy) -> list[AccordionMove]:
    line, moves = shuffle(seed), []
    while legal := legal_moves(line):
        moves.append(policy(legal))
        line = replay(line, moves[-1:])
    return moves


def policy_means(deals: int = 20_000) -> PolicyMeans:
    def mean_piles(policy: Policy) -> float:
        return fmean(PILES - len(play_out(seed, policy)) for seed in range(deals))

    proofs = (GAME.prove(seed, None) for seed in range(deals))
    pars, bests = zip(*((proof.par, proof.best) for proof in proofs), strict=True)
    at_random, leftmost = mean_piles(random.Random(0).choice), mean_piles(itemgetter(0))
    return PolicyMeans(deals, at_random, leftmost, fmean(pars), fmean(bests))


def follow_hints(games: int = 200) -> Hints:
    """Play at random to the end, take back `undo` moves, then ask afresh for each move and follow it."""
    policy = random.Random(0).choice
    undo_exact = hints = lost = 0
    for seed in range(games):
        moves = play_out(seed, policy)
        advice = GAME.advise(AccordionQuestion(seed, moves=moves))
        undo_exact += advice.undo_exact
        moves = [] if advice.undo is None else moves[: len(moves) - advice.undo]
        while (advice := GAME.advise(AccordionQuestion(seed, moves=moves))).undo == 0 and advice.solution:
            moves.append(advice.solution[0])
            hints += 1
        lost += advice.verdict != "clearable"
    return Hints(games, undo_exact, hints, lost)


def slowest_requests() -> Slowest:
    layout = AccordionLayout(HARD_LINE.split())
    moves = [AccordionMove(*move.split(">")) for move in HARD_MOVES.split()]
    solvers.accordion.warm()
    start = time.process_time()
    GAME.prove_layout(layout, None)
    proved = time.process_time()
    GAME.advise(AccordionQuestion(layout=layout, moves=moves))
    return Slowest(proved - start, time.process_time() - proved)


def prove_small_lines() -> SmallLines:
    rows = csv.DictReader(COUNTED_LINES.read_text().splitlines())
    small = [row for row in rows if int(row["positions"]) <= ALWAYS_DECIDED]
    solvers.accordion.warm()
    resident = psutil.Process().memory_info().rss
    decided, runs = 0, []
    for row in small:
        start = time.process_time()
        proof = GAME.prove_layout(AccordionLayout(row["line"].split()), None)
        runs.append((time.process_time() - start, int(row["positions"])))
        decided += proof.verdict != "unknown" and proof.best == int(row["fewest"])
    return SmallLines(len(small), decided, *max(runs), psutil.Process().memory_info().rss - resident)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solvitaire", type=Path, metavar="PATH", help="its binary, built optimised")
    parser.add_argument("--seeds", type=int, default=1_000_000, metavar="N", help="how many to prove")
    parser.add_argument("--games", type=int, default=200, metavar="N", help="how many to finish by hints")
    parser.add_argument("--jobs", type=int, default=1, metavar="N")
    options = parser.parse_args()
    if min(options.seeds, options.games, options.jobs) < 1:
        parser.error("--seeds, --games and --jobs must be at least 1")

    if options.solvitaire and options.solvitaire.is_file():
        peer = beside_solvitaire(options.solvitaire)
        print(
            f"Median of {len(peer.our_seconds)} deals: {median(peer.our_seconds) * 1000:.2f} ms"
            f" ({peer.our_cleared} cleared), Solvitaire {median(peer.peer_seconds) * 1000:.0f} ms"
            f" ({peer.peer_cleared} cleared within its cap): {peer.median_ratio:.0f} times shorter"
        )
    else:
        print("No Solvitaire binary, so no comparison: give its path with --solvitaire")

    count = count_uncleared(options.seeds, options.jobs)
    print(
        f"Uncleared: {len(count.uncleared)} of {count.seeds:,} {count.uncleared};"
        f" mean {count.mean_seconds * 1000:.2f} ms,"
        f" slowest {count.slowest_seconds * 1000:.0f} ms (seed {count.slowest_seed})"
    )
    means = policy_means(min(options.seeds, 20_000))
    print(
        f"Mean piles left over {means.deals:,} deals: random {means.random:.2f},"
        f" leftmost {means.leftmost:.2f}, par {means.par:.2f}, solver {means.solver:.2f}"
    )
    hints = follow_hints(options.games)
    print(
        f"Of {hints.games:,} random games, undo was exact in {hints.undo_exact:,};"
        f" {hints.hints:,} hints from there lost {hints.lost}"
    )
    small = prove_small_lines()
    print(
        f"Lines with up to {ALWAYS_DECIDED:,} positions: {small.decided} of {small.lines} decided;"
        f" slowest {small.slowest_seconds:.2f} s ({small.slowest_positions:,} positions),"
        f" {small.kept_bytes / 1e6:.1f} MB kept"
    )
    slowest = slowest_requests()
    print(f"Dearest known requests: proof {slowest.proof_seconds:.2f} s, solve {slowest.solve_seconds:.2f} s")


if __name__ == "__main__":
    main()
