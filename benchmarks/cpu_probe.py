"""Times work in a warm process. It runs under any checkout's Python, so it uses few private names.

For each line `figures|seeds|<game>|row:<game> FIRST LAST` that it reads, it prints CPU seconds and the answers' digest.
"""

import hashlib
import re
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory

from dealproof.games.catalogue import GAMES

GAME = GAMES["neighbour-pile"]

(COMMAND,) = entry_points(group="console_scripts", name="dealproof")


def figures(first: int, last: int) -> bytes:
    proofs = [GAME.prove(seed, "any-time") for seed in range(first, last + 1)]
    return repr([(proof.par, proof.ceiling) for proof in proofs]).encode()


def verify(game: str, kind: str, rule: str, first: int, last: int) -> bytes:
    with TemporaryDirectory() as folder:
        out, said = Path(folder, "rows.ndjson"), Path(folder, "messages")
        sys.argv[1:] = ["verify", f"--{kind}", f"{first}..{last}", "--stock-rule", rule, "--jobs", "1", f"--out={out}"]
        sys.argv += "--game", game
        with said.open("w") as messages, redirect_stderr(messages), suppress(SystemExit):
            COMMAND.load()()
        if not out.exists():
            raise RuntimeError(f"verify failed: {said.read_text()}")
        return re.sub(rb'"solution":"\w*"', b"", out.read_bytes())  # Of equally good ones, any may be given.


def deal(first: int, last: int) -> bytes:
    for number in range(first, last + 1):
        GAME.lay_out("pysol", number)
    return b""


def timed(work: Callable[[int, int], bytes], first: int, last: int) -> tuple[float, bytes]:
    """What these items cost, less the start-up, which is taken to be the cost of item 1 alone."""
    work(1, 1)
    began = time.process_time()
    work(1, 1)
    middle = time.process_time()
    answers = work(first, last)
    return time.process_time() - middle - (middle - began), answers


def main() -> None:
    figures(1, 1)
    for line in sys.stdin:
        what, first, last = line.split()
        span = int(first), int(last)
        if what == "figures":
            began = time.process_time()
            answers = figures(*span)
            seconds = time.process_time() - began
        elif what.startswith("row:"):
            seconds, answers = timed(partial(verify, what.removeprefix("row:"), "seeds", "any-time"), *span)
        elif what == "seeds":
            seconds, answers = timed(partial(verify, GAME.name, "seeds", "when-stuck"), *span)
        else:
            seconds, answers = timed(partial(verify, what, "pysol", "any-time"), *span)
            seconds -= timed(deal, *span)[0]
        print(seconds, hashlib.sha256(answers).hexdigest(), flush=True)


if __name__ == "__main__":
    main()
