"""The flags that stand for settings of the service."""

from pathlib import Path
from typing import Annotated, TypedDict

from dealproof.commands.flags import setting
from service.settings import Settings

_AS_LAST = "as serve last ran, or at first"


class SiteFlags(TypedDict, total=False):
    """Each of these is a setting. One that is not given is left to the environment, and then to the data folder."""

    data_dir: Annotated[Path, setting("Where the secrets and the private Redis live.", "the user's data folder")]
    calendar: Annotated[str, setting("The calendar's file.", f"{_AS_LAST} calendar.toml in the data folder")]
    timezone: Annotated[str, setting("Where the day turns at midnight.", f"{_AS_LAST} UTC")]
    redis_url: Annotated[
        str,
        setting("Your own Redis, or private. A password goes in DEALPROOF_REDIS_URL.", f"{_AS_LAST} private"),
    ]


class WorkerFlags(SiteFlags, total=False):
    workers: Annotated[int, setting("RQ workers to start.", f"the cores less one, here {Settings.workers}")]
    games: Annotated[str, setting("The games to keep proved and to show, with commas.", Settings.games)]
    practice_ahead: Annotated[int, setting("Practice deals to keep proved.", Settings.practice_ahead)]
    days_ahead: Annotated[int, setting("Days after today to keep proved.", Settings.days_ahead)]
    log_level: Annotated[str, setting("debug, info, warning or error.", Settings.log_level)]


class ServeFlags(WorkerFlags, total=False):
    host: Annotated[str, setting("The address to listen on.", Settings.host)]
    port: Annotated[int, setting("The port to listen on.", Settings.port)]
    root_path: Annotated[str, setting("The path prefix, such as /deals, that a proxy takes off each request.")]
    api_processes: Annotated[int, setting("Processes that answer HTTP.", Settings.api_processes)]
    solvers: Annotated[int, setting("Each API process's solvers for hints, and as many for deals.", Settings.solvers)]
    solver_queue: Annotated[int, setting("Requests that may wait for those; more get 503.", Settings.solver_queue)]
    redis_memory_mb: Annotated[int, setting("The private Redis's memory limit; 0 for none.", "half of the memory")]
    frame_ancestors: Annotated[str, setting("The origins, such as https://example.org, that may frame the client.")]
    support_url: Annotated[str, setting("Where the browser client's 'Something not working?' link goes.")]
