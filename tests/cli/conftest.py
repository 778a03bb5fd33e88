import os
import signal
import sys
import warnings
from typing import NamedTuple

import pytest

from service.cli.main import main
from tests.harness import rows


class Result(NamedTuple):
    returncode: int
    stdout: str
    stderr: str

    rows = property(rows)


@pytest.fixture
def run(capfd, monkeypatch, tmp_path_factory):
    """Runs a command in this process, which spares it the second or two of loading the solvers."""
    folder = tmp_path_factory.mktemp("command")
    for name in [name for name in os.environ if name.startswith("DEALPROOF_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("DEALPROOF_DATA_DIR", str(folder / "none"))

    warnings.filterwarnings("ignore", "Cyclopts application invoked without tokens")

    def run(*args, stdin=""):
        (folder / "stdin").write_text(stdin)
        with (folder / "stdin").open() as stream:
            monkeypatch.setattr(sys, "stdin", stream)
            monkeypatch.setattr(sys, "argv", ["dealproof", *map(str, args)])
            return Result(main(), *capfd.readouterr())

    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)
