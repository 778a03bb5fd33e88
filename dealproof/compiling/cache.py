"""Numba's cache of compiled kernels, changed so that a damaged or unwritable one costs a compile and nothing more."""

# mypy: allow-untyped-calls

import hashlib
import logging
import os
import pickle
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, serialize
from numba.core.runtime.nrt import rtsys
from platformdirs import user_cache_path

log = logging.getLogger("dealproof")

_ROOT = Path(__file__).parents[1]
# All that the solvers import from outside their own packages, directly or not. A test keeps the list whole.
_SHARED = "compiling/*.py", "cards.py", "errors.py"


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("dealproof")) / "kernels"


def sources(package: Path) -> list[Path]:
    """The files that can shape the machine code of this package's kernels."""
    return [*sorted(package.glob("*.py")), *(path for pattern in _SHARED for path in sorted(_ROOT.glob(pattern)))]


@cache
def _source_hash(package: Path) -> str:
    """Numba notices a change only in a kernel's own file, so it would keep stale code for a changed callee."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources(package))).hexdigest()[:16]


@cache
def _warn_once(cause: str | None) -> None:
    log.warning(f"cannot keep the compiled solvers in {cache_folder()}: {cause}. Free it, or set NUMBA_CACHE_DIR.")


class _Locator(caching.UserProvidedCacheLocator):
    """Numba's own locators refuse a folder that cannot be written, even if it holds every kernel."""

    def get_cache_path(self) -> str:
        return str(cache_folder() / _source_hash(Path(self._py_file).parent))

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func, py_file)


class _Checksummed(caching.CompileResultCacheImpl):
    """zlib's checksum keeps damaged machine code from being run."""

    _locator_classes = [_Locator]  # noqa: RUF012

    def reduce(self, cres: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(cres)))

    def rebuild(self, target_context: Any, payload: bytes) -> Any:
        return super().rebuild(target_context, pickle.loads(zlib.decompress(payload)))


class _ForgivingCache(caching.FunctionCache):
    _impl_class = _Checksummed

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """None makes Numba compile. Unpickling a damaged file can raise almost any exception."""
        try:
            # Numba's own method first imports its whole compiler, some 10 MB. Compiled code needs only the runtime.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()  # Saving reads the index again, so a damaged one must be replaced first.
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception as error:
            _warn_once(error.strerror if isinstance(error, OSError) else "a damaged file cannot be replaced")


def enable_cache(dispatcher: Any) -> None:
    """What Numba's `cache=True` does with its own class."""
    dispatcher._cache = _ForgivingCache(dispatcher.py_func)
