"""What the supervisor's children run, the API or a worker, and what it loads once for its forks to share."""

import gc
import importlib
import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from socket import SOCK_STREAM, getaddrinfo
from tempfile import TemporaryDirectory

from dealproof.errors import CannotRun
from dealproof.games import solvers
from dealproof.machine import cores
from service.logs import configure_logging, log
from service.pools import join_pool, kill_pool
from service.processes import CHILDREN, IS_LINUX, REFUSED, die_with
from service.settings import Settings, load_settings


def _load_app(parent: int) -> Callable[..., object]:
    """Runs in each of Granian's processes."""
    die_with(parent)
    settings = load_settings()
    configure_logging(settings.log_level)
    from service.api.app import create_app

    return create_app(settings)


def _run_api(settings: Settings) -> None:
    from granian.constants import Interfaces
    from granian.log import LogLevels
    from granian.server import Server

    server = Server(
        "dealproof",
        address=str(getaddrinfo(settings.host, settings.port, type=SOCK_STREAM)[0][4][0]),
        port=settings.port,
        interface=Interfaces.ASGI,
        workers=settings.api_processes,
        websockets=False,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=2,
        log_level=LogLevels.warning,
        log_dictconfig={"handlers": {}, "loggers": {"_granian": {"propagate": True}}},
    )
    os.environ.pop("PROMETHEUS_MULTIPROC_DIR", None)
    with ExitStack() as stack:
        if settings.api_processes > 1:
            # They add up their metrics through files mapped into memory. On a full disk, counting would kill them.
            folder = TemporaryDirectory(prefix="dealproof-", dir="/dev/shm" if IS_LINUX else None)
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(folder)
        server.serve(target_loader=partial(_load_app, os.getpid()), wrap_loader=False)


def run(role: str, environment: Mapping[str, str]) -> None:
    """The settings go into the environment, where Granian's processes and RQ's jobs find them too."""
    os.environ.update(environment)
    settings = load_settings()
    configure_logging(settings.log_level)
    try:
        if role == "api":
            _run_api(settings)
        else:
            from workers import worker

            worker.run(settings)
    except CannotRun as error:
        log.error("refusing to run", role=role, cause=str(error))
        sys.exit(REFUSED)
    except Exception:
        log.exception("crashed", role=role)
        sys.exit(1)


# Each takes some 200 MB while it compiles.
COMPILERS = 2


class _NotCached(BaseException):
    """Not an Exception, which Numba would report as a failure to compile."""


def _load_from_cache() -> bool:
    """False as soon as a kernel would have to be compiled."""
    from numba.core import event

    class Refuser(event.Listener):
        def on_start(self, event: object) -> None:
            raise _NotCached

        def on_end(self, event: object) -> None:
            pass

    with suppress(_NotCached), event.install_listener("numba:compile", Refuser()):
        solvers.warm_games()
        return True
    return False


def preload(*modules: str) -> None:
    """Children compile what the cache lacks, side by side, so that the compiler's memory goes when they do."""
    # NumPy would otherwise start a thread for each of the host's cores, and no solver uses them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # Little of this is garbage, and collecting takes a tenth of the time.
    compilers = ProcessPoolExecutor(min(COMPILERS, cores()), CHILDREN, join_pool, (os.getpid(), 0))
    try:
        for name in () if _load_from_cache() else solvers.MODULES:
            compilers.submit(getattr(solvers, name).warm)
        for module in modules:
            importlib.import_module(module)
        compilers.shutdown()  # It also waits for the pool's threads, which must not be running at the next fork.
        solvers.warm_games()
    except Exception:
        log.exception("the solvers cannot run")  # Prepared deals need none, and `/readyz` reports it.
    finally:
        kill_pool(compilers)
    # A collection in a child would write to every object, and so copy the pages that it shares.
    gc.freeze()
    gc.enable()
