"""Keeps child processes running, and stops them all promptly."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Self

from service.errors import CannotRun
from service.logs import log
from service.processes import REFUSED, die_with

# Redis stops last, with its own allowance. Together they stay under five seconds.
GRACE_SECONDS = 2.5
REDIS_GRACE_SECONDS = 1.5
LONGEST_PAUSE = 10.0


class Stopped(Exception):
    """Ctrl-C or SIGTERM."""


class Child:
    def __init__(self, name: str, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self.name = name
        self._command = command
        self._environment = environment
        self._pause = 0.25
        self._due: float | None = None
        self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        self._due = None
        # In a group of its own, so that Ctrl-C reaches only the supervisor, which stops things in order.
        self.process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            process_group=0,
            preexec_fn=partial(_prepare, os.getpid()),
        )

    def keep_running(self) -> None:
        """Start it again if it has died, waiting longer each time that it dies young."""
        status = self.process.poll()
        if status is None:
            return
        if status == REFUSED:
            raise CannotRun(f"the {self.name} refused to run; the line above says why")
        now = time.monotonic()
        if self._due is None:
            self.kill()
            self._pause = 0.25 if now - self._started > LONGEST_PAUSE else min(2 * self._pause, LONGEST_PAUSE)
            self._due = now + self._pause
            log.warning("child died; starting it again", child=self.name, status=status)
        elif now >= self._due:
            self._start()

    def kill(self) -> None:
        """With whatever is left of its group. Once a child is known dead its id may be another's."""
        if self._due is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def _prepare(parent: int) -> None:
    die_with(parent)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # A background group may still log to the terminal.


def _stop(children: Sequence[Child], grace: float) -> None:
    deadline = time.monotonic() + grace
    for child in children:
        child.process.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0, deadline - time.monotonic()))
        child.kill()


class Supervisor:
    """Leaving the `with` block stops every child. A signal to stop leaves it quietly."""

    def __init__(self) -> None:
        self._redis: list[Child] = []
        self._others: list[Child] = []
        self._is_stopping = False

    def __enter__(self) -> Self:
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self._ask_to_stop)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        _stop(self._others, GRACE_SECONDS)
        _stop(self._redis, REDIS_GRACE_SECONDS)
        return kind is Stopped

    def _ask_to_stop(self, number: int, frame: FrameType | None) -> None:
        self._is_stopping = True

    def start_redis(self, command: Sequence[str]) -> Child:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("DEALPROOF_")}
        self._redis.append(Child("redis-server", command, environment))
        return self._redis[-1]

    def start(self, role: str, environment: Mapping[str, str]) -> Child:
        # -P keeps a `service` or `workers` folder in the current directory from being imported instead.
        command = [sys.executable, "-P", "-m", "service.cli.supervisor.child", role, str(os.getpid())]
        self._others.append(Child(role, command, {**os.environ, **environment}))
        return self._others[-1]

    def _sleep(self, seconds: float) -> None:
        if self._is_stopping:
            raise Stopped
        time.sleep(seconds)

    def wait_until_up(self, child: Child, is_up: Callable[[], bool]) -> bool:
        """False if it ends first: what cannot start once is not started again."""
        while not is_up():
            if child.process.poll() is not None:
                return False
            self._sleep(0.02)
        return True

    def run_for_ever(self) -> None:
        while True:
            self._sleep(0.1)
            for child in (*self._redis, *self._others):
                child.keep_running()
