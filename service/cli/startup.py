"""What a command settles before it runs or joins a service: the secrets, and whose Redis it is."""

from dataclasses import replace

from redis import RedisError

from service.cli import data_folder
from service.cli.data_folder import ADMIN_TOKEN, DAILY_SECRET
from service.cli.supervisor import private_redis
from service.errors import CannotRun
from service.games.errors import BadInput
from service.logs import log
from service.settings import Settings
from service.store import identity
from service.store.connection import connect


def settings_of_service(settings: Settings) -> Settings:
    """Settings for a command that joins a service: its Redis is the one given, or the data folder's own."""
    settings = data_folder.with_kept_secrets(settings)
    if settings.redis_url:
        return settings
    if not settings.daily_secret or not private_redis.socket_path(settings.data_dir).exists():
        raise CannotRun(
            f"no service is running on the data folder {settings.data_dir}: start dealproof serve, "
            "or set DEALPROOF_REDIS_URL and DEALPROOF_DAILY_SECRET"
        )
    return replace(settings, redis_url=private_redis.url(settings.data_dir))


def claim_store(settings: Settings) -> None:
    """A Redis that is away does not stop the start. The workers check it when it comes."""
    try:
        with connect(settings.redis_url, timeout=1) as client:
            timezone = identity.claim(client, settings)
    except RedisError as error:
        log.warning("Redis cannot be used yet; deals are proved on the spot meanwhile", cause=str(error))
    except (ValueError, TypeError):
        raise BadInput("DEALPROOF_REDIS_URL has an option that the Redis client does not take") from None
    else:
        if timezone != settings.timezone:
            log.warning(
                "the time zone differs from the one this Redis was filled under, so days may turn at another time",
                timezone=settings.timezone,
                filled_under=timezone,
            )


def with_secrets(settings: Settings) -> Settings:
    folder = settings.data_dir
    if not settings.daily_secret and settings.redis_url:
        with connect(settings.redis_url) as client:
            if identity.is_claimed(client):
                raise CannotRun(
                    f"the daily secret that this data was filled with is missing: restore {folder / DAILY_SECRET} "
                    "or set DEALPROOF_DAILY_SECRET, since a new one would change every daily"
                )
    token = settings.admin_token or data_folder.read_secret(folder, ADMIN_TOKEN)
    return replace(
        settings,
        daily_secret=settings.daily_secret or data_folder.make_secret(folder, DAILY_SECRET),
        admin_token=token or data_folder.make_secret(folder, ADMIN_TOKEN),
    )
