"""What a command settles before it runs or joins a service: the secrets, and whose Redis it is."""

from dataclasses import replace

from redis import RedisError

from service.calendar.file import parse_calendar, read_text
from service.calendar.model import Calendar
from service.cli import data_folder
from service.cli.daily_secret import kept_secret
from service.cli.data_folder import ADMIN_TOKEN, DAILY_SECRET
from service.cli.supervisor import private_redis
from service.errors import CannotRun
from service.games.errors import BadInput
from service.logs import log
from service.settings import Settings
from service.store import faults, identity, server
from service.store.connection import connect


def _check_secret_is_shared(settings: Settings) -> None:
    if settings.redis_url and not settings.daily_secret:
        raise BadInput(
            "with DEALPROOF_REDIS_URL, DEALPROOF_DAILY_SECRET must be given too, so that every machine deals the same"
        )


def check_files(settings: Settings) -> Calendar:
    """Before `serve` starts anything."""
    _check_secret_is_shared(settings)
    return parse_calendar(read_text(settings.calendar_path).text, str(settings.calendar_path))


def settings_of_service(settings: Settings) -> Settings:
    """Settings for a command that joins a service: its Redis is the one given, or the data folder's own."""
    _check_secret_is_shared(settings)
    settings = replace(settings, daily_secret=kept_secret(settings))
    if settings.redis_url:
        return settings
    if not settings.daily_secret or not private_redis.socket_path(settings.data_dir).exists():
        raise CannotRun(
            f"no service is running on the data folder {settings.data_dir}: start dealproof serve, "
            "or set DEALPROOF_REDIS_URL and DEALPROOF_DAILY_SECRET"
        )
    return replace(settings, redis_url=private_redis.url(settings.data_dir))


def claim_store(settings: Settings) -> None:
    """A Redis that is away or refuses commands does not stop the start. The workers check it when it comes."""
    try:
        with connect(settings.redis_url, timeout=1) as client:
            if warning := server.describe(client).warning():
                log.warning(warning)
            timezone = identity.claim(client, settings)
            server.try_commands(client)
    except RedisError as error:
        log.warning("Redis cannot be used yet; deals are proved on the spot meanwhile", cause=faults.explain(error))
    except (ValueError, TypeError):
        raise BadInput("DEALPROOF_REDIS_URL has an option that the Redis client does not take") from None
    else:
        if timezone != settings.timezone:
            log.warning(
                "the time zone differs from the one this Redis was filled under, so days may turn at another time",
                timezone=settings.timezone,
                filled_under=timezone,
            )


def _make_daily_secret(settings: Settings) -> str:
    path = settings.data_dir / DAILY_SECRET
    if settings.redis_url:
        with connect(settings.redis_url) as client:
            if identity.read(client):
                raise CannotRun(
                    f"the daily secret that this data was filled with is missing: restore {path} "
                    "or set DEALPROOF_DAILY_SECRET, since a new one would change every daily"
                )
    secret = data_folder.make_secret(settings.data_dir, DAILY_SECRET)
    log.warning("made a new daily secret: back it up, since every daily depends on it", file=str(path))
    return secret


def with_secrets(settings: Settings) -> Settings:
    """For `serve`, which makes those that the environment and the data folder lack."""
    secret = kept_secret(settings) or _make_daily_secret(settings)
    token = settings.admin_token or data_folder.read_secret(settings.data_dir, ADMIN_TOKEN)
    if not token:
        token = data_folder.make_secret(settings.data_dir, ADMIN_TOKEN)
        log.info("made a new admin token", file=str(settings.data_dir / ADMIN_TOKEN))
    return replace(settings, daily_secret=secret, admin_token=token)
