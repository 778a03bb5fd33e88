"""Watching how much memory a family of processes takes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


def proportional_megabytes(pid: int) -> float:
    """The summed PSS of a process and its descendants, Redis included. A page that they share counts once."""
    root = psutil.Process(pid)
    return float(sum(each.memory_full_info().pss for each in (root, *root.children(recursive=True))) / 2**20)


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
