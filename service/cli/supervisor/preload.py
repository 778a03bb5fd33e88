"""Loading the solvers and the large libraries once, in the supervisor, so that its forks share them."""

import gc
import importlib
import os
from concurrent.futures import ProcessPoolExecutor

from dealproof.games.catalogue import warm_games
from service.logs import log
from service.machine import cores
from service.processes import CHILDREN, join_pool, kill_pool

# Each takes some 200 MB while it compiles.
COMPILERS = 2


def _join_compilers(supervisor: int) -> None:
    join_pool(supervisor, niceness=0)
    gc.disable()  # Collecting takes a tenth of a compile, and this process ends with it.


def preload(*modules: str) -> None:
    """Children compile what the cache lacks, side by side, so that the compiler's memory goes when they do."""
    # NumPy would otherwise start a thread for each of the host's cores, and no solver uses them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    compilers = ProcessPoolExecutor(min(COMPILERS, cores()), CHILDREN, _join_compilers, (os.getpid(),))
    try:
        from dealproof.games.accordion import solver as accordion_solver
        from dealproof.games.table import golf_solver, shape_solver

        for step in accordion_solver.warm, shape_solver.warm, *golf_solver.WARM_UPS:  # The longest come first.
            compilers.submit(step)
        for module in modules:
            importlib.import_module(module)
        compilers.shutdown()  # It also waits for the pool's threads, which must not be running at the next fork.
        warm_games()
    except Exception:
        log.exception("the solvers cannot run")  # Prepared deals need none, and `/readyz` reports it.
    finally:
        kill_pool(compilers)
    # A collection in a child would write to every object, and so copy the pages that it shares.
    gc.freeze()
