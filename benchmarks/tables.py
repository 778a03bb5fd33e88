"""TriPeaks beside mchung94/solitaire-player, and a published game's own tables. All times are CPU time."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import dealproof
from benchmarks.table import Row, at_least

# A shortest solution plays 28 cards and turns all 23 of the stock, less those that par counts.
MOVES_AT_PAR_0 = 51
SEEDS_A_SHAPE = 5


def peer_row(program: Path | None, scale: float) -> Row:
    """`program` reads a deck of 52 cards on each line, and prints the length of its shortest solution, or 0, and the
    CPU seconds that it took. It gets every deck twice, so that the first round warms its JVM.
    """
    game, seeds = dealproof.game("tripeaks"), range(10**6, 10**6 + round(300 * scale))
    layouts = [game.prove(seed).layout for seed in seeds]
    began = time.process_time()
    runs = [list(game.verify(seeds)) for _ in range(10)]
    ours = (time.process_time() - began) / len(runs) / len(seeds)
    what, measured = f"A whole TriPeaks row, {len(seeds)} decks", f"mean {ours * 1e3:.2f} ms"
    if not program:
        return Row(what, measured, "not compared: give --solitaire-player")
    decks = "".join(" ".join([*each.table, each.pile, *each.stock]) + "\n" for each in layouts)
    said = subprocess.run([program], input=2 * decks, capture_output=True, text=True, check=True).stdout
    lengths, seconds = zip(*(line.split() for line in said.splitlines()[len(seeds) :]), strict=True)
    if list(map(int, lengths)) != [0 if row["par"] is None else MOVES_AT_PAR_0 + row["par"] for row in runs[0]]:
        raise RuntimeError("the peer's shortest solutions do not agree with par")
    theirs = sum(map(float, seconds)) / len(seeds)
    return at_least(what, measured, f"solitaire-player's par, {theirs * 1e3:.0f} ms", theirs / ours, 200)


def published_shapes(folder: Path) -> Iterator[dict[str, object]]:
    """Each level of wangGame/tripeaks that has at most 64 places, without its cards, wild cards, locks and bombs."""
    for path in sorted(folder.glob("Level*.txt")):
        text = path.read_text(errors="replace")
        level, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
        cards = [card for board in level["GameDocuments"]["Board"] for card in board["CardList"]]
        places = {card["id"]: place for place, card in enumerate(cards)}
        covered_by = [sorted({places[each] for each in card["covers"] if each in places}) for card in cards]
        if len(cards) <= 64:
            yield {"covered_by": covered_by, "stock": level["GameSetting"]["handCardCount"]}


def shape_rows(folder: Path | None) -> Iterator[Row]:
    if not folder:
        yield Row("A published game's tables", "", "not measured: give --studio-levels")
        return
    proofs, seconds, shapes = [], [], list(published_shapes(folder))
    for shape in shapes:
        game = dealproof.game("tripeaks", table=shape)
        for seed in range(SEEDS_A_SHAPE):
            began = time.process_time()
            proofs.append(game.prove(seed))
            seconds.append(time.process_time() - began)
    what = f"{len(shapes)} tables of a published game, {SEEDS_A_SHAPE} seeds each"
    known = {
        "a verdict": ([proof.verdict != "unknown" for proof in proofs], 0.93),
        "an exact `chance`": ([proof.chance is not None for proof in proofs], 0.9),
    }
    for figure, (found, target) in known.items():
        share = sum(found) / len(found)
        yield Row(f"{what}: {figure}", f"{share:.1%}", "", "", f"≥ {target:.0%}", share >= target)
    times = f"median {median(seconds) * 1e3:.2f} ms, slowest {max(seconds) * 1e3:.0f} ms"
    yield Row(f"{what}: a whole proof", times, "", "", "median ≤ 5 ms", median(seconds) <= 0.005)
