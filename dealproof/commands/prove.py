"""`dealproof solve` and `dealproof verify`."""

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter

from dealproof.commands import arguments
from dealproof.commands.display import OTHER_RULE, Terminal
from dealproof.commands.flags import Difficulty, GameFlags, InputFile, Span
from dealproof.commands.output import format_for, parse_out, progress, writing
from dealproof.commands.summary import Summary
from dealproof.errors import BadInput
from dealproof.files.input_files import list_files
from dealproof.games.answers import Proof
from dealproof.games.fields import Kind
from dealproof.games.patience import Patience
from dealproof.rows import encode_rows, prove_items, rows_per_item, solution_text, verify_rows


def _print(terminal: Terminal, game: Patience, proof: Proof, rule: str) -> None:
    terminal.print(game.title, style="bold")
    terminal.print(rule)
    terminal.print_figures(proof)
    terminal.print_layout(proof.layout)
    if proof.solution:
        terminal.print(f"\n{'solution':<12} {solution_text(proof.solution)}\n")
        terminal.print(f"move  {'':<20}{game.score_name:>6}", style="dim")
        for number, step in enumerate(game.steps(proof), 1):
            terminal.print(f"{number:>4}  {step.move:<20}{step.score:>6}")


def solve(
    board: InputFile = None,
    /,
    *,
    seed: str | None = None,
    practice: Annotated[str | None, Parameter(alias="--number")] = None,
    pysol: str | None = None,
    rules: GameFlags = GameFlags(),
    difficulty: Difficulty = None,
    format: Literal["text", "json"] = "text",
) -> None:
    """
    Args:
        board: A file or folder of boards or layouts, or - for standard input.
        seed: A seed.
        practice: A practice number.
        pysol: A PySolFC game number. KPat's game N is msN.
        format: Text to read, or the proof as JSON.
    """
    if board and board.isdigit() and not Path(board).exists():
        raise BadInput(f"there is no file {board}: for a number, say --seed, --practice or --pysol before it")
    files = list_files([] if board is None else [board])
    numbers: dict[Kind, str | None] = {"seeds": seed, "practice": practice, "pysol": pysol}
    task, (rule, *notes) = arguments.parse_task(files, numbers, rules, difficulty)
    if any(path.partition(".")[0] == "moves" for path in task.unread):
        raise BadInput("this file has moves; a board is the layout before any move")
    terminal, verdicts = Terminal(), list[str]()
    for _, proofs in prove_items(task._replace(figures=True), task.items):
        for proof in proofs.values():
            if format == "json":
                sys.stdout.buffer.write(msgspec.json.encode(proof) + b"\n")
            else:
                terminal.print(end="\n" if verdicts else "")
                _print(terminal, task.game, proof, rule)
            verdicts.append(proof.verdict)
    if task.rule == "when-stuck" and "unclearable" in verdicts:
        notes.append(OTHER_RULE)
    for note in [rule, *notes] if format == "json" else notes:
        print(note, file=sys.stderr)


def verify(
    *files: Annotated[str, Parameter(allow_leading_hyphen=True)],
    seeds: Span = None,
    practice: Span = None,
    pysol: Annotated[Span, Parameter(help="A range of PySolFC's numbers. KPat's game N is msN.")] = None,
    rules: GameFlags = GameFlags(),
    difficulty: Difficulty = None,
    figures: bool = False,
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
    if url and (jobs is not None or rules.effort != 1 or rules.table is not None or rules.cards is not None):
        raise BadInput("--jobs, --effort, --table and --cards do not apply with --url: a service does the work its way")
    if cache and not url:
        raise BadInput("--cache applies only with --url")
    processes, inputs = arguments.parse_jobs(jobs), list_files(files)
    read = [*(file.name for file in inputs), *filter(None, [rules.table, rules.cards])]
    path = None if out is None else parse_out(out, read)
    spans: dict[Kind, str | None] = {"seeds": seeds, "practice": practice, "pysol": pysol}
    task, notes = arguments.parse_task(inputs, spans, rules, difficulty)
    task = task._replace(figures=figures)
    format = format or format_for(path)
    total, began, summary = len(task.items) * rows_per_item(task.game, task.kind), time.monotonic(), Summary(task)
    # Rows that scroll past on the terminal are their own progress, and would tear the bar.
    with writing(path) as stream, progress("Proving", total, bool(out or url or not sys.stdout.isatty())) as bar:
        if url:
            from service.cli.remote_rows import remote_rows

            parts = remote_rows(task, url, data_dir, cache, bar.update)
        else:
            parts = verify_rows(task, task.items, processes)
        with closing(parts):
            for rows in parts:
                for place, row in enumerate(rows if task.labels else (), summary.verdicts.total()):
                    row.label = task.labels.get(place)
                stream.write(encode_rows(format, rows, with_header=not summary.verdicts))
                summary.add(rows)
                bar.update(0 if url else len(rows))
    if task.rule == "when-stuck" and summary.verdicts["unclearable"]:
        notes.append(OTHER_RULE)
    print(*summary.lines(time.monotonic() - began), *notes, sep="\n", file=sys.stderr)
