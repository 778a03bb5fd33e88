"""Commands and services for tests that run many.

Each is a real process that runs the command's own `main`, but it is forked from one that has loaded the modules and
the solvers already. That saves two or three seconds of CPU every time. Metrics are loaded too early to be added up
across API processes, so a test of that needs the harness's `Service`.
"""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from tests.harness import ROOT, Service, environment, wait_for

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.loaded"])


def _main(args, env, outputs):
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT), descriptor)
    for customize in Path(env.get("PYTHONPATH", ROOT)).glob("sitecustomize.py"):
        runpy.run_path(customize)
    sys.argv = ["dealproof", *map(str, args)]
    from service.cli.main import main

    sys.exit(main())


class _Fork:
    """As much of a Popen as the harness uses."""

    def __init__(self, args, env, *outputs):
        self._process = _FORKS.Process(target=_main, args=(args, env, outputs))
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, seconds):
        self._process.join(seconds)
        assert self.poll() is not None, "it has not ended"
        return self.poll()


def command(*args, **settings):
    """As `harness.dealproof`."""
    env = environment(**{"DATA_DIR": ROOT / "tests" / "no-such-folder", **settings})
    with TemporaryDirectory() as folder:
        outputs = Path(folder, "out"), Path(folder, "err")
        process = _Fork(args, env, *outputs)
        try:
            return CompletedProcess(args, process.wait(120), *map(Path.read_text, outputs))
        finally:
            process.kill()


class Machine(Service):
    """A service with a calendar of this text, if any, and without workers unless it is given some."""

    def __init__(self, folder, text=None, **settings):
        super().__init__(folder, **{"WORKERS": 0, "PRACTICE_AHEAD": 0, **settings})
        self.calendar = Path(settings.get("CALENDAR", self.folder / "calendar.toml"))
        if text is not None:
            self.folder.mkdir(exist_ok=True)
            self.calendar.write_text(text)

    def start(self, *flags, **settings):
        """These settings stand in for its own, for this start. None leaves one out."""
        args, env = [*self.command[1:], *flags], environment(**self.settings | settings)
        self.process = _Fork(args, env, self.log_file, self.log_file)
        return self.wait_until_up()

    def restart(self, *flags, **settings):
        self.stop()
        return self.start(*flags, **settings)

    def run(self, *args, **settings):
        return command(*args, **self.settings | settings)

    def problem(self):
        return self.http.get("/readyz").json().get("calendar", {}).get("problem") or ""

    def dealt(self, path):
        """Asked until it is pinned, since a busy machine may miss Redis's deadline."""

        def pinned():
            answer = self.http.get(path)
            return answer.is_success and answer.headers["cache-control"] != "no-cache" and answer.json()

        return wait_for(pinned, 30, what=path)


class WorkerMachine(Machine):
    def __init__(self, folder, text=None, **settings):
        super().__init__(folder, text, **{"WORKERS": 1, **settings})
        self.command[1] = "worker"

    def is_up(self):
        return "worker ready" in self.log() if self.log_file.exists() else False
