"""What the supervisor's children run: the API or a worker."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from socket import SOCK_STREAM, getaddrinfo
from tempfile import TemporaryDirectory

from service.errors import CannotRun
from service.logs import configure_logging, log
from service.processes import IS_LINUX, REFUSED, die_with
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
