"""Watching how much memory a family of processes takes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from tests.harness import ignoring_the_dead


def proportional_megabytes(pid: int) -> float:
    """The summed PSS of a process and its descendants, Redis included. A page that they share counts once."""
    root = psutil.Process(pid)
    pss = ignoring_the_dead(lambda process: process.memory_full_info().pss)  # A job's child may end meanwhile.
    return float(sum(pss(each) or 0 for each in (root, *root.children(recursive=True))) / 2**20)


@dataclass
class Peak:
    megabytes: float = 0.0


@contextmanager
def watching(pid: int) -> Iterator[Peak]:
    """The highest sum of resident memory over a process and its descendants, Redis apart."""
    peak, done = Peak(), threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            with suppress(psutil.Error):
                root = psutil.Process(pid)
                ours = [each for each in (root, *root.children(recursive=True)) if "-server" not in each.name()]
                peak.megabytes = max(peak.megabytes, sum(each.memory_info().rss for each in ours) / 2**20)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield peak
    finally:
        done.set()
        thread.join()
