"""Loading the solvers and the large libraries once, in the supervisor, so that its forks share them."""

import gc
import importlib
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor, wait

from dealproof.games.catalogue import warm_games
from service.logs import log
from service.machine import cores
from service.processes import CHILDREN, join_pool, kill_pool

# Several times what the compiled solvers take.
_CACHE_BYTES = 2 * 2**20
# Each takes some 200 MB while it compiles.
COMPILERS = 2


class _NotCached(BaseException):
    """Not an Exception, which Numba would report as a failure to compile."""


def preload(*modules: str) -> None:
    """A solver that cannot run does not stop the start: prepared deals need none, and `/readyz` reports it."""
    # NumPy would otherwise start a thread for each of the host's cores, and no solver uses them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        if not _load_from_cache():
            log.info("compiling the solvers, which takes some seconds; later starts reuse them")
            if _cache_has_room():
                _compile_in_children()
            warm_games()
    except Exception:
        log.exception("the solvers cannot run")
    for module in modules:
        importlib.import_module(module)
    # A collection in a child would write to every object, and so copy the pages that it shares.
    gc.freeze()


def _load_from_cache() -> bool:
    """False as soon as a kernel would have to be compiled."""
    from numba.core import event

    class StopCompiling(event.Listener):
        def on_start(self, event: object) -> None:
            raise _NotCached

        def on_end(self, event: object) -> None:
            pass

    try:
        with event.install_listener("numba:compile", StopCompiling()):
            warm_games()
    except _NotCached:
        return False
    return True


def _cache_has_room() -> bool:
    from dealproof.compiling.cache import cache_folder

    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=cache_folder()) as probe:
            probe.write(bytes(_CACHE_BYTES))
    except OSError:
        return False
    return True


def _join_compilers(supervisor: int) -> None:
    join_pool(supervisor, niceness=0)
    gc.disable()  # Collecting takes a tenth of a compile, and this process ends with it.


def _compile_in_children() -> None:
    """They compile side by side, and the compiler's memory goes when the children do."""
    import dealproof.games.accordion.solver as accordion
    import dealproof.games.table.golf_solver as golf

    pool = ProcessPoolExecutor(min(COMPILERS, cores()), CHILDREN, _join_compilers, (os.getpid(),))
    try:
        # The longest steps come first. A kernel that none reaches is compiled afterwards, by the supervisor itself.
        wait([pool.submit(step) for step in (accordion.warm, *golf.WARM_UPS)])
        pool.shutdown()  # Waits for the pool's threads, which must not be running at the next fork.
    finally:
        kill_pool(pool)
