"""`dealproof serve`, `worker` and `openapi`."""

import errno
import os
import socket
import sys
from contextlib import closing, suppress
from dataclasses import replace
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Unpack

from dealproof.calendar.file import read_calendar
from dealproof.commands.output import writing
from dealproof.errors import BadInput, CannotRun
from service import data_folder
from service.cli import site, startup
from service.cli.flags import ServeFlags, WorkerFlags
from service.cli.supervisor import private_redis
from service.cli.supervisor.child import preload
from service.cli.supervisor.supervisor import Supervisor
from service.logs import configure_logging
from service.settings import Settings, has_password, load_settings


def _check_port(settings: Settings) -> None:
    """Granian shares a port with another Granian without complaint, so ask before it binds."""
    try:
        family, kind, _, _, address = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)[0]
        with socket.socket(family, kind) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotRun(f"port {settings.port} is already in use: choose another with --port") from None
        raise CannotRun(f"cannot listen on {settings.host} port {settings.port}: {error.strerror}") from None


def _answers(settings: Settings) -> bool:
    try:
        with closing(HTTPConnection(settings.local_host, settings.port, timeout=0.5)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def _refuse_windows() -> None:
    if not hasattr(os, "fork"):
        raise CannotRun(
            "the service needs fork and Redis, which Windows lacks: run it in WSL (wsl --install). "
            "deal, solve and verify work without it"
        )


def serve(**flags: Unpack[ServeFlags]) -> None:
    _refuse_windows()
    settings = load_settings(flags)
    configure_logging(settings.log_level)
    with suppress(KeyboardInterrupt), data_folder.locked(settings.data_dir), Supervisor() as supervisor:
        _check_port(settings)
        named_redis = site.locate(flags).redis_url
        url = named_redis or private_redis.start(supervisor, settings)
        settings, known = site.join(flags)
        preload("granian.server", "litestar", "workers.worker")
        calendar = read_calendar(settings.calendar_path)  # Only now, since any seeds in it are proved.
        settings = replace(startup.with_secrets(settings, known), redis_url=url)
        if url:
            startup.check_store(settings, is_serving=True)
        startup.remember(settings, named_redis)
        api = supervisor.start("api", settings.as_environment())
        if not supervisor.wait_until_up(api, lambda: _answers(settings)):
            raise CannotRun("the API would not start; the lines above say why")
        for _ in range(settings.workers if settings.redis_url else 0):
            supervisor.start("worker", settings.as_environment())
        address = settings.local_address
        print(f"dealproof is serving at {address}")
        print(f"  today's deal  {address}/v1/{next(iter(settings.served_games))}/daily")
        print(f"  API docs      {address}/docs")
        print(f"  data folder   {settings.data_dir}")
        if named_redis:
            print(f"  Redis         {'as in DEALPROOF_REDIS_URL' if has_password(url) else url}")
        if calendar:
            print(f"  calendar      {settings.calendar_path}")
        else:
            print("  calendar      none: to choose each daily's difficulty, see dealproof calendar week")
        sys.stdout.flush()
        supervisor.run_for_ever()


def worker(**flags: Unpack[WorkerFlags]) -> None:
    _refuse_windows()
    settings = site.join_running(flags)
    configure_logging(settings.log_level)
    if not settings.workers:
        raise BadInput("DEALPROOF_WORKERS is 0, so there is nothing to run: give --workers 1 or more")
    startup.check_store(settings, is_serving=False)
    with suppress(KeyboardInterrupt), Supervisor() as supervisor:
        preload("workers.worker")
        for _ in range(settings.workers):
            supervisor.start("worker", settings.as_environment())
        supervisor.run_for_ever()


def openapi(*, out: Path | None = None) -> None:
    """
    Args:
        out: Write it to this file instead.
    """
    from service.api.app import openapi_json

    with writing(out) as stream:
        stream.write(openapi_json())
