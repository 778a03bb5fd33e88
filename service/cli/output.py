"""Where a command's bytes go."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from service.games.errors import BadInput


@contextmanager
def writing(out: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that takes its name only once it is whole."""
    if out is None:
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
