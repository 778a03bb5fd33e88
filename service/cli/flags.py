"""Flags that several commands share."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from dealproof.errors import BadInput
from dealproof.games.catalogue import DEFAULT_GAME, GAMES
from service.settings import PREFIX, Settings, load_settings


def setting(help: str, default: object) -> Parameter:
    """The flag itself defaults to None, so that the environment can speak."""
    return Parameter(help=f"{help} Default: {default}.")


_BANDS = ", ".join(GAMES[DEFAULT_GAME].difficulties)

GameFlag: TypeAlias = Annotated[str | None, setting(f"One of {', '.join(GAMES)}.", DEFAULT_GAME)]
TableFlag: TypeAlias = Annotated[
    str | None, Parameter(help="A JSON file with a shape of your own, for seeds and numbers to deal as tripeaks.")
]
StockRuleFlag: TypeAlias = Annotated[
    str | None, Parameter(help="when-stuck or any-time. Default: when-stuck for Neighbour Pile, otherwise any-time.")
]
Difficulty: TypeAlias = Annotated[str | None, Parameter(help=f"Deal from one band: {_BANDS}. Accordion has none.")]
Effort: TypeAlias = Annotated[int, Parameter(help="Multiply the solver's budget, for Accordion and large tables.")]
Span: TypeAlias = Annotated[
    str | None, Parameter(help="A range, A..B, with both ends included.", allow_leading_hyphen=True)
]
InputFile: TypeAlias = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


@Parameter(name="*")
@dataclass(kw_only=True)
class FolderFlags:
    data_dir: Annotated[
        Path | None, setting("Where the secrets and the private Redis live.", "the user's data folder")
    ] = None
    calendar: Annotated[str | None, setting("The calendar's file.", "calendar.toml in the data folder")] = None
    timezone: Annotated[
        str | None,
        setting("Where the day turns at midnight.", "UTC for serve; for other commands, where serve last ran"),
    ] = None

    def settings(self) -> Settings:
        return load_settings(asdict(self))

    def gives_timezone(self) -> bool:
        return bool(self.timezone or os.environ.get(f"{PREFIX}TIMEZONE"))


@Parameter(name="*")
@dataclass(kw_only=True)
class StoreFlags(FolderFlags):
    redis_url: str | None = None
    "Use this Redis, not a private one. A URL with a password goes in DEALPROOF_REDIS_URL instead."

    def settings(self) -> Settings:
        if self.redis_url and ("@" in self.redis_url or "password=" in self.redis_url):
            raise BadInput("other users can read a command line: put a URL with a password in DEALPROOF_REDIS_URL")
        return super().settings()


@Parameter(name="*")
@dataclass(kw_only=True)
class WorkerFlags(StoreFlags):
    workers: Annotated[int | None, setting("RQ workers to start.", f"the cores less one, here {Settings.workers}")] = (
        None
    )
    games: Annotated[str | None, setting("The games to keep proved and to show, with commas.", Settings.games)] = None
    practice_ahead: Annotated[int | None, setting("Practice deals to keep proved.", Settings.practice_ahead)] = None
    days_ahead: Annotated[int | None, setting("Days after today to keep proved.", Settings.days_ahead)] = None
    log_level: Annotated[str | None, setting("debug, info, warning or error.", Settings.log_level)] = None


@Parameter(name="*")
@dataclass(kw_only=True)
class ServeFlags(WorkerFlags):
    host: Annotated[str | None, setting("The address to listen on.", Settings.host)] = None
    port: Annotated[int | None, setting("The port to listen on.", Settings.port)] = None
    root_path: str | None = None
    "The path prefix, such as /deals, that a proxy takes off each request."
    api_processes: Annotated[int | None, setting("Processes that answer HTTP.", Settings.api_processes)] = None
    solvers: Annotated[
        int | None,
        setting("Processes for hints, for each API process; as many again prove single deals.", Settings.solvers),
    ] = None
    solver_queue: Annotated[
        int | None, setting("Requests that may wait for those; more get 503.", Settings.solver_queue)
    ] = None
    redis_memory_mb: Annotated[
        int | None,
        setting(
            "The private Redis's memory limit; 0 for none.", f"half of the memory, here {Settings.redis_memory_mb}"
        ),
    ] = None
    frame_ancestors: str | None = None
    "The origins, such as https://example.org, that may show the browser client in a frame."
    support_url: str | None = None
    "Where the browser client's 'Something not working?' link goes."
