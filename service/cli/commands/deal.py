"""`dealproof deal`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import date as Date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

import msgspec
from cyclopts import Parameter

from dealproof.commands import arguments
from dealproof.commands.display import Terminal, warn
from dealproof.commands.flags import Difficulty, GameFlags
from dealproof.commands.output import writing
from dealproof.deals import practice as practice_draw
from dealproof.errors import BadInput, CannotRun
from dealproof.files.boards import write_board
from dealproof.games.answers import Deal, parts
from dealproof.games.options import check_difficulty
from dealproof.games.patience import Patience
from service import clock
from service.cli.days import parse_days
from service.cli.flags import SiteFlags

if TYPE_CHECKING:
    from service.cli.daily_source import DailySource


def _dailies(source: "DailySource", days: list[Date], deal_on: Callable[[Date], Any], expires: bool) -> Iterator[Deal]:
    for day in days:
        dealt = deal_on(day)
        if day == days[0]:
            source.warn_of_problem()
        if day == max(days[0], source.today + clock.DAY):
            warn(f"the days from {day} have not begun; publishing them gives them away")
        if expires:
            dealt.expires_at = clock.start_of(day + clock.DAY, source.settings.zone)
        yield dealt


def _today_at(url: str) -> Date:
    """The service's day, which in another time zone is not this machine's."""
    from service.cli import remote

    with remote.connected(url) as client:
        about = remote.as_json(client.get("/v1/service"))
    try:
        return Date.fromisoformat(about["today"])
    except (LookupError, TypeError, ValueError):
        raise CannotRun("the answer has no date: is --url a dealproof service?") from None


def _from_service(url: str, game: Patience, paths: Iterable[str], **options: str | None) -> Iterator[Deal]:
    from service.cli import remote

    query = "&".join(f"{name}={value}" for name, value in options.items() if value)
    with remote.connected(url) as client:
        for at, path in enumerate(paths):
            # A long range meets a proxy's rate limit, and waits for it. A service that is not there is said at once.
            get = partial(client.get, f"/v1/{game.name}/{path}?{query}")
            try:
                yield msgspec.convert(remote.as_json(remote.patiently(get) if at else get()), game.types.deal)
            except msgspec.ValidationError as error:
                raise CannotRun(f"the answer is not a deal ({error}): is --url a dealproof service?") from None


def _write_files(deals: Iterator[Deal], folder: Path, options: Iterable[str | None]) -> None:
    suffix, count = ".".join(["", *filter(None, options), "json"]), 0
    for each in deals:
        file = folder / (f"daily/{each.date}" if each.date else f"practice/{each.number}")
        file.parent.mkdir(parents=True, exist_ok=True)
        with writing(file.with_suffix(suffix)) as stream:
            stream.write(msgspec.json.encode(each))
        count += 1
    print(f"{count:,} written to {file.parent}", file=sys.stderr)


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
    rules: GameFlags = GameFlags(),
    difficulty: Difficulty = None,
    format: Literal["cards", "json", "board"] | None = None,
    ahead: bool = False,
    out_dir: Path | None = None,
    url: str | None = None,
    **flags: Unpack[SiteFlags],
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
    game, rule = arguments.parse_game(rules)
    check_difficulty(game, difficulty)
    if sum([which is not None, practice is not None, daily or date is not None]) > 1:
        raise BadInput("give one practice number or one date")
    if out_dir and format not in (None, "json"):
        raise BadInput(f"--out-dir writes JSON, so --format {format} does not apply")
    if ahead and url:
        raise BadInput("--ahead needs the secret, and not --url: no route gives a day that has not begun")
    if which is not None and which not in ("daily", "today"):
        is_date = "-" in which[1:] or "/" in which or "today" in which
        practice, date = (None, which) if is_date else (which, None)
    if rules.table is not None and (practice is None or url or out_dir):
        raise BadInput("--table deals practice numbers, as in deal 1..10 --table FILE, and not with --url or --out-dir")
    text, expires = "today" if date is None else date, date is None and not out_dir
    if practice is not None:
        numbers = arguments.parse_span("practice", practice)
        paths: Iterable[str] = (f"practice/{number}" for number in numbers)
        deals: Iterator[Deal] = (practice_draw(game, number, difficulty).deal(rule) for number in numbers)
    elif url:
        paths = ["daily"] if expires else (f"daily/{day}" for day in parse_days(text, _today_at(url)))
    else:
        # Only now, because their Redis client is slow to import.
        from service.cli.daily_source import DailySource
        from service.cli.site import join

        source = DailySource(*join(flags))
        days = parse_days(text, source.today)
        if days[-1] > source.today and not ahead:
            zone = source.settings.timezone
            raise BadInput(f"there is no daily for {days[-1]} yet: that day has not begun in {zone} (see --ahead)")
        deals = _dailies(source, days, partial(source.deal, game, rule=rule, difficulty=difficulty), expires)
    if url:
        deals = _from_service(url, game, paths, stock_rule=rule, difficulty=difficulty)
    if out_dir:
        _write_files(deals, out_dir / "v1" / game.name, [difficulty, None if rule == game.default_stock_rule else rule])
    else:
        _print(game, deals, format or "cards")
