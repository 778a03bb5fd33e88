"""The data folder: its lock and its secrets."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dealproof.errors import BadInput, CannotRun

DAILY_SECRET = "daily-secret"
ADMIN_TOKEN = "admin-token"
# What `serve` last ran with, for later commands.
TIMEZONE = "timezone"
ADDRESS = "address"
CALENDAR_PATH = "calendar-path"


class InUse(CannotRun):
    """A service is running on the folder."""


def has_served(folder: Path) -> bool:
    """`serve` writes these files only once it has a daily secret."""
    return any((folder / name).exists() for name in (TIMEZONE, ADMIN_TOKEN))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One `serve` to a folder. The kernel drops the lock when its holder dies, however it dies."""
    import fcntl  # Windows lacks it, and runs the commands that only read secrets.

    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "serve.lock").open("a")
    except OSError as error:
        raise CannotRun(f"cannot use the data folder {folder}: {error.strerror}; set DEALPROOF_DATA_DIR") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InUse(f"another dealproof serve is already using the data folder {folder}") from None
        os.register_at_fork(after_in_child=lock.close)  # A forked child would hold the lock too.
        yield


def read_secret(folder: Path, name: str) -> str:
    """Empty if there is none. The line break that an editor adds is not part of it."""
    try:
        return (folder / name).read_text(encoding="utf-8-sig").strip("\r\n")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise BadInput(f"{folder / name} is not UTF-8 text") from None


def write_private(path: Path, text: str) -> None:
    """With mode 0600, and on disk whole or not at all. Written by root, it belongs to its folder's owner."""
    descriptor, draft = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            if os.geteuid() == 0:
                like = (path if path.exists() else path.parent).stat()
                os.fchown(descriptor, like.st_uid, like.st_gid)
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)  # The new name must survive a power cut too.
    finally:
        os.close(folder)
