"""The commands and their flags. Each imports its work only when it runs, so that `--help` is quick."""

import os
import signal
import sys
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from cyclopts import App, Parameter

from service.games.errors import BadInput, FailedReplay
from service.settings import Settings, load_settings

app = App(
    name="dealproof",
    help="Patience deals proved clearable ahead of time. Each setting is also an environment variable: "
    "--data-dir is DEALPROOF_DATA_DIR.",
    version=lambda: version("dealproof"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)

Game: TypeAlias = Annotated[str | None, Parameter(help="neighbour-pile (the default) or accordion.")]
StockRule: TypeAlias = Annotated[
    str | None, Parameter(help="Neighbour Pile only: when-stuck (the default) or any-time.")
]
Span: TypeAlias = Annotated[
    str | None, Parameter(help="A range, A..B, with both ends included.", allow_leading_hyphen=True)
]
InputFile: TypeAlias = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


@Parameter(name="*")
@dataclass(kw_only=True)
class StoreFlags:
    data_dir: Path | None = None
    "Where the secrets and the private Redis live. Default: the user's data folder."
    redis_url: str | None = None
    "Use this Redis, not a private one. A URL with a password goes in DEALPROOF_REDIS_URL instead."
    timezone: str | None = None
    "Where the day turns at midnight. Default: UTC."

    def settings(self) -> Settings:
        if self.redis_url and ("@" in self.redis_url or "password=" in self.redis_url):
            raise BadInput("other users can read a command line: put a URL with a password in DEALPROOF_REDIS_URL")
        return load_settings(asdict(self))


@Parameter(name="*")
@dataclass(kw_only=True)
class WorkerFlags(StoreFlags):
    workers: int | None = None
    "RQ workers to start. Default: one for each core, less one, and at least one."
    practice_ahead: int | None = None
    "Practice deals to keep proved. Default: 10000."
    days_ahead: int | None = None
    "Days after today to keep proved. Default: 30."
    log_level: str | None = None
    "debug, info (the default), warning or error."


@Parameter(name="*")
@dataclass(kw_only=True)
class ServeFlags(WorkerFlags):
    host: str | None = None
    "The address to listen on. Default: 127.0.0.1."
    port: int | None = None
    "Default: 8000."
    api_processes: int | None = None
    "Default: 1."
    solvers: int | None = None
    "Processes for hints, for each API process; as many again prove single deals. Default: 1."
    solver_queue: int | None = None
    "Requests that may wait for those; more get 503. Default: 16."
    redis_memory_mb: int | None = None
    "The private Redis's memory limit; 0 for none. Default: half of the machine's."
    support_url: str | None = None
    "Where the browser client's 'Something not working?' link goes."


@app.command(sort_key=1)
def serve(*, flags: ServeFlags | None = None) -> None:
    """Run the API, the workers and a private Redis, until Ctrl-C."""
    from service.cli import serving

    serving.serve((flags or ServeFlags()).settings())


@app.command(sort_key=2)
def worker(*, flags: WorkerFlags | None = None) -> None:
    """Run workers alone, on DEALPROOF_REDIS_URL or beside a running serve."""
    from service.cli import serving

    serving.work((flags or WorkerFlags()).settings())


@app.command(sort_key=3)
def deal(
    which: str | None = None,
    /,
    *,
    practice: Annotated[str | None, Parameter(alias="--number")] = None,
    date: str | None = None,
    daily: bool = False,
    game: Game = None,
    stock_rule: StockRule = None,
    format: Literal["cards", "json", "board"] = "cards",
    url: str | None = None,
    data_dir: Path | None = None,
    timezone: str | None = None,
) -> None:
    """Show a practice deal or a daily.

    Args:
        which: A practice number, or a date as YYYY-MM-DD. Default: today's daily.
        practice: A practice number.
        date: The daily of this date.
        daily: Today's daily.
        format: Cards to read, the API's JSON, or a board file for another solver.
        url: Ask the service at this address. Without it, a daily needs the service's secret.
        data_dir: The data folder that holds the daily secret.
        timezone: Where the day turns at midnight. Default: UTC.
    """
    from service.cli import dealing

    settings = load_settings({"data_dir": data_dir, "timezone": timezone})
    dealing.show(dealing.parse_wanted(which, practice, date, daily), game, stock_rule, format, url, settings)


@app.command(sort_key=4)
def solve(
    board: InputFile = None,
    /,
    *,
    seed: str | None = None,
    practice: Annotated[str | None, Parameter(alias="--number")] = None,
    pysol: str | None = None,
    game: Game = None,
    stock_rule: StockRule = None,
    format: Literal["text", "json"] = "text",
) -> None:
    """Prove one deal, and show its solution move by move.

    Args:
        board: A board file, or - for standard input.
        seed: A seed.
        practice: A practice number.
        pysol: The number of a PySolFC Golf deal.
        format: Text to read, or the proof as JSON.
    """
    from service.cli import solving

    solving.solve(board, {"seeds": seed, "practice": practice, "pysol": pysol}, game, stock_rule, format)


@app.command(sort_key=5)
def verify(
    file: InputFile = None,
    /,
    *,
    seeds: Span = None,
    practice: Span = None,
    pysol: Span = None,
    game: Game = None,
    stock_rule: StockRule = None,
    jobs: int | None = None,
    format: Literal["ndjson", "csv"] | None = None,
    out: Path | None = None,
    url: str | None = None,
    data_dir: Path | None = None,
) -> None:
    """Prove many seeds. Rows go to standard output; progress and a summary to standard error.

    Args:
        file: Seeds, one a line or in a table's `seed` column; - for standard input.
        jobs: Processes to use here. Default: one for each core.
        format: Default: csv if --out ends in .csv, otherwise ndjson.
        out: Write the rows to this file, once all are done.
        url: Run it as a batch on the service at this address, with DEALPROOF_ADMIN_TOKEN.
        data_dir: For a service on this machine, the data folder that holds its admin token.
    """
    from service.cli import verifying

    task = verifying.parse_task(file, {"seeds": seeds, "practice": practice, "pysol": pysol}, game, stock_rule)
    verifying.verify(task, jobs, format, out, url, data_dir)


@app.command(sort_key=6)
def status(*, format: Literal["text", "json"] = "text", flags: StoreFlags | None = None) -> None:
    """Show how far ahead deals are proved, the workers and the batches."""
    from service.cli import upkeep

    upkeep.status((flags or StoreFlags()).settings(), format)


@app.command(sort_key=7)
def audit(*, repair: bool = False, flags: StoreFlags | None = None) -> int:
    """Replay every stored solution. Exits with 1 if any record fails.

    Args:
        repair: Also prove each failed record again.
    """
    from service.cli import upkeep

    return 0 if upkeep.audit((flags or StoreFlags()).settings(), repair) else 1


@app.command(sort_key=8)
def purge(
    *,
    seeds: Span = None,
    practice: Span = None,
    batch: str | None = None,
    game: Game = None,
    flags: StoreFlags | None = None,
) -> None:
    """Remove a range of verified seeds or practice deals from Redis, or a batch and its results.

    Args:
        batch: The id of a batch.
    """
    from service.cli import upkeep

    upkeep.purge((flags or StoreFlags()).settings(), {"seeds": seeds, "practice": practice}, batch, game)


@app.command(sort_key=9)
def openapi(*, out: Path | None = None) -> None:
    """Print the OpenAPI document.

    Args:
        out: Write it to this file instead.
    """
    from service.api.app import openapi_json
    from service.cli.output import writing

    with writing(out) as stream:
        stream.write(openapi_json())


def _fail(reason: object, status: int) -> int:
    print(f"dealproof: {reason}", file=sys.stderr)
    return status


def main() -> int:
    # Leave by an exception, as for Ctrl-C, so that drafts are removed and batches cancelled.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        status: int | None = app()
        sys.stdout.flush()
    except BadInput as error:
        return _fail(error, 1)
    except FailedReplay as error:
        return _fail(f"the rules refused a solution, which is a fault in dealproof: {error}", 70)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error, 1)
    return status or 0
