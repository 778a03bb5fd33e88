"""Settings and their defaults. Each is read from `DEALPROOF_<NAME>`; child processes get them the same way."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from platformdirs import user_data_path

from dealproof.errors import BadInput, blaming, quoted
from dealproof.games.catalogue import GAMES, find_game
from dealproof.games.patience import Patience
from dealproof.machine import cores, memory_mb
from dealproof.numbering import MAX_NUMBER
from dealproof.parsing import parse_whole

PREFIX = "DEALPROOF_"
CALENDAR = "calendar.toml"
MAX_DAYS_AHEAD = 366
PRIVATE = "private"
"""As the URL of Redis, it takes a data folder that has used another back to its own."""
LOG_LEVELS = ("debug", "info", "warning", "error")
# These go into a Content-Security-Policy header, so nothing else may pass.
_ORIGIN = re.compile(r"'self'|https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:([0-9]{1,5}|\*))?", re.ASCII | re.IGNORECASE)


def _listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _whole(default: int, least: int, most: int) -> Any:
    return field(default=default, metadata={"allowed": range(least, most + 1)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """An empty string means "not set". Secrets stay out of `repr`, and so out of logs."""

    host: str = "127.0.0.1"
    port: int = _whole(8000, 1, 65535)
    root_path: str = ""
    data_dir: Path = field(default_factory=lambda: user_data_path("dealproof"))
    calendar: str = ""
    redis_url: str = field(default="", repr=False)
    redis_memory_mb: int = _whole(memory_mb() // 2, 0, 2**30)
    daily_secret: str = field(default="", repr=False)
    admin_token: str = field(default="", repr=False)
    timezone: str = "UTC"
    workers: int = _whole(max(1, cores() - 1), 0, 1024)
    api_processes: int = _whole(1, 1, 256)
    solvers: int = _whole(1, 1, 256)
    solver_queue: int = _whole(16, 0, 10_000)
    practice_ahead: int = _whole(10_000, 0, MAX_NUMBER)
    days_ahead: int = _whole(30, 0, MAX_DAYS_AHEAD)
    chunk_size: int = _whole(4096, 1, 4096)
    games: str = "neighbour-pile,accordion"
    frame_ancestors: str = ""
    support_url: str = ""
    log_level: str = "info"

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise BadInput(
                f"unknown time zone {quoted(self.timezone)} in {PREFIX}TIMEZONE: use a name like Europe/London"
            ) from None
        if self.support_url and not self.support_url.startswith(("https://", "http://", "mailto:")):
            raise BadInput(f"{PREFIX}SUPPORT_URL must begin with https://, http:// or mailto:")
        if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", self.root_path, re.ASCII):
            raise BadInput(f"{PREFIX}ROOT_PATH must be a plain path such as /deals, not {quoted(self.root_path)}")
        with blaming(f"{PREFIX}GAMES"):
            if not self.served_games:
                raise BadInput(f"it names no game: use some of {', '.join(GAMES)}")
        for origin in self.framing_origins:
            if not _ORIGIN.fullmatch(origin):
                raise BadInput(
                    f"{PREFIX}FRAME_ANCESTORS lists origins such as https://example.org, without a path, "
                    f"not {quoted(origin)}"
                )
        if self.log_level not in LOG_LEVELS:
            raise BadInput(f"{PREFIX}LOG_LEVEL must be one of {', '.join(LOG_LEVELS)}")
        if not (self.admin_token.isascii() and self.admin_token.isprintable()) or " " in self.admin_token:
            raise BadInput(f"{PREFIX}ADMIN_TOKEN travels in a header, so it must be ASCII without spaces")
        if self.redis_url not in ("", PRIVATE) and not _is_redis_url(self.redis_url):
            # The URL is not echoed: it may hold a password.
            raise BadInput(
                f"{PREFIX}REDIS_URL must look like redis://:password@host:6379/0, rediss://… or "
                "unix:///path, with any / ? # in the password percent-encoded"
            )

    @property
    def served_games(self) -> dict[str, Patience]:
        """Those that workers keep proved and the home page shows. The others are proved on the spot."""
        return {name: find_game(name) for name in _listed(self.games.lower())}

    @property
    def framing_origins(self) -> list[str]:
        return [origin.removesuffix("/") for origin in _listed(self.frame_ancestors)]

    @property
    def local_host(self) -> str:
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)

    @property
    def local_address(self) -> str:
        host = self.local_host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def calendar_path(self) -> Path:
        return Path(self.calendar).expanduser() if self.calendar else self.data_dir / CALENDAR

    def as_environment(self) -> dict[str, str]:
        return {PREFIX + name.upper(): str(value) for name, value in asdict(self).items()}


def _is_redis_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        return False
    stray_password = "@" in url and "@" not in parts.netloc and parts.scheme != "unix"
    return parts.scheme in ("redis", "rediss", "unix") and not stray_password


def has_password(url: str) -> bool:
    return bool(re.search("@|password=", unquote(url)))


def load_settings(flags: Mapping[str, object] = {}) -> Settings:
    """Flags that are not None win over the environment, which wins over the defaults."""
    if has_password(str(flags.get("redis_url"))):
        raise BadInput("other users can read a command line: put a URL with a password in DEALPROOF_REDIS_URL")
    values: dict[str, Any] = {}
    for setting in fields(Settings):
        variable = PREFIX + setting.name.upper()
        flag = flags.get(setting.name)
        text = os.environ.get(variable, "") if flag is None else str(flag)
        if not text:
            continue
        if allowed := setting.metadata.get("allowed"):
            source = variable if flag is None else "--" + setting.name.replace("_", "-")
            values[setting.name] = parse_whole(text.strip(), source, allowed)
        elif setting.type is Path:
            values[setting.name] = Path(text).expanduser().resolve()
        elif setting.name == "root_path":
            values[setting.name] = text.rstrip("/")
        else:
            values[setting.name] = text.lower() if setting.name == "log_level" else text
    return Settings(**values)
