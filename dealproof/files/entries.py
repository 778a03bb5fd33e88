"""What a value in a file asks for. A value is decoded JSON, or a sheet's row or a board in that form."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from dealproof.cards import RANKS
from dealproof.errors import BadInput, quoted
from dealproof.files.json_file import with_numbers
from dealproof.files.special_fields import refuse_special
from dealproof.games.answers import Deal
from dealproof.games.catalogue import DEFAULT_GAME, GAMES
from dealproof.games.fields import Layout, StockRule, as_label
from dealproof.games.options import parse_stock_rule
from dealproof.games.patience import Patience
from dealproof.games.pile.coordinates import misfit
from dealproof.games.pile.family import PileGame
from dealproof.games.pile.levels import LEVEL_FIELDS
from dealproof.games.pile.shapes import GivenShape
from dealproof.parsing import parse_seed
from dealproof.rows import OwnLayout

MAX_UNREAD = 200
LABEL_FIELDS = ("label", "id", "name", "number", "seed", "level")

# Each game's type for a user's layout. Its first field, such as `columns`, tells it from the others.
_FORMS = {name: game.types.given_layout for name, game in GAMES.items()}
# What dealproof writes beside a seed or a layout, and works out afresh.
_OURS = {name for game in GAMES.values() for name in game.types.row.__struct_fields__}
_OURS |= {*Deal.__struct_fields__, *LEVEL_FIELDS, "next"}
# Fields in which programs say what fits: whether the second rank goes on the first.
_FITS_FIELDS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(["wrap", "wraps", "wrapranks", "wraparound", "wrapping", "acekingwrap"], ("A", "K")),
    **dict.fromkeys(["queensonkings", "queenonking"], ("K", "Q")),
    "holebuildloops": ("A", "K"),
}
TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KNOWN = [*_OURS, *_FITS_FIELDS, *LABEL_FIELDS, *(name for form in _FORMS.values() for name in form.__struct_fields__)]
_BY_LETTERS = {name.replace("_", ""): name for name in [*_KNOWN, *GivenShape.__struct_fields__]}
_DEALT = {"layout", "seed", "deals", "pile", "line", "accordion"}


class Entry(NamedTuple):
    """One thing to prove: a checked layout, a seed that is not checked yet, or both."""

    layout: Layout | None
    seed: str = ""
    label: str | None = None


def own_layout(game: Patience, item: int, entry: Entry) -> OwnLayout:
    if entry.layout is None:
        raise BadInput("it has no layout")
    try:
        seed = parse_seed(entry.seed) if entry.seed else None
    except BadInput:
        seed = None  # Another program's seed can be any text.
    return OwnLayout(item, entry.layout.pack(), seed, entry.label)


class Claim(NamedTuple):
    """A field, at any depth, that names the game or a rule."""

    name: str
    value: str
    path: str


class Reader:
    """It follows the game and the stock rule that values name, and refuses any that disagree with those asked for.

    All its values must come to one game and rule, which are `game` and `rule` once the first has been read.
    """

    def __init__(self, game: Patience | None, rule: str | None = None) -> None:
        self._asked_game, self._asked_rule, self._is_settled = game, rule, False
        self.game = game or GAMES[DEFAULT_GAME]
        self.rule: StockRule | None = None
        self.unread: dict[str, None] = {}
        """The paths of the fields that were not read, in order."""

    def entries(self, value: object) -> list[Entry]:
        """The value's own, or one for each of its `deals` if it is a round or a page."""
        try:
            return list(self._entries(value, {}, set()))
        except RecursionError:
            raise BadInput("its JSON is nested too deeply") from None

    def settle_on_shapes(self) -> None:
        self._settle(set(), {"table": None})

    def _entries(self, value: object, labels: dict[str, Any], claims: set[Claim]) -> Iterator[Entry]:
        fields = labels | (our_names(value) if isinstance(value, dict) else {"layout": value})
        if isinstance(deals := fields.get("deals"), list) and deals:
            labels = {name: fields.pop(name) for name in LABEL_FIELDS if name in fields}
            del fields["deals"]
            fields.pop("next", None)
            claims = self._with_claims(claims, fields)
            for deal in deals:
                yield from self._entries(deal, labels, claims)
            return
        given = _take_layout(fields)
        names = (name for name in (["label"] if given is None else LABEL_FIELDS) if fields.get(name) not in (None, ""))
        seed, label = fields.get("seed"), fields.pop(next(names, "label"), None)
        fields.pop("seed", None)
        claims = self._with_claims(claims, fields)
        self._settle(claims, given)
        layout = None if given is None else _parse_layout(self.game, given)
        for claim in claims:
            if claim.name in _FITS_FIELDS:
                self._check_fits(claim, layout or self.game.lay_out("seeds", 0))
        yield Entry(layout, "" if seed is None else str(seed), None if label in (None, "") else as_label(str(label)))

    def _with_claims(self, claims: set[Claim], fields: dict[str, Any]) -> set[Claim]:
        """Only beside the name of a game is a field such as `par` taken for dealproof's own."""
        is_ours = "game" in fields or any(claim.name == "game" for claim in claims)
        paths = [path for path in fields if path in ("game", "stock_rule") or not (is_ours and path in _OURS)]
        return claims.union(*[self._claims(path, fields[path]) for path in paths])

    def _claims(self, path: str, value: object, is_listed: bool = False) -> Iterator[Claim]:
        if isinstance(value, dict):
            for name, each in value.items():
                yield from self._claims(f"{path[-200:]}.{name}", each)
        elif isinstance(value, list):
            for each in value:
                yield from self._claims(path, each, is_listed=True)
        elif value not in (None, ""):
            name, text = _our_name(path.rpartition(".")[2]), str(value).lower().replace("_", "-").replace(" ", "-")
            is_game = path == "game" or (name == "game" and text in GAMES)
            if is_game or name == "stock_rule" or (name in _FITS_FIELDS and text in TRUTH):
                yield Claim(name, text, path)
                return
            refuse_special(path, text, is_listed)
            if len(self.unread) < MAX_UNREAD:
                self.unread[path] = None

    def _settle(self, claims: set[Claim], given: object) -> None:
        said = {claim.name: claim.value for claim in sorted(claims)}
        if said.get("game", DEFAULT_GAME) not in GAMES:
            raise BadInput(f"its game {quoted(said['game'])} is none of {', '.join(GAMES)}: change or rename the field")
        game = self._asked_game or GAMES[said.get("game") or _only_game(given)]
        rule = parse_stock_rule(game, self._asked_rule or said.get("stock_rule"))
        for name, value, path in claims:
            if (asked := {"game": game.name, "stock_rule": rule}.get(name, value)) != value:
                raise BadInput(f"its {quoted(path)} is {quoted(value)}, but {asked} was asked for: change one of them")
        if self._is_settled and (game, rule) != (self.game, self.rule):
            this, before = (" ".join(filter(None, each)) for each in [(game.name, rule), (self.game.name, self.rule)])
            raise BadInput(f"this is {this}, and those before it are {before}: a run proves one game under one rule")
        self.game, self.rule, self._is_settled = game, rule, True

    def _check_fits(self, claim: Claim, layout: Layout) -> None:
        """A file that says what fits is not proved under another rule."""
        pile, card = _FITS_FIELDS[claim.name]

        def agrees(game: Patience) -> bool:
            if not isinstance(game, PileGame):
                return False
            return (card in game.start(layout, self.rule).fits.ranks_on(RANKS.index(pile))) == TRUTH[claim.value]

        if not agrees(self.game):
            others = [name for name, form in _FORMS.items() if isinstance(layout, form) and agrees(GAMES[name])]
            advice = f"choose the game {' or '.join(others)}" if others else "remove it, or give the layout that `wrap`"
            said = f"its {quoted(claim.path)} is {claim.value}"
            raise BadInput(f"{said}, which is not the rule of {self.game.name}: {advice}")


@lru_cache(maxsize=1024)
def _our_name(name: str) -> str:
    """`Stock rule` and `stockRule` are `stock_rule`."""
    return _BY_LETTERS.get(re.sub(r"[-_ ]", "", name).lower(), name)


def our_names(value: Any) -> Any:
    return {_our_name(name): each for name, each in value.items()} if isinstance(value, dict) else value


def is_shape(fields: object) -> bool:
    """A shape has some of a shape's fields, and no cards to turn."""
    if not isinstance(fields, dict) or fields.keys() & _DEALT or isinstance(fields.get("stock"), list):
        return False
    return any(name in fields for name in GivenShape.__struct_fields__)


def _take_layout(fields: dict[str, Any]) -> object:
    """The value's layout, whose fields are taken out of it, or None if it has only a seed."""
    if is_shape(fields) and fields.keys() & {"covered_by", "table", "at"}:
        raise BadInput("this is a shape, and no deal until a seed deals it: give it as --table FILE, with --seeds A..B")
    if isinstance(piles := fields.pop("tableau piles", None), list) and isinstance(fields.get("stock"), list):
        # Solvitaire turns the last card of its stock first.
        fields |= {"columns": piles, "pile": fields.pop("hole", None), "stock": fields["stock"][::-1]}
    if isinstance(piles := fields.pop("accordion", None), list):
        # Solvitaire reads a list of cards, and prints a list of piles.
        fields["line"] = [pile[0] if isinstance(pile, list) and len(pile) == 1 else pile for pile in piles]
    if isinstance(cell := fields.get("layout"), str) and cell.startswith(("{", "[")):
        try:
            fields["layout"] = msgspec.json.decode(cell.encode(errors="replace"))
        except msgspec.DecodeError as error:
            raise BadInput(f"its layout cannot be read: {error}") from None
    if isinstance(fields.get("layout"), dict | list):
        return fields.pop("layout")
    for names in (form.__struct_fields__ for form in _FORMS.values()):
        if isinstance(fields.get(names[0]), list):
            return {name: fields.pop(name) for name in names if name in fields}
    if "seed" not in fields:
        raise BadInput('it has no seed, and no layout with "columns", "table" or "line"; a shape goes after --table')
    return None


def _only_game(given: object) -> str:
    """A seed is dealproof's own, and has its default. Other cards could come from a program with any rules."""
    if given is None:
        return DEFAULT_GAME
    games = [name for name, form in _FORMS.items() if isinstance(given, dict) and form.__struct_fields__[0] in given]
    if len(games) != 1:
        raise no_game_chosen("these cards", games or GAMES)
    return games[0]


def no_game_chosen(cards: str, names: Iterable[str]) -> BadInput:
    choices = [f"  --game {name:<15} {GAMES[name].rule_in_words()}" for name in names]
    return BadInput("\n".join([f"say which game {cards} are for, since its rules decide the verdict:", *choices]))


def _parse_layout(game: Patience, given: object) -> Layout:
    form, names = _FORMS[game.name], ", ".join(_FORMS[game.name].__struct_fields__)
    if isinstance(given, list) and names != "line":
        raise BadInput(f"a bare deck does not show how it was dealt: write a board, or JSON with {names}")
    try:
        return game.parse_layout(
            msgspec.convert({"line": given} if isinstance(given, list) else with_numbers(given), form)
        )
    except msgspec.ValidationError as error:
        cards = 'cards written as a rank and then a suit, such as "AH"'
        raise BadInput(misfit(error, f"this is no {game.name} layout, which has only {names}, with {cards}")) from None
