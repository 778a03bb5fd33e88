"""The data folder: its lock, its secrets, and what `serve` last ran with."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from dealproof.errors import BadInput, CannotRun

DAILY_SECRET = "daily-secret"
ADMIN_TOKEN = "admin-token"
REDIS = "redis"
HANDED_OUT = "handed-out"
SITE = "site.json"
# Releases up to 0.4 had a file for each of the site's first three fields.
_OLDER_FILES = "timezone", "calendar-path", "address"


class Site(msgspec.Struct, frozen=True):
    """What `serve` last ran with. Later starts and every command follow it. A field is empty if it is not known."""

    timezone: str = ""
    calendar: str = ""
    """Empty for the data folder's own."""
    address: str = ""
    redis_url: str = ""
    """Empty for the private Redis. One with a password is never kept, and WITHHELD stands for it."""
    fingerprint: str = ""
    """Of the first daily secret."""


WITHHELD = "withheld"


class InUse(CannotRun):
    """A service is running on the folder."""


def has_served(folder: Path) -> bool:
    """`serve` writes these files only once it has a daily secret."""
    return any((folder / name).exists() for name in (SITE, ADMIN_TOKEN, *_OLDER_FILES))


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


def read_line(folder: Path, name: str) -> str:
    """Empty if there is no such file. The line break that an editor adds is not part of it."""
    try:
        return (folder / name).read_text(encoding="utf-8-sig").strip("\r\n")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise BadInput(f"{folder / name} is not UTF-8 text") from None


def read_site(folder: Path) -> Site:
    if not (folder / SITE).exists():
        return Site(*(read_line(folder, name).strip() for name in _OLDER_FILES))
    try:
        return msgspec.json.decode(read_line(folder, SITE), type=Site)
    except msgspec.DecodeError as error:
        raise BadInput(f"{folder / SITE} is damaged ({error}): delete it, and give serve all its settings") from None


def write_site(folder: Path, site: Site) -> None:
    write_private(folder / SITE, msgspec.json.format(msgspec.json.encode(site).decode()) + "\n")
    for name in _OLDER_FILES:
        (folder / name).unlink(missing_ok=True)


@contextmanager
def private_file(path: Path) -> Iterator[BinaryIO]:
    """With mode 0600, and on disk whole or not at all."""
    descriptor, draft = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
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


def write_private(path: Path, text: str) -> None:
    """Written by root, it belongs to its folder's owner."""
    with private_file(path) as file:
        if os.geteuid() == 0:
            like = (path if path.exists() else path.parent).stat()
            os.fchown(file.fileno(), like.st_uid, like.st_gid)
        file.write(text.encode())
