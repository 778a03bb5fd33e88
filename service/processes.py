"""The cores and memory that this process may use; and starting children that end when they should."""

import ctypes
import math
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from dealproof.parallel import exit_after

_PR_SET_PDEATHSIG = 1
_PR_SET_NAME = 15

IS_LINUX = sys.platform == "linux"

CHILDREN = multiprocessing.get_context("fork") if IS_LINUX else multiprocessing.get_context("spawn")
"""Forked children share the solvers that their parent has loaded. On macOS, system libraries make a fork unsafe."""

BACKGROUND_NICENESS = 3
"""For batches and hints. They give way to the API, yet keep a fifth of a core beside two busy processes."""

REFUSED = 78
"""The exit status (EX_CONFIG) of a process that starting again will not help."""


def die_with(parent: int) -> None:
    """End this process when its parent dies, even by SIGKILL, so that no orphan is left."""
    if IS_LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
    else:
        threading.Thread(target=exit_after, args=(parent,), daemon=True).start()


def name_process(name: str) -> None:
    """The name that `top` and `ps -e` show. Forked processes all have the same command line."""
    if IS_LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_NAME, name.encode())


def reset_signals() -> None:
    """A forked child inherits its parent's handlers, and the socket that wakes its parent's event loop."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.


def join_pool(parent: int, niceness: int) -> None:
    """The initializer of every process pool."""
    die_with(parent)
    reset_signals()
    name_process("solver")
    os.nice(niceness)


def kill_pool(pool: ProcessPoolExecutor) -> None:
    """A search cannot be interrupted, and nobody waits for it any more. (Python 3.14 has a method for this.)"""
    for process in list((pool._processes or {}).values()):
        process.kill()
    pool.shutdown(wait=False, cancel_futures=True)


# In a container, these limits count, and not the host's.
CGROUP = Path("/sys/fs/cgroup")


def _limit(*files: Path) -> list[int]:
    """The numbers in these files, or none if they set no limit, which cgroup v2 writes as "max" and v1 as -1."""
    words = [word for file in files if file.exists() for word in file.read_text().split()]
    return [int(word) for word in words] if all(map(str.isdigit, words)) else []


def cores(cgroup: Path = CGROUP) -> int:
    """A quota of a core and a half counts as two."""
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _limit(cgroup / "cpu.max", cgroup / "cpu/cpu.cfs_quota_us", cgroup / "cpu/cpu.cfs_period_us")
    return min(present, math.ceil(quota[0] / quota[1])) if quota else present


def memory_mb(cgroup: Path = CGROUP) -> int:
    """0 on Windows, where nothing that runs needs to know."""
    present = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else 0
    return min([present, *_limit(cgroup / "memory.max", cgroup / "memory/memory.limit_in_bytes")]) // 2**20
