"""`dealproof verify`."""

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from dealproof.bulk.rows import encode_rows, rows_per_item, verify_rows
from dealproof.errors import BadInput
from dealproof.files.input_files import list_files
from dealproof.games.fields import Kind
from service.cli import arguments
from service.cli.display import OTHER_RULE
from service.cli.flags import Difficulty, Effort, GameFlag, Span, StockRuleFlag, TableFlag
from service.cli.output import parse_out, progress, writing
from service.cli.summary import Summary


def verify(
    *files: Annotated[str, Parameter(allow_leading_hyphen=True)],
    seeds: Span = None,
    practice: Span = None,
    pysol: Annotated[Span, Parameter(help="A range of PySolFC's numbers. KPat's game N is msN.")] = None,
    game: GameFlag = None,
    table: TableFlag = None,
    stock_rule: StockRuleFlag = None,
    difficulty: Difficulty = None,
    figures: bool = False,
    effort: Effort = 1,
    jobs: int | None = None,
    format: Literal["ndjson", "csv"] | None = None,
    out: str | None = None,
    url: str | None = None,
    cache: Annotated[bool, Parameter(negative="--no-cache")] = False,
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
        cache: Let that service keep the proofs, which puts the seeds on its public list.
        data_dir: For a service on this machine, the data folder that holds its admin token.
    """
    if url and (jobs is not None or effort != 1 or table is not None):
        raise BadInput("--jobs, --effort and --table do not apply with --url: a service has its own workers and deals")
    if cache and not url:
        raise BadInput("--cache applies only with --url")
    processes, inputs = arguments.parse_jobs(jobs), list_files(files)
    path = None if out is None else parse_out(out, [*(file.name for file in inputs), *filter(None, [table])])
    spans: dict[Kind, str | None] = {"seeds": seeds, "practice": practice, "pysol": pysol}
    task, notes = arguments.parse_task(
        inputs, spans, game=game, table=table, stock_rule=stock_rule, difficulty=difficulty, effort=effort
    )
    task = task._replace(figures=figures)
    format = format or ("csv" if path and path.suffix.lower() == ".csv" else "ndjson")
    total, began, summary = len(task.items) * rows_per_item(task.game, task.kind), time.monotonic(), Summary(task)
    # Rows that scroll past on the terminal are their own progress, and would tear the bar.
    with writing(path) as stream, progress("Proving", total, bool(out or url or not sys.stdout.isatty())) as advance:
        if url:
            from service.cli.remote_rows import remote_rows

            parts = remote_rows(task, url, data_dir, cache, advance)
        else:
            parts = verify_rows(task, task.items, processes)
        with closing(parts):
            for rows in parts:
                for place, row in enumerate(rows if task.labels else (), summary.verdicts.total()):
                    row.label = task.labels.get(place)
                stream.write(encode_rows(task.game, format, rows, with_header=not summary.verdicts))
                summary.add(rows)
                advance(0 if url else len(rows))
    if task.rule == "when-stuck" and summary.verdicts["unclearable"]:
        notes.append(OTHER_RULE)
    if url and task.kind in ("seeds", "practice") and task.rule == task.game.default_stock_rule:
        listed = "are now on the service's public list" if cache else "were not made public: --cache does that"
        notes.append(f"These seeds {listed}.")
    print(*summary.lines(time.monotonic() - began), *notes, sep="\n", file=sys.stderr)
