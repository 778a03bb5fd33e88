"""`dealproof backup` and `restore`. A backup is a ZIP archive of a data folder that needs nothing outside it."""

import os
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Unpack
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

import msgspec

from dealproof.calendar.file import read_text
from dealproof.errors import BadInput, CannotRun
from service.cli import site, startup
from service.cli.daily_source import DailySource
from service.cli.flags import SiteFlags
from service.data_folder import ADMIN_TOKEN, DAILY_SECRET, REDIS, SITE, private_file, read_line
from service.settings import CALENDAR, load_settings


def _redis_files(folder: Path) -> list[Path]:
    return sorted(path for path in (folder / REDIS).rglob("appendonly.aof*") if path.is_file())


def _pack(stream: IO[bytes], folder: Path, texts: dict[str, str]) -> bool:
    """Redis's files only grow, so they can be copied as it runs. False if it replaced some of them meanwhile."""
    before = _redis_files(folder)
    with suppress(FileNotFoundError), ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name in filter(texts.get, texts):
            archive.writestr(name, texts[name])
        for path in before:
            archive.write(path, path.relative_to(folder))
    return _redis_files(folder) == before


def backup(file: Path, /, **flags: Unpack[SiteFlags]) -> None:
    """
    Args:
        file: Where to write it. It holds the daily secret, so keep it private.
    """
    if file.exists() and not is_zipfile(file):
        raise BadInput(f"{file} is not an earlier backup, so it is not replaced: give another name")
    if not file.parent.is_dir():
        raise BadInput(f"there is no folder {file.parent}: make it, or give another name")
    source = DailySource(*site.join(flags))
    settings, folder = source.settings, source.settings.data_dir
    site.check_secret(settings)
    if problem := source.live.problem():
        raise CannotRun(f"a backup made now would deal other cards: {problem}")
    kept = startup.site_of(replace(settings, calendar=""), site.locate(flags).redis_url)
    texts = {
        SITE: msgspec.json.encode(kept).decode(),
        CALENDAR: read_text(settings.calendar_path),
        DAILY_SECRET: settings.daily_secret,
        ADMIN_TOKEN: settings.admin_token or read_line(folder, ADMIN_TOKEN),
    }
    with private_file(file) as stream:
        while not _pack(stream, folder, texts):
            stream.truncate(stream.seek(0))
    print(f"Backed up {folder} to {file}. It holds the daily secret, so keep it private.")


def restore(file: Path, /, *, data_dir: Path | None = None) -> None:
    """
    Args:
        file: What `dealproof backup` wrote.
        data_dir: The folder to fill, which must be new or empty. Default: the user's data folder.
    """
    folder = load_settings({"data_dir": data_dir}).data_dir
    if any(path.name not in ("lost+found", "serve.lock") for path in folder.glob("*")):
        raise BadInput(f"{folder} is not empty: move it aside, or give another with --data-dir")
    os.umask(0o077)
    try:
        with ZipFile(file) as archive:
            if not {SITE, DAILY_SECRET} <= (names := set(archive.namelist())) or archive.testzip():
                raise BadZipFile
            # The site comes first and the secret last, so that `serve` refuses a folder that is only partly filled.
            archive.extractall(folder, sorted(names, key=lambda name: (name != SITE, name == DAILY_SECRET)))
    except (BadZipFile, zlib.error):
        raise BadInput(f"{file} is not a whole backup of dealproof") from None
    for path in folder.rglob("*") if os.geteuid() == 0 else ():
        os.lchown(path, folder.stat().st_uid, folder.stat().st_gid)
    print(f"Restored {folder}. Start it with: dealproof serve --data-dir {folder}")
