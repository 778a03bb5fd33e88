"""The `dealproof` command. A subcommand's module is imported only when it runs, so that `--help` is quick."""

import signal
import sys
from contextlib import redirect_stdout

from cyclopts import App, Parameter

from dealproof import __version__
from dealproof.errors import BadInput, CannotRun, FailedReplay

_LIBRARY, _SERVICE = "dealproof.commands", "service.cli.commands"
COMMANDS = {
    "serve": (f"{_SERVICE}.serve:serve", "Run the API, the workers and a private Redis, until Ctrl-C."),
    "worker": (f"{_SERVICE}.serve:worker", "Run workers alone, on DEALPROOF_REDIS_URL or beside a running serve."),
    "deal": (f"{_SERVICE}.deal:deal", "Show practice deals or dailies, or write them to files."),
    "calendar": (
        f"{_SERVICE}.calendar:app",
        "Show the dailies ahead, or change them: a week's bands, one day, or the secret.",
    ),
    "solve": (f"{_LIBRARY}.prove:solve", "Prove a deal, and show its solution move by move."),
    "verify": (
        f"{_LIBRARY}.prove:verify",
        "Prove many seeds or layouts: rows to standard output, a summary to standard error.",
    ),
    "playtest": (f"{_LIBRARY}.playtest:playtest", "Say how often a player who cannot see the cards wins each level."),
    "levels": (
        f"{_LIBRARY}.levels:levels",
        "Make a pack of proved levels, with the win rates or chances that you plan.",
    ),
    "stock": (
        f"{_LIBRARY}.stock:stock",
        "Show how the size of a table's stock changes its deals and its win rate.",
    ),
    "status": (
        f"{_SERVICE}.maintenance:status",
        "Show the prepared deals, workers and batches. Exits with 1 if a daily is refused.",
    ),
    "audit": (f"{_SERVICE}.maintenance:audit", "Replay every stored solution. Exits with 1 if any record fails."),
    "purge": (f"{_SERVICE}.maintenance:purge", "Remove verified seeds, practice deals or a batch from Redis."),
    "backup": (
        f"{_SERVICE}.backup:backup",
        "Write what decides the dailies, and the private Redis, to a file.",
    ),
    "restore": (f"{_SERVICE}.backup:restore", "Fill a new data folder from a backup."),
    "openapi": (f"{_SERVICE}.serve:openapi", "Print the OpenAPI document."),
}

app = App(
    name="dealproof",
    help="Patience deals proved clearable ahead of time. Each setting is also an environment variable: "
    "--data-dir is DEALPROOF_DATA_DIR.",
    version=__version__,
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
for order, (name, (function, summary)) in enumerate(COMMANDS.items()):
    app.command(function, name=name, help=summary, sort_key=order)


def _fail(reason: object, status: int) -> int:
    print(f"dealproof: {reason}", file=sys.stderr)
    return status


def _leave(number: int, frame: object) -> None:
    """By an exception, as for Ctrl-C, so that drafts are removed and batches cancelled."""
    signal.signal(number, signal.SIG_IGN)  # A shell passes on a second hang-up, which must not cut the tidying short.
    sys.exit(128 + number)


def main() -> int:
    signal.signal(signal.SIGTERM, _leave)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup, a run goes on.
        signal.signal(signal.SIGHUP, _leave)
    try:
        # Python's own stream has no buffer under PYTHONUNBUFFERED, and then drops what a full disk does not take.
        with (
            open(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, sys.stdout.errors, closefd=False) as stdout,
            redirect_stdout(stdout),
        ):
            status: int | None = app()
    except (BadInput, CannotRun) as error:
        return _fail(error, 1)
    except FailedReplay as error:
        return _fail(f"the rules refused a solution, which is a fault in dealproof: {error}", 70)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        return 0  # The reader has what it wanted.
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error, 1)
    return status or 0
