"""The decorators that compile the solvers' kernels with Numba, and keep the result between runs.

Numba's own cache fails on a damaged file or runs it, refuses a folder that it cannot write, and keeps stale code
when a helper in another file has changed. With KernelCache, each of those costs a compile and nothing more.
"""

# mypy: allow-untyped-calls

import hashlib
import logging
import marshal
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import extending
from numba.core import caching, compiler, serialize
from numba.core.runtime.nrt import rtsys
from platformdirs import user_cache_path

_log_once = cache(logging.getLogger("dealproof").log)


@cache
def _read(module: str) -> tuple[bytes, tuple[str, ...]]:
    """Its digest, and the names that it uses. Its loader has them in a zip too, and in a program without source."""
    loader = cast(Any, sys.modules[module].__spec__).loader
    code = loader.get_code(module)
    text = (loader.get_source(module) or "").encode() or marshal.dumps(code, 2)  # Later versions vary between runs.
    return hashlib.sha256(text).digest(), code.co_names


def shaping_modules(module: str) -> list[str]:
    """Those that can shape the machine code of its kernels: itself, its package, and all of ours that they import."""
    found = list(filter(None, [module, module.rpartition(".")[0]]))
    for each in found:
        names = _read(each)[1]
        ours = [name for name in names if name.partition(".")[0] == "dealproof"]
        found += {*ours, *(f"{package}.{name}" for package in ours for name in names)} & sys.modules.keys() - {*found}
    return sorted(found)


@cache
def _source_hash(module: str) -> str:
    return hashlib.sha256(b"".join(_read(each)[0] for each in shaping_modules(module))).hexdigest()[:16]


class KernelCache(caching.NullCache):
    """A file for each signature and processor. zlib's checksum tells a damaged or half-written one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("dealproof")) / "kernels"
        module = function.__module__
        self._stem = self._root / _source_hash(module) / f"{module.rpartition('.')[2]}.{function.__name__}"

    def _file(self, signature: Any, context: Any) -> Path:
        key = repr((signature, context.codegen().magic_tuple(), numba.__version__, sys.implementation.cache_tag))
        return Path(f"{self._stem}.{hashlib.sha256(key.encode()).hexdigest()[:16]}")

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """None makes Numba compile."""
        try:
            saved = zlib.decompress(self._file(sig, target_context).read_bytes())
        except (OSError, zlib.error):
            return None
        rtsys.initialize(target_context)  # Compiled code needs only Numba's runtime, not its compiler of some 10 MB.
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(saved))

    def save_overload(self, sig: Any, cres: Any) -> None:
        _log_once(logging.INFO, "compiling the solvers, which takes some seconds; later starts reuse them")
        if cres.library.has_dynamic_globals:  # As when it is unoptimised. An address is no use to another process.
            return
        try:
            self._stem.parent.mkdir(parents=True, exist_ok=True)
            self._file(sig, cres.target_context).write_bytes(zlib.compress(serialize.dumps(cres._reduce())))
        except OSError as error:
            fault = f"cannot keep the compiled solvers in {self._root}: {error.strerror}"
            _log_once(logging.WARNING, f"{fault}. Free it, or set NUMBA_CACHE_DIR.")


F = TypeVar("F", bound=Callable[..., Any])
_jitable: Callable[..., Any] = extending.register_jitable


def kernel(function: F) -> F:
    """Loaded from the cache at the first call, or else compiled then."""
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        dispatcher._cache = KernelCache(function)  # What `cache=True` does with Numba's own class.
    except RuntimeError:
        _log_once(logging.WARNING, "cannot keep the compiled solvers, as this user has no home: set NUMBA_CACHE_DIR.")
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """For kernels. LLVM inlines it, which compiles sooner than Numba's inlining."""
    return cast(F, _jitable(forceinline=True, error_model="numpy", no_cfunc_wrapper=True)(function))
