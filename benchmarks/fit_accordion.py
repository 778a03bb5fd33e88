"""Fit the weights of Accordion's beam search: `python -m benchmarks.fit_accordion [--write]`.

An evolution strategy, starting from the present weights. Each step nudges them at random, both ways, plays
the same positions with a narrow beam under each, and moves towards the nudges that cleared more.
"""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dealproof.games.accordion import rules
from dealproof.games.accordion.rules import AccordionMove, Line
from dealproof.games.accordion.solver import weights as weights_module
from dealproof.games.accordion.solver.beam import beam
from dealproof.games.accordion.solver.planes import Ints, Planes, decode, encode
from dealproof.games.accordion.solver.policy import play_plainly
from dealproof.games.accordion.solver.promise import choose_sweepers, spread
from dealproof.games.accordion.solver.weights import KNOTS, WEIGHTS
from dealproof.numbering import shuffle

TUNING_SEEDS = range(10**12, 10**12 + 30_000)
"""Far from the seeds on which benchmarks.accordion reports."""
DEAL_WIDTH = 3
MIDGAME_WIDTH = 8
NUDGES = 40
TRIALS = 12
TYPICAL_WEIGHT = 400
NO_LIMIT = 2**62


class Trial(NamedTuple):
    position: Planes
    piles: int
    sweepers: int
    width: int


def trial(line: Line, width: int, rng: random.Random) -> Trial:
    position = encode(line)
    return Trial(position, len(line), rng.choice(choose_sweepers(position, len(line))[:2]), width)


def midgame(deal: Line, rng: random.Random) -> Line:
    """A position in which a player might ask for a hint: the plain player's, with 20 to 40 piles left."""
    play = np.empty(len(deal), np.int64)
    made = min(play_plainly(encode(deal), len(deal), play), rng.randint(12, 32))
    return rules.replay(deal, [AccordionMove(*move) for move in decode(play[:made])])


def cleared(trials: list[Trial], at_knots: NDArray[np.float64]) -> float:
    weights = spread(np.rint(at_knots).astype(np.int64))
    return sum(len(beam(*each, NO_LIMIT, weights)[0]) == each.piles - 1 for each in trials) / len(trials)


def fit(steps: int, rate: float) -> Ints:
    rng, noise = random.Random(0), np.random.default_rng(0)
    lines = [shuffle(seed) for seed in TUNING_SEEDS]
    deals = [trial(line, DEAL_WIDTH, rng) for line in lines]
    midgames = [trial(midgame(line, rng), MIDGAME_WIDTH, rng) for line in lines]
    at_knots = np.array(list(WEIGHTS.values()), np.float64)
    for step in range(steps + 1):
        if step % 50 == 0:
            shares = cleared(deals[:2000], at_knots), cleared(midgames[:2000], at_knots)
            print(f"step {step}: one beam clears {shares[0]:.1%} of deals, {shares[1]:.1%} of midgames")
        # A feature's nudge grows with its weight, but never vanishes, so that a weight can leave 0.
        reach = 40 + 0.4 * np.abs(at_knots).mean(axis=1, keepdims=True)
        slope = np.zeros_like(at_knots)
        for _ in range(NUDGES):
            nudge = reach * (noise.standard_normal(at_knots.shape) + noise.standard_normal(reach.shape)) / 2
            trials = rng.sample(deals, TRIALS) + rng.sample(midgames, TRIALS // 2)
            slope += nudge * (cleared(trials, at_knots + nudge) - cleared(trials, at_knots - nudge))
        at_knots += rate * (1 - step / steps) * slope / NUDGES
        # Only ratios count, and the scale would drift upwards to drown the nudges.
        at_knots *= TYPICAL_WEIGHT / np.median(np.abs(at_knots), axis=0)
    return np.rint(at_knots).astype(np.int64)


def source(at_knots: Ints) -> str:
    named = zip(WEIGHTS, at_knots.tolist(), strict=True)
    rows = "".join(f'    "{name}": {tuple(row)},\n' for name, row in named)
    return f'"""{weights_module.__doc__}"""\n\nKNOTS = {KNOTS}\nWEIGHTS = {{\n{rows}}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--rate", type=float, default=5, help="the size of the first step; it falls to 0")
    parser.add_argument("--write", action="store_true", help="replace the solver's weights.py")
    options = parser.parse_args()
    fitted = source(fit(options.steps, options.rate))
    print(fitted)
    if options.write:
        Path(weights_module.__file__).write_text(fitted)


if __name__ == "__main__":
    main()
