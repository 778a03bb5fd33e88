"""`dealproof verify`."""

import sys
import time
from collections import Counter
from collections.abc import Generator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Literal

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from service.cli import arguments
from service.cli.bulk.local_rows import local_rows
from service.cli.bulk.seed_file import read_seeds
from service.cli.data_folder import ADMIN_TOKEN, read_secret
from service.cli.flags import Game, InputFile, Span, StockRule
from service.cli.output import writing
from service.games.errors import BadInput
from service.games.game import VERDICTS, Kind, Verdict
from service.games.rows import Rows, Task, header, render, rows_per_item
from service.settings import cores, load_settings

MAX_JOBS = 1024


def parse_task(file: str | None, spans: Mapping[Kind, str | None], name: str | None, stock_rule: str | None) -> Task:
    game, rule = arguments.parse_game(name, stock_rule)
    if span := arguments.pick_one(game, spans, file, "a file, --seeds A..B, --practice A..B and --pysol A..B"):
        return Task(game, span[0], arguments.parse_span(*span), rule)
    with arguments.reading(file or "") as stream:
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
    """
    Args:
        file: Seeds, one a line or in a table's `seed` column; - for standard input.
        jobs: Processes to use here. Default: one for each core.
        format: Default: csv if --out ends in .csv, otherwise ndjson.
        out: Write the rows to this file, once all are done.
        url: Run it as a batch on the service at this address, with DEALPROOF_ADMIN_TOKEN.
        data_dir: For a service on this machine, the data folder that holds its admin token.
    """
    task = parse_task(file, {"seeds": seeds, "practice": practice, "pysol": pysol}, game, stock_rule)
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
        from service.cli.bulk.remote_rows import remote_rows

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
