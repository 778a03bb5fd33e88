"""What a command settles before it runs or joins a service: the secrets, the time zone, and whose Redis it is."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from redis import Redis, RedisError

from dealproof.errors import BadInput, CannotRun
from service import data_folder
from service.calendar import identity
from service.calendar.live import OTHER_SECRET, LiveCalendar
from service.cli.flags import FolderFlags
from service.cli.supervisor import private_redis
from service.cli.supervisor.supervisor import Supervisor
from service.data_folder import ADDRESS, ADMIN_TOKEN, CALENDAR_PATH, DAILY_SECRET, TIMEZONE, read_secret, write_private
from service.logs import log
from service.settings import PREFIX, Settings, load_settings
from service.store import keys, server
from service.store.connection import connect


def redis_url(settings: Settings) -> str:
    """The Redis that is named, or the data folder's own. Empty if no service has had one."""
    has_own = (settings.data_dir / "redis").exists()
    return settings.redis_url or (private_redis.url(settings.data_dir) if has_own else "")


@contextmanager
def own_redis_running(settings: Settings) -> Iterator[None]:
    """While the service is stopped, a command that must ask or tell its private Redis runs that for a moment."""
    with ExitStack() as stack:
        if not settings.redis_url and redis_url(settings) and (program := private_redis.find_server()):
            with suppress(data_folder.InUse):
                stack.enter_context(data_folder.locked(settings.data_dir))
                private_redis.start(stack.enter_context(Supervisor()), program, settings)
        yield


def _recorded(settings: Settings, field: str) -> str:
    """Empty if Redis does not answer."""
    if url := redis_url(settings):
        with suppress(RedisError), connect(url, timeout=2) as client:
            return identity.read_field(client, field)
    return ""


def last_timezone(settings: Settings) -> str:
    """The one that the service last ran in. Empty if that is not known."""
    return read_secret(settings.data_dir, TIMEZONE).strip() or _recorded(settings, "timezone")


def with_timezone(settings: Settings, flags: FolderFlags) -> Settings:
    """The service's last time zone stays until another is given, since another moves midnight."""
    last = None if flags.get("timezone") or os.environ.get(f"{PREFIX}TIMEZONE") else last_timezone(settings)
    return replace(settings, timezone=last or settings.timezone)


def with_calendar(settings: Settings) -> Settings:
    """A command that names no calendar means the service's."""
    return replace(settings, calendar=settings.calendar or read_secret(settings.data_dir, CALENDAR_PATH))


def kept_secret(settings: Settings) -> str:
    """The one given, or else the data folder's, or empty. Another secret changes every daily, so nothing is guessed."""
    path = settings.data_dir / DAILY_SECRET
    if settings.daily_secret or not path.exists():
        return settings.daily_secret
    secret = read_secret(settings.data_dir, DAILY_SECRET)
    if not secret.strip():
        raise BadInput(f"{path} is empty: restore it from your backup, since a new secret would change every daily")
    if secret == secret.strip():
        return secret
    # An editor may have added the spaces, or dailies may have been dealt with them. Only Redis knows.
    recorded = _recorded(settings, "secret")
    for reading in secret.strip(), secret:
        if keys.fingerprint(reading) == recorded:
            return reading
    raise BadInput(
        f"{path} has a space before or after the secret, which changes every daily: "
        "remove it or, if dailies were dealt with it, give the secret in DEALPROOF_DAILY_SECRET"
    )


def check_secret_is_shared(settings: Settings) -> None:
    if settings.redis_url and not settings.daily_secret:
        raise BadInput(
            "with DEALPROOF_REDIS_URL, DEALPROOF_DAILY_SECRET must be given too, so that every machine deals the same"
        )


def as_last_served(flags: FolderFlags) -> Settings:
    """What the flags and the environment leave out is taken from the data folder."""
    settings = with_calendar(with_timezone(load_settings(flags), flags))
    return replace(settings, daily_secret=kept_secret(settings), redis_url=redis_url(settings))


def settings_of_service(flags: FolderFlags) -> Settings:
    """Settings for a command that joins a running service."""
    check_secret_is_shared(given := load_settings(flags))
    settings = as_last_served(flags)
    if not given.redis_url and not (settings.daily_secret and private_redis.socket_path(settings.data_dir).exists()):
        raise CannotRun(
            f"no service is running on the data folder {settings.data_dir}: start dealproof serve, "
            "or set DEALPROOF_REDIS_URL and DEALPROOF_DAILY_SECRET"
        )
    return settings


def look_at_calendar(client: Redis, settings: Settings) -> LiveCalendar:
    """Changes nothing. Refuses a Redis that belongs to another secret."""
    live = LiveCalendar(settings)
    live.sync(client, write=False)
    if live.has_other_secret():
        raise CannotRun(OTHER_SECRET)
    return live


def claim_store(settings: Settings, *, is_serving: bool) -> None:
    """A Redis that is away or refuses commands does not stop the start. Each process checks it when it comes."""
    try:
        with connect(settings.redis_url, timeout=1) as client:
            if warning := server.describe(client).warning:
                log.warning(warning)
            if identity.read_field(client, "secret") not in ("", keys.fingerprint(settings.daily_secret)):
                raise CannotRun(OTHER_SECRET)
            if (last := identity.read_field(client, "timezone")) not in ("", settings.timezone):
                log.warning(
                    "the time zone differs from the one this Redis was last served in, so days turn at another time",
                    timezone=settings.timezone,
                    filled_under=last,
                )
            server.try_write(client)
            if is_serving:
                client.hset(keys.IDENTITY, "timezone", settings.timezone)
    except RedisError as error:
        log.warning("Redis cannot be used yet; deals are proved on the spot meanwhile", cause=server.explain(error))


def note_settings(settings: Settings) -> None:
    """For later commands and starts. A full disk does not stop this one."""
    calendar = settings.calendar and settings.calendar_path.absolute()
    for name, value in {TIMEZONE: settings.timezone, ADDRESS: settings.local_address, CALENDAR_PATH: calendar}.items():
        with suppress(OSError):
            write_private(settings.data_dir / name, f"{value}\n")


def make_secret(settings: Settings, name: str) -> str:
    """On disk, whole and private, before anything is dealt with it."""
    secret, path = secrets.token_hex(32), settings.data_dir / name
    write_private(path, secret + "\n")
    if name == DAILY_SECRET:
        log.warning("made a new daily secret: back it up, since every daily depends on it", file=str(path))
    else:
        log.info("made a new admin token", file=str(path))
    return secret


def with_secrets(settings: Settings) -> Settings:
    """For `serve`, which makes those that the environment and the data folder lack."""
    secret = kept_secret(settings)
    if not secret and (data_folder.has_served(settings.data_dir) or _recorded(settings, "secret")):
        raise CannotRun(
            "this data folder has dealt before, but its daily secret is missing, and a new one would change every "
            f"daily: restore {settings.data_dir / DAILY_SECRET}, set DEALPROOF_DAILY_SECRET, "
            "or run dealproof calendar accept --yes to make a new one"
        )
    secret = secret or make_secret(settings, DAILY_SECRET)
    token = settings.admin_token or read_secret(settings.data_dir, ADMIN_TOKEN) or make_secret(settings, ADMIN_TOKEN)
    return replace(settings, daily_secret=secret, admin_token=token)
