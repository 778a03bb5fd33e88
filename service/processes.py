"""Starting children that end when they should."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading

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
