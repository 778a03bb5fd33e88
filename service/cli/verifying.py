"""`dealproof verify`."""

import sys
import time
from collections import Counter
from collections.abc import Generator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from service.cli import choices
from service.cli.data_folder import ADMIN_TOKEN, read_secret
from service.cli.local_rows import local_rows
from service.cli.output import writing
from service.cli.seed_file import read_seeds
from service.games.errors import BadInput
from service.games.game import VERDICTS, Kind, Verdict
from service.games.rows import Format, Rows, Task, header, render, rows_per_item
from service.settings import cores, load_settings

MAX_JOBS = 1024


def parse_task(file: str | None, spans: Mapping[Kind, str | None], name: str | None, stock_rule: str | None) -> Task:
    game, rule = choices.parse_game(name, stock_rule)
    if span := choices.pick_one(game, spans, file, "a file, --seeds A..B, --practice A..B and --pysol A..B"):
        return Task(game, span[0], choices.parse_span(*span), rule)
    with choices.reading(file or "") as stream:
        return Task(game, "seeds", read_seeds(stream), rule)


def _token(url: str, data_dir: Path | None) -> str:
    """The data folder's token belongs to this machine's service, and is sent to no other."""
    from service.cli.remote import is_this_machine

    settings = load_settings({"data_dir": data_dir})
    token = settings.admin_token or (read_secret(settings.data_dir, ADMIN_TOKEN) if is_this_machine(url) else "")
    if not token:
        raise BadInput("batches need the service's admin token: set DEALPROOF_ADMIN_TOKEN")
    return token


def verify(
    task: Task,
    jobs: int | None,
    format: Format | None,
    out: Path | None,
    url: str | None,
    data_dir: Path | None,
) -> None:
    if jobs is not None and url:
        raise BadInput("--jobs does not apply with --url: the service's workers do the work")
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise BadInput(f"--jobs must be from 1 to {MAX_JOBS}")
    format = format or ("csv" if out and out.suffix.lower() == ".csv" else "ndjson")
    # Rows that scroll past on the terminal are their own progress, and would tear the bar.
    is_shown = sys.stderr.isatty() and bool(out or url or not sys.stdout.isatty())
    # Drawn by hand, not by Rich's thread, because the solvers are forked.
    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        disable=not is_shown,
    )
    bar = progress.add_task("Proving", total=len(task.items) * rows_per_item(task.game, task.kind))
    show = partial(progress.update, bar, refresh=True)
    parts: Generator[Rows]
    if url:
        from service.cli.remote_rows import remote_rows

        parts = remote_rows(task, url, _token(url, data_dir), lambda rows: show(advance=rows))
    else:
        parts = local_rows(task, jobs or cores())
    began, verdicts = time.monotonic(), Counter[Verdict]()
    with writing(out) as stream, closing(parts), progress:
        for rows in parts:
            stream.write((b"" if verdicts else header(task.game, format)) + render(task.game, format, rows.ndjson))
            verdicts += rows.verdicts
            if not url:
                show(completed=verdicts.total())
    print(_summary(task, verdicts, time.monotonic() - began), file=sys.stderr)


def _summary(task: Task, verdicts: Counter[Verdict], seconds: float) -> str:
    total = verdicts.total()
    counts = ", ".join(f"{verdicts[verdict]:,} {verdict} ({verdicts[verdict] / total:.1%})" for verdict in VERDICTS)
    subject = f"{task.game.title}, {task.rule}" if task.rule else task.game.title
    return f"{subject}: {total:,} rows in {seconds:.1f} s; {counts}"
