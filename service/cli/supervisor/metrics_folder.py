"""The files through which several API processes add up their metrics. A single one counts in its own memory.

prometheus-client maps sparse files into memory, so counting on a full disk would kill the process with SIGBUS.
The files are therefore kept off the disk where possible, and get all their space before anything is counted.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from service.logs import log

_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_IN_MEMORY = Path("/dev/shm")
# Room for over two thousand series, which is more than the routes, methods and statuses can make.
_FILE_BYTES = 512 * 1024


def _warn(error: OSError) -> None:
    log.warning("no room for the metrics' files, so /metrics counts one API process at a time", cause=str(error))


@contextmanager
def shared_by(api_processes: int) -> Iterator[None]:
    """For the supervisor: names the folder in the environment that its children inherit."""
    os.environ.pop(_VARIABLE, None)
    with ExitStack() as stack:
        if api_processes > 1:
            parent = _IN_MEMORY if _IN_MEMORY.is_dir() else None
            try:
                os.environ[_VARIABLE] = stack.enter_context(TemporaryDirectory(prefix="dealproof-", dir=parent))
            except OSError as error:
                _warn(error)
        yield


def reserve_files() -> None:
    """For an API process, before it imports prometheus-client, which reads the environment once."""
    if folder := os.environ.get(_VARIABLE):
        files = [Path(folder, f"{kind}_{os.getpid()}.db") for kind in ("counter", "histogram")]
        try:
            for file in files:
                file.write_bytes(bytes(_FILE_BYTES))
        except OSError as error:
            for file in files:
                file.unlink(missing_ok=True)  # The solver pools' semaphores need the little room that there was.
            del os.environ[_VARIABLE]
            _warn(error)
