"""Users' own layouts beside seeds: what one costs in `dealproof verify`, and the memory that many take."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import msgspec

from benchmarks.cpu_time import children_seconds
from benchmarks.memory import watching
from benchmarks.table import Row, at_most
from dealproof.games.catalogue import GAMES
from dealproof.games.patience import Patience
from tests.harness import DEALPROOF

ROUNDS = 3


def _write(path: Path, game: Patience, count: int) -> Path:
    """The layouts of seeds 1 to `count`, without their seeds, so that both sides of a ratio prove the same cards."""
    with path.open("w") as file:
        for seed in range(1, count + 1):
            print(json.dumps({"id": seed, "layout": msgspec.to_builtins(game.lay_out("seeds", seed))}), file=file)
    return path


def _cpu_seconds(*args: str | Path) -> float:
    before = children_seconds()
    command = [DEALPROOF, "verify", *args, "--jobs", "1"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return children_seconds() - before


def _megabytes_once_read(path: Path) -> float:
    """The first row comes only when the whole file is in memory."""
    with (
        subprocess.Popen(
            [DEALPROOF, "verify", path, "--game=neighbour-pile", "--jobs=1"], stdout=subprocess.PIPE
        ) as run,
        watching(run.pid) as peak,
    ):
        assert run.stdout and len(run.stdout.read(500_000)) == 500_000
        run.terminate()
    return peak.megabytes


def rows(scale: float) -> Iterator[Row]:
    count, many = round(30_000 * scale), max(50_000, round(1_000_000 * scale))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "layouts.ndjson"
        for game in GAMES["neighbour-pile"], GAMES["accordion"]:
            sides = [["--seeds", "1"], ["--seeds", f"1..{count}"], [str(_write(path, game, count))]]
            runs = [[_cpu_seconds(*side, "--game", game.name) for side in sides] for _ in range(ROUNDS)]
            start, *totals = map(median, zip(*runs, strict=True))
            seed, layout = (1e6 * (total - start) / count for total in totals)
            what = f"CPU for one of {count:,} {game.title} layouts in a file"
            yield at_most(what, f"{layout:.0f} µs", f"its seed, {seed:.0f} µs", layout / seed, 1.25)
        game = next(iter(GAMES.values()))
        few, most = (_megabytes_once_read(_write(path, game, size)) for size in (5000, many))
        each = (most - few) * 1e6 / (many - 5000)
        what = f"Memory of `verify --jobs 1`, {many:,} layouts"
        yield Row(what, f"{most:.0f} MB", f"5,000, {few:.0f} MB", f"{each:.0f} MB a million", "≤ 100", each <= 100)
