"""From a level's `specials` to cards: which kinds there are, and whether each is given rightly."""

import os
import runpy
import traceback
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, fields
from functools import lru_cache
from itertools import dropwhile, starmap
from pathlib import Path
from types import FrameType
from typing import Any, TypeGuard, get_args

import msgspec

from dealproof.errors import BadInput, blaming, quoted
from dealproof.games.pile.table import Kinds
from dealproof.specials.built_in import BUILT_IN
from dealproof.specials.special import Place, Special

_OURS = str(Path(__file__).parents[1]) + os.sep, "<frozen "


def own_kinds(cards: object) -> Kinds:
    """A studio's classes by kind, from a list of them or from the path of a Python file, which is run."""
    if isinstance(cards, str | os.PathLike):
        cards = _classes_in(Path(cards))
    kinds = dict[str, type[Special]]()
    for card in cards if isinstance(cards, Iterable) else [cards]:
        if not _is_card(card):
            raise BadInput(f'a card is a class such as `class Ice(Special, kind="ice")`, not {quoted(card)}')
        if (rival := kinds.setdefault(card.kind.lower(), card)) is not card:
            raise BadInput(f"{rival.__name__} and {card.__name__} are both of the kind {quoted(card.kind)}")
    return kinds


def _is_card(value: object) -> TypeGuard[type[Special]]:
    return isinstance(value, type) and issubclass(value, Special) and "kind" in vars(value)


def _classes_in(path: Path) -> list[type[Special]]:
    if not path.is_file():
        raise BadInput(f"there is no file of cards {path}")
    with showing_errors(path):
        names = runpy.run_path(str(path))
    if not (cards := [value for value in names.values() if _is_card(value) and value not in BUILT_IN]):
        raise BadInput(f'{path} has no class such as `class Ice(Special, kind="ice")`')
    return cards


@contextmanager
def showing_errors(source: object) -> Iterator[None]:
    """Puts the traceback of a studio's code into the message, which is all that survives the way from a process."""
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        report = traceback.TracebackException.from_exception(error)
        frames = list(starmap(_frame, traceback.walk_tb(error.__traceback__)))
        report.stack[:] = list(dropwhile(lambda frame: frame.filename.startswith(_OURS), frames)) or frames[-2:]
        raise BadInput(f"a card's code failed\n{source}\n{''.join(report.format()).rstrip()}") from error


def _frame(frame: FrameType, line: int) -> traceback.FrameSummary:
    if (file := frame.f_code.co_filename) == "<dynamic-code>":  # As cloudpickle names what it sends to a process.
        file = getattr(frame.f_locals.get("self"), "_file", file)
    return traceback.FrameSummary(file, line, frame.f_code.co_name)


def parse_specials(given: Sequence[Mapping[str, Any]], places: int, own: Kinds) -> list[Special]:
    """A studio's own kind takes the place of a built-in one of the same name."""
    kinds, cards = {**{card.kind: card for card in BUILT_IN}, **own}, dict[int, Special]()
    for number, special in enumerate(given, 1):
        place, kind = special.get("place"), special.get("kind")
        if type(place) is not int:
            raise BadInput(f"special {number} needs a `place`, which is a whole number from 0 to {places - 1}")
        with blaming(f"the special at place {quoted(place)[1:-1]}"):
            if place in cards:
                raise BadInput(f"that `place` already has a {cards[place].kind}, and may have only one special")
            if not (found := kinds.get(str(kind).lower())):
                fault = "it has no `kind`" if kind is None else f"unknown `kind` {quoted(kind)}"
                way_out = "For your own, give --cards FILE.py, or cards= in Python"
                raise BadInput(f"{fault}: the kinds are {', '.join(kinds)}. {way_out}")
            cards[place] = _parse(special, found, places)
    return list(cards.values())


def reserve_needed(cards: Iterable[Special], most: int, whose: str) -> int:
    """How many cards they may take between them, or BadInput at the one that takes them past `most`."""
    needed = 0
    for card in cards:
        with blaming(f"the special at place {card.place}"), showing_errors(card):
            if (needed := needed + card.reserve_needed()) > most:
                raise BadInput(f"with this {card.kind} the `reserve` needs {needed:,} cards, and {whose} {most}")
    return needed


def _parse(special: Mapping[str, Any], kind: type[Special], places: int) -> Special:
    form, with_places = _form(kind)  # type: ignore[arg-type]  # mypy takes a dataclass itself for unhashable.
    if unknown := sorted(special.keys() - {"kind", *form.__struct_fields__}):
        raise BadInput(f"a {kind.kind} has no field {quoted(unknown[0])}, only {', '.join(form.__struct_fields__)}")
    with showing_errors(special):
        try:
            given = msgspec.structs.asdict(msgspec.convert(special, form))
            msgspec.msgpack.encode(special)  # It is packed with its layout.
        except (msgspec.ValidationError, OverflowError, UnicodeError) as error:
            raise BadInput(str(error).replace("`$.", "`")) from None
        for name in with_places:
            for place in given[name] if isinstance(given[name], Collection) else [given[name]]:
                if isinstance(place, int) and not 0 <= place < places:
                    raise BadInput(f"`{name}` names place {place}, but the places run from 0 to {places - 1}")
        return kind(**{name: value for name, value in given.items() if name in special})


@lru_cache(maxsize=256)
def _form(kind: type[Special]) -> tuple[type[msgspec.Struct], list[str]]:
    """Its fields as a struct, and those that hold places. A class that msgspec has read cannot be pickled by value."""
    own = [each for each in fields(kind) if each.init]
    form: list[Any] = [
        (each.name, each.type, msgspec.NODEFAULT if each.default is each.default_factory is MISSING else None)
        for each in own
    ]
    return msgspec.defstruct(kind.__name__, form, kw_only=True), [each.name for each in own if _has_places(each.type)]


def _has_places(annotation: object) -> bool:
    return annotation == Place or any(map(_has_places, get_args(annotation)))
