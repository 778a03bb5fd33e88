"""The redis-server that `serve` starts for itself, on a Unix socket that only this user can reach."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from redis import RedisError

from dealproof.errors import CannotRun
from service.cli.supervisor.supervisor import Supervisor
from service.data_folder import REDIS
from service.logs import log
from service.settings import Settings
from service.store.connection import connect

_LONGEST_SOCKET_PATH = 100
_LEAST_FREE_BYTES = 64 * 1024


def how_to_install() -> str:
    usual = "brew install redis" if sys.platform == "darwin" else "sudo apt-get install redis-server"
    return f"install it with '{usual}' or 'micromamba install -c conda-forge redis-server', or set DEALPROOF_REDIS_URL"


def find_server() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


def _written_by(files: Path) -> tuple[str, str]:
    """The program that wrote the snapshot among the files, and its version. Empty if there is none."""
    for snapshot in files.glob("appendonlydir/*.base.rdb"):
        with snapshot.open("rb") as stream:
            if found := re.search(r"(redis|valkey)-ver.([\d.]+)", stream.read(64).decode("latin-1"), re.DOTALL):
                return f"{found[1]}-server", found[2]
    return "", ""


def socket_path(folder: Path) -> Path:
    """In the data folder, unless that path is too long for a socket."""
    inside = folder / "redis.sock"
    if len(os.fsencode(inside)) <= _LONGEST_SOCKET_PATH:
        return inside
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    stand_in = Path("/tmp") / f"dealproof-{os.getuid()}-{name}"
    stand_in.mkdir(mode=0o700, exist_ok=True)
    held = stand_in.lstat()
    if held.st_uid != os.getuid() or held.st_mode & 0o077:
        raise CannotRun(f"{stand_in} is not private to this user: remove it, or use a shorter DEALPROOF_DATA_DIR")
    return stand_in / "redis.sock"


def url(folder: Path) -> str:
    return f"unix://{quote(str(socket_path(folder)))}"


def _answers(address: str) -> bool:
    with suppress(RedisError), connect(address, timeout=1) as client:
        return bool(client.ping())
    return False


def start(supervisor: Supervisor, settings: Settings) -> str:
    """Its URL, once it has loaded its data. Empty if no server is installed."""
    files = settings.data_dir / REDIS
    writer, version = _written_by(files)
    if not (server := (writer and shutil.which(writer)) or find_server()):
        log.warning(
            f"redis-server is not on PATH: {how_to_install()}. "
            "Meanwhile deals are proved on the spot, and batches are unavailable."
        )
        return ""
    files.mkdir(mode=0o700, exist_ok=True)
    address, log_file = url(settings.data_dir), files / "redis.log"
    log_file.unlink(missing_ok=True)
    options = {
        "port": 0,
        "unixsocket": socket_path(settings.data_dir),
        "unixsocketperm": 700,
        "dir": files,
        "logfile": log_file,
        "loglevel": "warning",
        "save": "",
        "appendonly": "yes",
        # Each write reaches the kernel before its reply, so no killed process loses a batch that got its 202.
        # "everysec" holds writes back while the disk is busy, and "always" makes every reader wait for the disk.
        "appendfsync": "no",
        "maxmemory": f"{settings.redis_memory_mb}mb",
        "maxmemory-policy": "noeviction",
    }
    child = supervisor.start_redis([server, *(part for name in options for part in (f"--{name}", str(options[name])))])
    if not supervisor.wait_until_up(child, lambda: _answers(address)):
        if shutil.disk_usage(files).free >= _LEAST_FREE_BYTES:
            lines = log_file.read_text(errors="replace").splitlines() if log_file.exists() else []
            reason = lines[-1] if lines else "it gave no reason"
            # A server takes a format that it does not know for damage, and advises a repair that would lose the data.
            if "-check-aof" in reason and version not in subprocess.check_output([server, "--version"], text=True):
                reason = (
                    f"{writer} {version} wrote the files in {files}. Do not repair them, but put that program on "
                    f"PATH, in that version or a later one: 'micromamba install -c conda-forge {writer}' installs it"
                )
            raise CannotRun(f"{Path(server).name} would not start: {reason}")
        log.error("no space left in the data folder: deals are proved on the spot until Redis can start")
    return address
