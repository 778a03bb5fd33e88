"""What a service leaves in its data folder and in Redis as it starts."""

import secrets
from dataclasses import replace

from redis import RedisError

from dealproof.errors import CannotRun
from service import data_folder
from service.data_folder import ADMIN_TOKEN, DAILY_SECRET, WITHHELD, Site, read_line, write_private
from service.logs import log
from service.settings import Settings, has_password
from service.store import keys, server
from service.store.connection import connect


def check_store(settings: Settings, *, is_serving: bool) -> None:
    """A Redis that is away or refuses commands does not stop the start. Each process checks it when it comes."""
    try:
        with connect(settings.redis_url, timeout=1) as client:
            if warning := server.describe(client).warning:
                log.warning(warning)
            server.try_write(client)
            if is_serving:
                client.hset(keys.IDENTITY, "timezone", settings.timezone)
    except RedisError as error:
        log.warning("Redis cannot be used yet; deals are proved on the spot meanwhile", cause=server.explain(error))


def site_of(settings: Settings, named_redis: str) -> Site:
    calendar = settings.calendar and str(settings.calendar_path.absolute())
    url = WITHHELD if has_password(named_redis) else named_redis
    return Site(settings.timezone, calendar, settings.local_address, url, keys.fingerprint(settings.daily_secret))


def remember(settings: Settings, named_redis: str) -> None:
    """For later commands and starts. A full disk does not stop this one."""
    try:
        data_folder.write_site(settings.data_dir, site_of(settings, named_redis))
    except OSError as error:
        log.warning("the data folder cannot keep these settings, so give them again next time", cause=error.strerror)


def make_secret(settings: Settings, name: str) -> str:
    """On disk, whole and private, before anything is dealt with it."""
    secret, path = secrets.token_hex(32), settings.data_dir / name
    write_private(path, secret + "\n")
    if name == DAILY_SECRET:
        log.warning("made a new daily secret: back it up, since every daily depends on it", file=str(path))
    else:
        log.info("made a new admin token", file=str(path))
    return secret


def with_secrets(settings: Settings, site: Site) -> Settings:
    """Makes those that the environment and the data folder lack."""
    if not settings.daily_secret and (site.fingerprint or data_folder.has_served(settings.data_dir)):
        raise CannotRun(
            "this data folder has dealt before, but its daily secret is missing, and a new one would change every "
            f"daily: restore {settings.data_dir / DAILY_SECRET}, set DEALPROOF_DAILY_SECRET, "
            "or run dealproof calendar accept --yes to make a new one"
        )
    secret = settings.daily_secret or make_secret(settings, DAILY_SECRET)
    token = settings.admin_token or read_line(settings.data_dir, ADMIN_TOKEN) or make_secret(settings, ADMIN_TOKEN)
    return replace(settings, daily_secret=secret, admin_token=token)
