"""Compiling solver kernels with Numba, and keeping the result between runs."""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])


@cache
def _cache_folder(package: Path) -> Path | None:
    """A writable folder named after the package's source, or None where there is none.

    Numba notices a change only in a kernel's own file, so it would keep stale code for a changed callee.
    """
    source = b"".join(path.read_bytes() for path in sorted(package.glob("*.py")))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("dealproof"))
    folder = root / "kernels" / hashlib.sha256(source).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def kernel(function: F) -> F:
    """Compile at the first call. Without a writable cache folder, each process compiles for itself."""
    folder = _cache_folder(Path(sys.modules[function.__module__].__file__ or "").parent)
    numba.config.CACHE_DIR = str(folder or "")  # type: ignore[attr-defined]
    return cast(F, numba.njit(cache=folder is not None, nogil=True, error_model="numpy")(function))


def inline(function: F) -> F:
    """A small helper that only kernels call; its body is compiled into them."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))
