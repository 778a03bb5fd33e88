"""Waiting for a kernel that runs for seconds. Python hears Ctrl-C only between kernels, or while it waits."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

R = TypeVar("R")


def interruptibly(run: Callable[[], R]) -> R:
    """After Ctrl-C the kernel runs on, until it or the process ends. So it must share no array with a later one."""
    outcome = Future[R]()

    def work() -> None:
        try:
            outcome.set_result(run())
        except Exception as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=work, daemon=True)  # An executor's thread would hold up the end of the process.
    thread.start()
    while thread.is_alive():
        thread.join(0.1)  # On Windows, a wait without a limit is deaf too.
    return outcome.result()
