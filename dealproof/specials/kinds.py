"""From a level's `specials` to cards: which kinds there are, and whether each is given rightly."""

import os
import runpy
import traceback
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from itertools import dropwhile
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard, get_args

import msgspec

from dealproof.errors import BadInput, blaming, quoted
from dealproof.specials.built_in import BUILT_IN
from dealproof.specials.special import Place, Special

Kinds: TypeAlias = Mapping[str, type[Special]]

_OURS = str(Path(__file__).parents[1]) + os.sep, "<frozen "


def own_kinds(cards: object) -> Kinds:
    """A studio's classes by kind, from a list of them or from the path of a Python file, which is run."""
    if isinstance(cards, str | os.PathLike):
        cards = _classes_in(Path(cards))
    kinds = dict[str, type[Special]]()
    for card in cards if isinstance(cards, Iterable) else [cards]:
        if not _is_card(card):
            raise BadInput(f'a card is a class such as `class Ice(Special, kind="ice")`, not {quoted(card)}')
        if (rival := kinds.setdefault(card.kind, card)) is not card:
            raise BadInput(f"{rival.__name__} and {card.__name__} are both of the kind {quoted(card.kind)}")
    return kinds


def _is_card(value: object) -> TypeGuard[type[Special]]:
    return isinstance(value, type) and issubclass(value, Special) and "kind" in vars(value)


def _classes_in(path: Path) -> list[type[Special]]:
    if not path.is_file():
        raise BadInput(f"there is no file of cards {path}")
    with showing_errors(str(path)):
        names = runpy.run_path(str(path))
    if not (cards := [value for value in names.values() if _is_card(value) and value not in BUILT_IN]):
        raise BadInput(f'{path} has no class such as `class Ice(Special, kind="ice")`')
    return cards


@contextmanager
def showing_errors(where: str) -> Iterator[None]:
    """Puts the traceback of a studio's code into the message, which is all that survives the way from a process."""
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = list(dropwhile(lambda frame: frame.filename.startswith(_OURS), report.stack))
        raise BadInput(f"a card's code failed in {where}\n{''.join(report.format()).rstrip()}") from error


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
            if not isinstance(kind, str) or kind not in kinds:
                fault = "it has no `kind`" if kind is None else f"unknown `kind` {quoted(kind)}"
                way_out = "For your own, give --cards FILE.py, or cards= in Python"
                raise BadInput(f"{fault}: the kinds are {', '.join(kinds)}. {way_out}")
            cards[place] = _parse(special, kinds[kind], places)
    return list(cards.values())


def _parse(special: Mapping[str, Any], kind: type[Special], places: int) -> Special:
    types = {field.name: field.type for field in fields(kind) if field.init}
    if unknown := sorted(special.keys() - {"kind", *types}):
        raise BadInput(f"a {kind.kind} has no field {quoted(unknown[0])}, only `kind`, `{'`, `'.join(types)}`")
    with showing_errors(kind.__name__):
        try:
            card = msgspec.convert(special, kind)
        except msgspec.ValidationError as error:
            raise BadInput(str(error).replace("`$.", "`")) from None
    for name in filter(lambda name: _has_places(types[name]), types):
        value = getattr(card, name)
        for place in value if isinstance(value, Collection) else [value]:
            if isinstance(place, int) and not 0 <= place < places:
                raise BadInput(f"`{name}` names a place that does not exist: the places run from 0 to {places - 1}")
    return card


def _has_places(annotation: object) -> bool:
    return annotation == Place or any(map(_has_places, get_args(annotation)))
