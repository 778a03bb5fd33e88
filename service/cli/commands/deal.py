"""`dealproof deal`."""

import sys
from collections.abc import Iterator
from datetime import date as Date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, cast

import msgspec
from cyclopts import Parameter

from dealproof.deals import practice as practice_draw
from dealproof.errors import BadInput, CannotRun, quoted
from dealproof.files.boards import write_board
from dealproof.games.fields import StockRule
from dealproof.games.patience import Deal, Patience, parts
from dealproof.parsing import parse_day
from service import clock
from service.cli import arguments
from service.cli.display import Terminal
from service.cli.flags import Difficulty, Effort, FolderFlags, GameFlag, StockRuleFlag, TableFlag
from service.cli.output import writing

if TYPE_CHECKING:
    from service.cli.daily_source import DailySource


class Wanted(NamedTuple):
    game: Patience
    rule: StockRule | None
    difficulty: str | None
    route: Literal["practice", "daily"]
    span: range | None
    """Practice numbers, or the ordinals of days. None is today's daily, which has `expires_at`."""

    def paths(self) -> Iterator[str]:
        """Of each deal, in the API."""
        base = f"v1/{self.game.name}/{self.route}"
        if self.span is None:
            yield base
        else:
            yield from (f"{base}/{Date.fromordinal(n) if self.route == 'daily' else n}" for n in self.span)


def _parse_days(text: str, today: Date) -> range:
    ends = [today if end == "today" else parse_day(end) for end in map(str.strip, arguments.split_range(text))]
    if ends[0] > ends[1]:
        raise BadInput(f"{quoted(text)} runs backwards")
    return range(ends[0].toordinal(), ends[1].toordinal() + 1)


def _dailies(wanted: Wanted, source: "DailySource", ahead: bool) -> Iterator[Deal]:
    settings = source.settings
    days = wanted.span or range(source.today.toordinal(), source.today.toordinal() + 1)
    first, last = Date.fromordinal(days[0]), Date.fromordinal(days[-1])
    clock.check_is_not_too_early(first)
    if last > source.today and not ahead:
        raise BadInput(f"there is no daily for {last} yet: that day has not begun in {settings.timezone} (see --ahead)")
    for day in map(Date.fromordinal, days):
        dealt: Any = source.deal(wanted.game, day, wanted.rule, wanted.difficulty)
        if day == first:
            source.warn_of_problem()
        if day == max(first, source.today + clock.DAY):
            print(
                f"dealproof: warning: the days from {day} have not begun; publishing them gives them away",
                file=sys.stderr,
            )
        if wanted.span is None:
            dealt.expires_at = clock.start_of(day + clock.DAY, settings.zone)
        yield dealt


def _from_service(wanted: Wanted, url: str) -> Iterator[Deal]:
    from service.cli import remote

    options = {"stock_rule": wanted.rule, "difficulty": wanted.difficulty}
    query = "&".join(f"{name}={value}" for name, value in options.items() if value)
    with remote.connected(url) as client:
        for at, path in enumerate(wanted.paths()):
            # A long range meets a proxy's rate limit, and waits for it. A service that is not there is said at once.
            get = partial(client.get, f"/{path}?{query}")
            answer = remote.patiently(get) if at else remote.as_json(get())
            try:
                yield msgspec.convert(answer, wanted.game.types.deal)
            except msgspec.ValidationError as error:
                raise CannotRun(f"the answer is not a deal ({error}): is --url a dealproof service?") from None


def _write_files(wanted: Wanted, deals: Iterator[Deal], folder: Path) -> None:
    rule = None if wanted.rule == wanted.game.default_stock_rule else wanted.rule
    suffix = ".".join(["", *filter(None, [wanted.difficulty, rule]), "json"])
    for path, each in zip(wanted.paths(), deals, strict=True):
        file = folder / f"{path}{suffix}"
        file.parent.mkdir(parents=True, exist_ok=True)
        with writing(file) as stream:
            stream.write(msgspec.json.encode(each))
    print(f"{len(cast(range, wanted.span)):,} written to {file.parent}", file=sys.stderr)


def _print_cards(terminal: Terminal, game: Patience, shown: Deal) -> None:
    terminal.print(game.title, style="bold")
    terminal.print_figures(shown)
    for part in parts(shown):
        if game.round_size > 1:
            terminal.print()
            terminal.print_figures(part)
        terminal.print_layout(part.layout)


def _print(game: Patience, deals: Iterator[Deal], format: str) -> None:
    terminal = Terminal()
    for at, each in enumerate(deals):
        if format == "json":
            sys.stdout.buffer.write(msgspec.json.encode(each) + b"\n")
            continue
        if at:
            print()
        if format == "board":
            sys.stdout.writelines(write_board(part.layout) for part in parts(each))
        else:
            _print_cards(terminal, game, each)


def deal(
    which: str | None = None,
    /,
    *,
    practice: Annotated[str | None, Parameter(alias="--number")] = None,
    date: str | None = None,
    daily: bool = False,
    game: GameFlag = None,
    table: TableFlag = None,
    stock_rule: StockRuleFlag = None,
    difficulty: Difficulty = None,
    effort: Effort = 1,
    format: Literal["cards", "json", "board"] | None = None,
    ahead: bool = False,
    out_dir: Path | None = None,
    url: str | None = None,
    flags: FolderFlags | None = None,
) -> None:
    """
    Args:
        which: A practice number, a date as YYYY-MM-DD, or a range A..B of either. Default: today's daily.
        practice: A practice number, or a range.
        date: The daily of this date, or of a range.
        daily: Today's daily.
        format: Cards to read (the default), the API's JSON with a deal a line, or boards for another solver.
        ahead: Allow days that have not begun.
        out_dir: Write each deal as a JSON file under this folder, at its path in the API.
        url: Ask the service at this address. Without it, a daily needs the service's secret.
    """
    flags = flags or FolderFlags()
    settings = flags.settings()
    chosen, rule = arguments.parse_game(game, stock_rule, effort, table)
    chosen.check_difficulty(difficulty)
    if sum([which is not None, practice is not None, daily or date is not None]) > 1:
        raise BadInput("give one practice number or one date")
    if out_dir and format not in (None, "json"):
        raise BadInput(f"--out-dir writes JSON, so --format {format} does not apply")
    if ahead and url:
        raise BadInput("--ahead needs the secret, and not --url: no route gives a day that has not begun")
    if which is not None and which not in ("daily", "today"):
        is_date = "-" in which[1:] or "/" in which or "today" in which
        practice, date = (None, which) if is_date else (which, None)
    if table is not None and (practice is None or url or out_dir):
        raise BadInput("--table deals practice numbers, as in deal 1..10 --table FILE, and not with --url or --out-dir")
    if practice is not None:
        wanted = Wanted(chosen, rule, difficulty, "practice", numbers := arguments.parse_span("practice", practice))
        deals: Iterator[Deal] = (practice_draw(chosen, number, difficulty).deal(rule) for number in numbers)
    else:
        from service.cli.daily_source import DailySource  # Only now, because its Redis client is slow to import.

        source = None if url else DailySource(flags)
        today = source.today if source else clock.today(settings.zone)
        days = _parse_days("today" if date is None else date, today) if date is not None or out_dir else None
        wanted = Wanted(chosen, rule, difficulty, "daily", days)
        if source:
            deals = _dailies(wanted, source, ahead)
    if url:
        deals = _from_service(wanted, url)
    if out_dir:
        _write_files(wanted, deals, out_dir)
    else:
        _print(chosen, deals, format or "cards")
