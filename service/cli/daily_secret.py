"""The data folder's daily secret. Another secret changes every daily, so nothing about it is guessed."""

from contextlib import suppress

from redis import RedisError

from service.cli.data_folder import DAILY_SECRET, read_secret
from service.cli.supervisor import private_redis
from service.games.errors import BadInput
from service.settings import Settings
from service.store import identity, keys
from service.store.connection import connect


def read_identity(settings: Settings) -> dict[str, str]:
    """Of the Redis that is named, or the data folder's own. Empty if there is none to ask."""
    if settings.redis_url or (settings.data_dir / "redis").exists():
        with suppress(RedisError), connect(settings.redis_url or private_redis.url(settings.data_dir), 2) as client:
            return identity.read(client)
    return {}


def kept_secret(settings: Settings) -> str:
    """The one given, or else the one in the data folder. Empty if there is no such file."""
    path = settings.data_dir / DAILY_SECRET
    if settings.daily_secret or not path.exists():
        return settings.daily_secret
    secret = read_secret(settings.data_dir, DAILY_SECRET)
    if not secret.strip():
        raise BadInput(f"{path} is empty: restore it from your backup, since a new secret would change every daily")
    if secret == secret.strip():
        return secret
    # An editor may have added the spaces, or dailies may have been dealt with them. Only Redis knows.
    recorded = read_identity(settings).get("secret")
    for reading in secret.strip(), secret:
        if keys.fingerprint(reading) == recorded:
            return reading
    raise BadInput(
        f"{path} has a space before or after the secret, which changes every daily: "
        "remove it or, if dailies were dealt with it, give the secret in DEALPROOF_DAILY_SECRET"
    )
