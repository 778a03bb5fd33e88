"""Where a command's rows go, and how far it has come."""

import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NoReturn

from tqdm import tqdm

from dealproof.errors import BadInput
from dealproof.rows import Format

_OTHER_FORMATS = ".xlsx .xlsm .xlsb .xls .ods .numbers .tsv .parquet .db .sqlite .xml .html .pdf .zip .gz .bz2 .xz .zst"


def parse_out(out: str, inputs: Iterable[str], flag: str = "--out") -> Path:
    """Refuses a name that would lose one of the inputs (`-` is standard input), or promises another format."""
    path = Path(out)
    if flag == "--report" and path.suffix.lower() not in (".html", ".htm"):
        raise BadInput("--report writes a web page: give it a name that ends in .html")
    if out.endswith(("/", os.sep)) or path.is_dir():
        raise BadInput(f"{flag} takes a file, not a folder: try {path / 'rows.csv'}")
    if flag == "--out" and path.suffix.lower() in _OTHER_FORMATS.split():
        raise BadInput(f"--out cannot write {path.suffix}: name a .csv, which spreadsheets open, or a .ndjson")
    if path.is_file():
        for name in inputs:
            if os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).stat()):
                raise BadInput(f"{flag} {out} would replace an input: give it another name")
    return path


def format_for(out: Path | None) -> Format:
    return "csv" if out and out.suffix.lower() == ".csv" else "ndjson"


def _is_standard_output(out: Path) -> bool:
    """As /dev/stdout is. Replacing the file behind it would lose what was written there before."""
    return out.exists() and os.path.samestat(out.stat(), os.fstat(sys.stdout.fileno()))


@contextmanager
def writing(out: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that takes its name only once it is whole."""
    if out is None or _is_standard_output(out):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif out.exists() and not out.is_file():  # A device or a pipe must not be replaced.
        with out.open("wb") as stream:
            yield stream
    else:
        out = out.resolve()
        draft = out.with_name(f".{out.name}.{os.getpid()}.part")
        try:
            stream = draft.open("wb")
        except OSError as error:
            raise BadInput(f"cannot write {out}: {error.strerror}") from None
        try:
            with stream:
                yield stream
            if out.exists():
                shutil.copymode(out, draft)
            draft.replace(out)
        finally:
            draft.unlink(missing_ok=True)


def progress(title: str, total: int, is_wanted: bool = True) -> "tqdm[NoReturn]":
    """A bar on standard error, if that is a terminal."""
    tqdm.monitor_interval = 0  # Its thread would stop the solvers from being forked.
    tqdm.set_lock(threading.RLock())  # The default one is shared between processes, and may start another.
    return tqdm(desc=title, total=total, leave=False, miniters=1, disable=None if is_wanted else True)
