"""Settings and their defaults. Each is read from `DEALPROOF_<NAME>`; child processes get them the same way."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from platformdirs import user_data_path

from service.games.errors import BadInput, quoted
from service.games.numbering import MAX_NUMBER
from service.games.numbers import parse_whole
from service.machine import cores, memory_mb

PREFIX = "DEALPROOF_"
MAX_DAYS_AHEAD = 366
LOG_LEVELS = ("debug", "info", "warning", "error")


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
        if self.log_level not in LOG_LEVELS:
            raise BadInput(f"{PREFIX}LOG_LEVEL must be one of {', '.join(LOG_LEVELS)}")
        if not (self.admin_token.isascii() and self.admin_token.isprintable()) or " " in self.admin_token:
            raise BadInput(f"{PREFIX}ADMIN_TOKEN travels in a header, so it must be ASCII without spaces")
        if self.redis_url and not _is_redis_url(self.redis_url):
            # The URL is not echoed: it may hold a password.
            raise BadInput(
                f"{PREFIX}REDIS_URL must look like redis://:password@host:6379/0, rediss://… or "
                "unix:///path, with any / ? # in the password percent-encoded"
            )

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def calendar_path(self) -> Path:
        return Path(self.calendar).expanduser() if self.calendar else self.data_dir / "calendar.toml"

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


def load_settings(flags: Mapping[str, object] | None = None) -> Settings:
    """Flags that are not None win over the environment, which wins over the defaults."""
    values: dict[str, Any] = {}
    for setting in fields(Settings):
        variable = PREFIX + setting.name.upper()
        flag = (flags or {}).get(setting.name)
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
