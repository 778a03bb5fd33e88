"""`dealproof verify`."""

import signal
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from dealproof.bulk.file_task import read_task
from dealproof.bulk.parallel import MAX_JOBS
from dealproof.bulk.rows import Task, encode_rows, rows_per_item, verify_rows
from dealproof.errors import BadInput
from dealproof.files.input_files import InputFile, list_files
from dealproof.games.fields import Kind, StockRule
from dealproof.games.patience import Patience
from service.cli import arguments
from service.cli.bulk.summary import Summary
from service.cli.data_folder import ADMIN_TOKEN, read_secret
from service.cli.flags import Difficulty, Effort, GameFlag, Span, StockRuleFlag
from service.cli.output import parse_out, progress, writing
from service.machine import cores
from service.settings import load_settings


def parse_task(
    game: Patience,
    rule: StockRule | None,
    files: Sequence[InputFile],
    spans: Mapping[Kind, str | None],
    difficulty: str | None,
) -> Task:
    usage = "files, --seeds A..B, --practice A..B and --pysol A..B"
    span = arguments.pick_one(game, spans, files[0].name if files else None, usage)
    arguments.check_difficulty(game, span[0] if span else None, difficulty)
    return Task(game, span[0], arguments.parse_span(*span), rule, difficulty) if span else read_task(game, rule, files)


def _stop_on_hang_up() -> None:
    """A closed terminal cancels the batch and removes the draft, as Ctrl-C does. Under nohup the run goes on."""

    def stop(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # The shell passes on a second one, which must not cut the tidying short.
        sys.exit(128 + number)

    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, stop)


def _token(url: str, data_dir: Path | None) -> str:
    """The data folder's token belongs to this machine's service, and is sent to no other."""
    from service.cli.remote import is_this_machine

    settings = load_settings({"data_dir": data_dir})
    token = settings.admin_token or (read_secret(settings.data_dir, ADMIN_TOKEN) if is_this_machine(url) else "")
    if not token:
        raise BadInput("batches need the service's admin token: set DEALPROOF_ADMIN_TOKEN")
    return token


def verify(
    *files: Annotated[str, Parameter(allow_leading_hyphen=True)],
    seeds: Span = None,
    practice: Span = None,
    pysol: Annotated[Span, Parameter(help="A range of PySolFC's numbers. KPat's game N is msN.")] = None,
    game: GameFlag = None,
    stock_rule: StockRuleFlag = None,
    difficulty: Difficulty = None,
    figures: bool = False,
    effort: Effort = 1,
    jobs: int | None = None,
    format: Literal["ndjson", "csv"] | None = None,
    out: str | None = None,
    url: str | None = None,
    data_dir: Path | None = None,
) -> None:
    """
    Args:
        files: Files or folders of seeds, JSON layouts or boards; - for standard input.
        figures: Give Neighbour Pile's any-time rows their par, chance and band, which takes far longer.
        jobs: Processes to use here. Default: one for each core.
        format: Default: csv if --out ends in .csv, otherwise ndjson.
        out: Write the rows to this file, once all are done.
        url: Run it as a batch on the service at this address, with DEALPROOF_ADMIN_TOKEN.
        data_dir: For a service on this machine, the data folder that holds its admin token.
    """
    _stop_on_hang_up()
    chosen, rule = arguments.parse_game(game, stock_rule, effort)
    if effort != 1 and url:
        raise BadInput("--effort does not apply with --url: a service keeps its own budget")
    if jobs is not None and url:
        raise BadInput("--jobs does not apply with --url: the service's workers do the work")
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise BadInput(f"--jobs must be from 1 to {MAX_JOBS}")
    inputs = list_files(files)
    path = None if out is None else parse_out(out, (file.name for file in inputs))
    task = parse_task(chosen, rule, inputs, {"seeds": seeds, "practice": practice, "pysol": pysol}, difficulty)
    task = task._replace(figures=figures)
    format = format or ("csv" if path and path.suffix.lower() == ".csv" else "ndjson")
    total, began, summary = len(task.items) * rows_per_item(task.game, task.kind), time.monotonic(), Summary(task)
    # Rows that scroll past on the terminal are their own progress, and would tear the bar.
    with writing(path) as stream, progress("Proving", total, bool(out or url or not sys.stdout.isatty())) as advance:
        if url:
            from service.cli.bulk.remote_rows import remote_rows

            parts = remote_rows(task, url, _token(url, data_dir), advance)
        else:
            parts = verify_rows(task, task.items, jobs or cores())
        with closing(parts):
            for rows in parts:
                for place, row in enumerate(rows if task.labels else (), summary.verdicts.total()):
                    row.label = task.labels.get(place)
                stream.write(encode_rows(task.game, format, rows, with_header=not summary.verdicts))
                summary.add(rows)
                advance(0 if url else len(rows))
    print(summary.text(time.monotonic() - began, game is not None), file=sys.stderr)
