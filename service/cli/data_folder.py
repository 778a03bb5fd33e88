"""The data folder: its lock and its secrets."""

import fcntl
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from service.errors import CannotRun
from service.games.errors import BadInput
from service.private_files import write_private

DAILY_SECRET = "daily-secret"
ADMIN_TOKEN = "admin-token"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One `serve` to a folder. The kernel drops the lock when its holder dies, however it dies."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "serve.lock").open("a")
    except OSError as error:
        raise CannotRun(f"cannot use the data folder {folder}: {error.strerror}; set DEALPROOF_DATA_DIR") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotRun(f"another dealproof serve is already using the data folder {folder}") from None
        yield


def read_secret(folder: Path, name: str) -> str:
    """Empty if there is none. The line break that an editor adds is not part of it."""
    try:
        return (folder / name).read_text(encoding="utf-8-sig").strip("\r\n")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise BadInput(f"{folder / name} is not UTF-8 text") from None


def make_secret(folder: Path, name: str) -> str:
    """On disk, whole and private, before anything is dealt with it."""
    secret = secrets.token_hex(32)
    write_private(folder / name, secret + "\n")
    return secret


def empty_metrics_folder(folder: Path) -> Path:
    metrics = folder / "metrics"
    shutil.rmtree(metrics, ignore_errors=True)
    metrics.mkdir()
    return metrics
