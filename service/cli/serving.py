"""`dealproof serve` and `dealproof worker`."""

import errno
import socket
import sys
from dataclasses import replace

import httpx
from redis import RedisError

from service.cli import data_folder, private_redis
from service.cli.data_folder import ADMIN_TOKEN, DAILY_SECRET
from service.cli.supervisor import Supervisor
from service.games.catalogue import DEFAULT_GAME
from service.games.errors import BadInput
from service.logs import configure_logging, log
from service.settings import Settings
from service.store import identity
from service.store.connection import connect


def attached(settings: Settings) -> Settings:
    """Settings for a command that joins a service: its Redis is the one given, or the data folder's own."""
    settings = data_folder.with_kept_secrets(settings)
    if settings.redis_url:
        return settings
    if not settings.daily_secret or not private_redis.socket_path(settings.data_dir).exists():
        raise BadInput(
            f"no service is running on the data folder {settings.data_dir}: start dealproof serve, "
            "or set DEALPROOF_REDIS_URL and DEALPROOF_DAILY_SECRET"
        )
    return replace(settings, redis_url=private_redis.url(settings.data_dir))


def _check_port(settings: Settings) -> None:
    """Granian shares a port with another Granian without complaint, so ask before it binds."""
    try:
        family, kind, _, _, address = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)[0]
        with socket.socket(family, kind) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BadInput(f"port {settings.port} is already in use: choose another with --port") from None
        raise BadInput(f"cannot listen on {settings.host} port {settings.port}: {error.strerror}") from None


def _claim_store(settings: Settings) -> None:
    """A Redis that is away does not stop the start. The workers check it when it comes."""
    try:
        with connect(settings.redis_url, timeout=1) as client:
            timezone = identity.claim(client, settings)
    except RedisError as error:
        log.warning("Redis cannot be used yet; deals are proved on the spot meanwhile", cause=str(error))
    except (ValueError, TypeError) as error:
        if isinstance(error, BadInput):
            raise
        raise BadInput("DEALPROOF_REDIS_URL has an option that the Redis client does not take") from None
    else:
        if timezone != settings.timezone:
            log.warning(
                "the time zone differs from the one this Redis was filled under, so days may turn at another time",
                timezone=settings.timezone,
                filled_under=timezone,
            )


def _with_secrets(settings: Settings) -> Settings:
    folder = settings.data_dir
    if not settings.daily_secret and settings.redis_url:
        with connect(settings.redis_url) as client:
            if identity.is_claimed(client):
                raise BadInput(
                    f"the daily secret that this data was filled with is missing: restore {folder / DAILY_SECRET} "
                    "or set DEALPROOF_DAILY_SECRET, since a new one would change every daily"
                )
    token = settings.admin_token or data_folder.read_secret(folder, ADMIN_TOKEN)
    return replace(
        settings,
        daily_secret=settings.daily_secret or data_folder.make_secret(folder, DAILY_SECRET),
        admin_token=token or data_folder.make_secret(folder, ADMIN_TOKEN),
    )


def _address(settings: Settings) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    return f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"


def _answers(client: httpx.Client, address: str) -> bool:
    try:
        return client.get(f"{address}/healthz").is_success
    except httpx.TransportError:
        return False


def serve(settings: Settings) -> None:
    configure_logging(settings.log_level)
    with data_folder.locked(settings.data_dir), Supervisor() as supervisor:
        settings = data_folder.with_kept_secrets(settings)
        _check_port(settings)
        if not settings.redis_url:
            if server := private_redis.find_server():
                settings = replace(settings, redis_url=private_redis.start(supervisor, server, settings))
            else:
                log.warning(
                    f"redis-server is not on PATH: {private_redis.HOW_TO_INSTALL}. "
                    "Meanwhile deals are proved on the spot, and batches are unavailable."
                )
        settings = _with_secrets(settings)
        if settings.redis_url:
            _claim_store(settings)
        metrics = data_folder.empty_metrics_folder(settings.data_dir)
        api = supervisor.start("api", {**settings.as_environment(), "PROMETHEUS_MULTIPROC_DIR": str(metrics)})
        address = _address(settings)
        with httpx.Client(trust_env=False, timeout=0.5) as client:
            if not supervisor.wait_until_up(api, lambda: _answers(client, address)):
                raise BadInput("the API would not start; the lines above say why")
        for _ in range(settings.workers if settings.redis_url else 0):
            supervisor.start("worker", settings.as_environment())
        print(f"dealproof is serving at {address}")
        print(f"  today's deal  {address}/v1/{DEFAULT_GAME}/daily")
        print(f"  API docs      {address}/docs")
        print(f"  data folder   {settings.data_dir}")
        sys.stdout.flush()
        supervisor.run_for_ever()


def work(settings: Settings) -> None:
    configure_logging(settings.log_level)
    settings = attached(settings)
    if not settings.workers:
        raise BadInput("DEALPROOF_WORKERS is 0, so there is nothing to run: give --workers 1 or more")
    _claim_store(settings)
    with Supervisor() as supervisor:
        for _ in range(settings.workers):
            supervisor.start("worker", settings.as_environment())
        supervisor.run_for_ever()
