"""Keeps child processes running, and stops them all promptly."""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Self

from dealproof.errors import CannotRun
from service.cli.supervisor import child
from service.logs import log
from service.processes import CHILDREN, IS_LINUX, REFUSED, die_with, name_process, reset_signals

# Redis stops last, with its own allowance. Together they stay under five seconds.
GRACE_SECONDS = 2.5
REDIS_GRACE_SECONDS = 1.5
# A child that keeps dying is started this often.
RESTART_SECONDS = 2


class Child:
    def __init__(self, name: str, work: Callable[[], None]) -> None:
        self.name, self._work = name, work
        self._start()

    def _start(self) -> None:
        process = CHILDREN.Process(target=_run_as_child, args=(os.getpid(), self.name, self._work))
        process.start()
        self.process, self._started = process, time.monotonic()

    def keep_running(self) -> None:
        if (status := self.process.exitcode) == REFUSED:
            raise CannotRun(f"the {self.name} refused to run; the line above says why")
        if status is not None and time.monotonic() > self._started + RESTART_SECONDS:
            log.warning("child died; starting it again", child=self.name, status=status)
            self.kill()
            self._start()

    def kill(self) -> None:
        """With its whole process group."""
        assert self.process.pid
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()  # It has no group of its own for its first moments.
        self.process.join()


def _run_as_child(supervisor: int, name: str, work: Callable[[], None]) -> None:
    # In a group of its own, Ctrl-C reaches only the supervisor, which stops things in order.
    os.setpgid(0, 0)
    die_with(supervisor)
    reset_signals()
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # A background group may still log to the terminal.
    name_process(name)
    work()


def _become(command: Sequence[str]) -> None:
    """Replace this child with another program, which gets none of dealproof's settings."""
    supervisor = multiprocessing.parent_process()
    if not IS_LINUX and supervisor and os.fork() == 0:
        # The thread that `die_with` starts does not survive the exec, so this process watches in its place.
        supervisor.join()
        os.killpg(os.getpgrp(), signal.SIGKILL)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DEALPROOF_")}
    os.execve(command[0], list(command), environment)


def _stop(children: Sequence[Child], grace: float) -> None:
    deadline = time.monotonic() + grace
    for each in children:
        each.process.terminate()
    while any(each.process.is_alive() for each in children) and time.monotonic() < deadline:
        time.sleep(0.02)
    for each in children:
        each.kill()


class Supervisor:
    """Leaving the `with` block stops every child. The first signal to stop raises KeyboardInterrupt."""

    def __init__(self) -> None:
        self._redis: list[Child] = []
        self._others: list[Child] = []
        self._is_stopping = False

    def __enter__(self) -> Self:
        # RQ forks for every job, and macOS aborts such a fork unless the worker started with this (rq/rq#1418).
        os.environ.setdefault("OBJC_DISABLE_INITIALIZE_FORK_SAFETY", "YES")
        # Python's resource tracker would report in plain text, among the JSON lines, what it tidies up after a kill.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self._ask_to_stop)
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopping = True
        _stop(self._others, GRACE_SECONDS)
        _stop(self._redis, REDIS_GRACE_SECONDS)
        if self._others:
            log.info("shut down")

    def _ask_to_stop(self, number: int, frame: FrameType | None) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            raise KeyboardInterrupt

    def start_redis(self, command: Sequence[str]) -> Child:
        self._redis.append(Child("redis-server", partial(_become, command)))
        return self._redis[-1]

    def start(self, role: str, environment: Mapping[str, str]) -> Child:
        self._others.append(Child(role, partial(child.run, role, environment)))
        return self._others[-1]

    def _sleep(self, seconds: float) -> None:
        if self._is_stopping:  # The signal came within a callback, where Python drops an exception.
            raise KeyboardInterrupt
        time.sleep(seconds)

    def wait_until_up(self, starting: Child, is_up: Callable[[], bool]) -> bool:
        """False if it ends first."""
        while not is_up():
            if not starting.process.is_alive():
                return False
            self._sleep(0.02)
        return True

    def run_for_ever(self) -> None:
        while True:
            self._sleep(0.1)
            for each in (*self._redis, *self._others):
                each.keep_running()
