"""What a command settles before it runs or joins a service: the secrets, the time zone, and whose Redis it is."""

from contextlib import suppress
from dataclasses import replace

from redis import Redis, RedisError

from dealproof.errors import BadInput
from service.calendar import stored
from service.calendar.live import ACCEPT, OTHER_SECRET, LiveCalendar
from service.cli import data_folder
from service.cli.data_folder import ADMIN_TOKEN, DAILY_SECRET, TIMEZONE, read_secret
from service.cli.flags import FolderFlags
from service.cli.supervisor import private_redis
from service.errors import CannotRun
from service.logs import log
from service.private_files import write_private
from service.settings import Settings
from service.store import faults, keys, server
from service.store.connection import connect


def redis_url(settings: Settings) -> str:
    """The Redis that is named, or the data folder's own. Empty if no service has had one."""
    has_own = (settings.data_dir / "redis").exists()
    return settings.redis_url or (private_redis.url(settings.data_dir) if has_own else "")


def _recorded(settings: Settings, field: str) -> str:
    """Empty if Redis does not answer."""
    if url := redis_url(settings):
        with suppress(RedisError), connect(url, timeout=2) as client:
            return stored.read_fields(client).get(field, "")
    return ""


def last_timezone(settings: Settings) -> str:
    """The one that the service last ran in. Empty if that is not known."""
    return read_secret(settings.data_dir, TIMEZONE).strip() or _recorded(settings, "timezone")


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


def settings_of_service(flags: FolderFlags) -> Settings:
    """Settings for a command that joins a running service."""
    settings = flags.settings()
    check_secret_is_shared(settings)
    settings = replace(settings, daily_secret=kept_secret(settings))
    if not settings.redis_url and not (settings.daily_secret and private_redis.socket_path(settings.data_dir).exists()):
        raise CannotRun(
            f"no service is running on the data folder {settings.data_dir}: start dealproof serve, "
            "or set DEALPROOF_REDIS_URL and DEALPROOF_DAILY_SECRET"
        )
    timezone = settings.timezone if flags.gives_timezone() else last_timezone(settings) or settings.timezone
    return replace(settings, redis_url=redis_url(settings), timezone=timezone)


def look_at_calendar(client: Redis, settings: Settings) -> LiveCalendar:
    """Changes nothing. Refuses a Redis that belongs to another secret or to a later release."""
    stored.read_fields(client)
    live = LiveCalendar(settings)
    live.sync(client, write=False)
    if live.has_other_secret():
        raise CannotRun(OTHER_SECRET)
    return live


def claim_store(settings: Settings, *, is_serving: bool) -> None:
    """A Redis that is away or refuses commands does not stop the start. Each process checks it when it comes."""
    try:
        with connect(settings.redis_url, timeout=1) as client:
            if warning := server.describe(client).warning():
                log.warning(warning)
            look_at_calendar(client, settings)
            if (last := stored.read_fields(client).get("timezone", settings.timezone)) != settings.timezone:
                log.warning(
                    "the time zone differs from the one this Redis was last served in, so days turn at another time",
                    timezone=settings.timezone,
                    filled_under=last,
                )
            server.try_commands(client)
            if is_serving:
                client.hset(keys.IDENTITY, "timezone", settings.timezone)
    except RedisError as error:
        log.warning("Redis cannot be used yet; deals are proved on the spot meanwhile", cause=faults.explain(error))


def note_timezone(settings: Settings) -> None:
    """For commands that are run while the service is stopped. A full disk does not stop the start."""
    with suppress(OSError):
        write_private(settings.data_dir / TIMEZONE, settings.timezone + "\n")


def make_daily_secret(settings: Settings) -> str:
    secret = data_folder.make_secret(settings.data_dir, DAILY_SECRET)
    path = settings.data_dir / DAILY_SECRET
    log.warning("made a new daily secret: back it up, since every daily depends on it", file=str(path))
    return secret


def with_secrets(settings: Settings) -> Settings:
    """For `serve`, which makes those that the environment and the data folder lack."""
    secret = kept_secret(settings)
    if not secret and _recorded(settings, "secret"):
        raise CannotRun(
            "the daily secret that this data was filled with is missing, and a new one would change every daily: "
            f"restore {settings.data_dir / DAILY_SECRET}, set DEALPROOF_DAILY_SECRET, {ACCEPT}"
        )
    secret = secret or make_daily_secret(settings)
    token = settings.admin_token or read_secret(settings.data_dir, ADMIN_TOKEN)
    if not token:
        token = data_folder.make_secret(settings.data_dir, ADMIN_TOKEN)
        log.info("made a new admin token", file=str(settings.data_dir / ADMIN_TOKEN))
    return replace(settings, daily_secret=secret, admin_token=token)
