"""Which site a command means: its calendar, Redis, time zone and secret, by the flags and else by the data folder."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from redis import RedisError

from dealproof.errors import BadInput, CannotRun
from service.calendar import identity
from service.calendar.live import OTHER_SECRET
from service.cli.flags import SiteFlags
from service.cli.supervisor import private_redis
from service.data_folder import DAILY_SECRET, REDIS, WITHHELD, Site, read_line, read_site
from service.settings import PREFIX, PRIVATE, Settings, load_settings
from service.store.connection import connect
from service.store.keys import fingerprint


def locate(flags: SiteFlags) -> Settings:
    """With the site's calendar and Redis. The URL is empty if that Redis is the private one."""
    given = load_settings(flags)
    site = read_site(given.data_dir)
    if (url := given.redis_url or site.redis_url) == WITHHELD:
        raise BadInput(
            f"the service on {given.data_dir} uses a Redis with a password, which is not kept there: "
            "set DEALPROOF_REDIS_URL, or leave that Redis with --redis-url private"
        )
    return replace(given, calendar=given.calendar or site.calendar, redis_url="" if url == PRIVATE else url)


def settle(flags: SiteFlags) -> tuple[Settings, Site]:
    """The settings in full, and what the site is known to have run with. The URL is empty if it never had a Redis."""
    settings = locate(flags)
    folder, site, secret, timezone = settings.data_dir, read_site(settings.data_dir), "", ""
    if url := settings.redis_url or (private_redis.url(folder) if (folder / REDIS).exists() else ""):
        with suppress(RedisError), connect(url, timeout=2) as client:
            secret, timezone = identity.secret_and_timezone(client)
    # Another machine may have accepted a new secret since this one served, so for that Redis comes first.
    site = msgspec.structs.replace(site, timezone=site.timezone or timezone, fingerprint=secret or site.fingerprint)
    is_zone_given = flags.get("timezone") or os.environ.get(f"{PREFIX}TIMEZONE")
    timezone = settings.timezone if is_zone_given else site.timezone or settings.timezone
    secret = settings.daily_secret or _kept_secret(folder / DAILY_SECRET, site)
    if settings.redis_url and not secret:
        raise BadInput(
            "with a Redis of your own, DEALPROOF_DAILY_SECRET must be given too, so that every machine deals the same"
        )
    return replace(settings, redis_url=url, timezone=timezone, daily_secret=secret), site


def has_other_secret(settings: Settings, site: Site) -> bool:
    return bool(settings.daily_secret) and site.fingerprint not in ("", fingerprint(settings.daily_secret))


def join(flags: SiteFlags) -> tuple[Settings, Site]:
    """As `settle`, for all but `calendar accept`: a secret that is not the site's is refused."""
    if has_other_secret(*(settled := settle(flags))):
        raise CannotRun(OTHER_SECRET)
    return settled


def join_running(flags: SiteFlags) -> Settings:
    settings, _ = join(flags)
    folder = settings.data_dir
    if not locate(flags).redis_url and not private_redis.socket_path(folder).exists():
        raise CannotRun(
            f"no service is running on the data folder {folder}: start dealproof serve, "
            "or set DEALPROOF_REDIS_URL and DEALPROOF_DAILY_SECRET"
        )
    check_secret(settings)
    return settings


def check_secret(settings: Settings) -> None:
    if not settings.daily_secret:
        raise BadInput(
            f"a daily needs the service's secret, and {settings.data_dir} has none: "
            "set DEALPROOF_DAILY_SECRET, run dealproof serve once, or ask a service with --url"
        )


def _kept_secret(path: Path, site: Site) -> str:
    """Empty if there is none. Another secret changes every daily, so nothing is guessed."""
    secret = read_line(path.parent, path.name)
    if path.exists() and not secret.strip():
        raise BadInput(f"{path} is empty: restore it from your backup, since a new secret would change every daily")
    # An editor may have added spaces, or dailies may have been dealt with them.
    for reading in secret.strip(), secret:
        if secret == secret.strip() or fingerprint(reading) == site.fingerprint:
            return reading
    raise BadInput(
        f"{path} has a space before or after the secret, which changes every daily: "
        "remove it or, if dailies were dealt with it, give the secret in DEALPROOF_DAILY_SECRET"
    )
