"""A program written against `service.games` in release 0.2.0. What it printed then is in tests/data."""

import hashlib
import pickle
from datetime import UTC, date, datetime

import msgspec
from service.games.accordion.game import GAME as ACCORDION
from service.games.catalogue import GAMES, find_game
from service.games.errors import BadInput
from service.games.game import Game, Occasion, either
from service.games.neighbour_pile import board, proving, record, rules, solver
from service.games.neighbour_pile.game import GAME, NeighbourPile
from service.games.neighbour_pile.shapes import NeighbourPileAdvice, NeighbourPileQuestion
from service.games.numbering import daily_candidates, practice_candidates
from service.games.own_layouts import find_entries, own_layout
from service.games.shuffle import shuffle
from service.games.text_forms import text_forms

from service.games import rows


def show(name, *values):
    print(name, hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:16])


def refusal(call, *args):
    try:
        call(*args)
    except BadInput as error:
        return str(error)


for name, game in GAMES.items():
    assert isinstance(game, Game) and find_game(name) is game and pickle.loads(pickle.dumps(game)).name == name
    forms, layout = text_forms(game), game.lay_out("seeds", 7)
    for rule in game.rules:
        proofs = list(game.choose(daily_candidates("secret", name, date(2026, 1, 1)), rule, redeals=1).values())
        occasion = Occasion(date=date(2026, 1, 1), expires_at=datetime(2026, 1, 2, tzinfo=UTC))
        deal = game.deal(proofs, occasion=occasion)
        options = {"stock_rule": rule} if rule else {}
        question = game.shapes.question(layout=proofs[0].layout, moves=proofs[0].solution[:9], **options)
        show(f"{name} {rule} deal", proofs, deal, forms.parts(deal), list(forms.steps(proofs[0])))
        show(f"{name} {rule} play", game.solve(question=question), game.replay(question=question))
        show(
            f"{name} {rule} own",
            game.check(layout, rule, None),
            game.prove_question(game.layout_question(layout, **options)),
        )
        for kind in game.kinds:
            show(
                f"{name} {rule} {kind}", rows.render(game, "csv", rows.prove_rows(game, kind, range(1, 9), rule).ndjson)
            )
    (entry,) = find_entries(game, {"id": "a", "layout": msgspec.to_builtins(layout)})
    proved = rows.prove_rows(game, "layouts", [own_layout(game, 1, entry)], game.default_rule)
    show(
        f"{name} files", forms.picture(layout), forms.read_board(forms.write_board(layout)), tuple(entry), proved.ndjson
    )
    packed = game.pack(game.prove(7, game.default_rule))
    show(f"{name} record", packed, game.unpack(7, game.default_rule, packed), game.summarise(7, packed))
    show(f"{name} rest", game.examples(), rows.header(game, "csv", "layouts"), rows.chunk_size(game, "practice"))

layout = rules.lay_out(shuffle(256))
position = rules.replay(layout, "SS6S", "when-stuck")
show(
    "rules",
    position.score,
    position.fitting_feet(),
    rules.are_neighbours("AC", "KD"),
    board.read_json(msgspec.to_builtins(layout)),
)
proof = proving.prove(layout, "when-stuck", 256)
show("proving", proof, proving.confirm(layout, proof.solution, "when-stuck"), record.unpack(GAME.pack(proof)))
show("solver", solver.analyse(solver.Board([[2, 1], [], [], [], [], [], []], 0, [5]), True))
show("refusals", refusal(find_game, "golf"), refusal(either, None, None), refusal(ACCORDION.parse_rule, "any-time"))
assert GAME.solve(NeighbourPileQuestion(256, None, proof.solution)) == NeighbourPileAdvice(
    "neighbour-pile", "when-stuck", "clearable", "", 0
)
_, kind, items, rule, difficulty = rows.Task(GAME, "seeds", range(3), "any-time")


class OwnShuffle(NeighbourPile):
    def lay_out(self, kind, item):
        return self.from_cards(shuffle(item)[::-1])

    def check(self, layout, rule, seed):
        return super().check(layout, "when-stuck", seed)


show(
    "subclass",
    OwnShuffle().choose(practice_candidates(3), "when-stuck", "gentle"),
    rows.prove_rows(OwnShuffle(), kind, items, rule).ndjson,
)

# A game that has only the methods that were abstract.
required = [
    "warm",
    "prove_layout",
    "choose",
    "solve",
    "lay_out",
    "replay",
    "pack",
    "unpack",
    "summarise",
    "deal",
    "row",
    "solution_text",
]
members = {name: getattr(ACCORDION, name) for name in ("name", "shapes", "round_size", *required)}
show("new game", rows.prove_rows(type("Mine", (Game,), members)(), "practice", [1], None).ndjson)
