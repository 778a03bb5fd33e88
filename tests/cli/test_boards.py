"""One board, as people type it or a spreadsheet saves it."""

import json

import pytest

import dealproof
from tests.harness import assert_refused

pytestmark = pytest.mark.filterwarnings("ignore:Not read")

GOLF, ACCORDION, TRIPEAKS = map(dealproof.game, ["golf", "accordion", "tripeaks"])

# PySolFC Golf deal 1, as black-hole-solver reads it.
BOARD = """Talon: 8H 2C JH 7D 6D 8S 8D QS 6C 3D 8C TC 6S 9C 2H 6H
Foundations: TH
JD 5H KH AS 4H
2D KD 3H AH AC
9H KC 2S 3C 4D
JC 9S KS 4C 7S
5D 5S 9D 5C 3S
7H AD QD TS TD
7C QC JS QH 4S
"""
LINES = BOARD.splitlines()
AS_JSON = dealproof.to_dict(GOLF.pysol(1))
DECK = [card for column in AS_JSON["columns"] for card in column] + [AS_JSON["pile"], *AS_JSON["stock"]]
PLAIN = " ".join(DECK)
ROWS = [" ".join(DECK[start : start + 13]) for start in range(0, 52, 13)]
DRAWN = """table           0:7H
              1:8S  2:7H
covered by   0:1+2
pile         9D
stock        TC 6C
wrap         no
"""
TABLE = {
    "table": ["7H", "8S", "7H"],
    "covered_by": [[1, 2], [], []],
    "pile": "9D",
    "stock": ["TC", "6C"],
    "wrap": False,
}
BOARDS = {GOLF: (BOARD, AS_JSON), ACCORDION: ("\n".join(ROWS), {"line": DECK}), TRIPEAKS: (DRAWN, TABLE)}

CHANGES = {
    "clean": lambda text: text,
    "lower case": str.lower,
    "capitals": str.upper,
    "tens": lambda text: text.replace("TH", "10H").replace("TC", "10c"),
    "symbols": lambda text: text.replace("H", "♥").replace("C", "♣"),
    "CRLF and blank lines": lambda text: "\r\n" + text.replace("\n", " \r\n\r\n"),
    "commas": lambda text: text.replace(" ", ", "),
    "a spreadsheet": lambda text: text.replace(" ", ";").replace("\n", ";;\n") + "\n;;;\n",
    "tabs": lambda text: text.replace(" ", "\t"),
    "quoted cells": lambda text: "\n".join(",".join(map('"{}"'.format, row.split())) for row in text.splitlines()),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "a title": lambda text: "Accordion or Golf, as dealt on Friday\n\n" + text,
    "a title on two lines": lambda text: '"Friday,\nat the club"\n' + text,
    "one cell of a spreadsheet": lambda text: f'"{text}"\n',
    "a title in brackets": lambda text: "[deal 7]\n" + text,
    "a title that opens with a label's word": lambda text: "Stock and pile of deal 1\nTable 2\n" + text,
    "comments": lambda text: text.replace("\n", "  # from the club\n") + "\n# the end\n",
}
FORMS = {
    "labels last": (GOLF, "\n".join(LINES[2:] + LINES[:2])),
    "an empty pile last": (GOLF, "\n".join([*LINES[2:], LINES[0].replace(":", ": TH"), "Foundations: -"])),
    "colons before columns": (GOLF, "\n".join(LINES[:2] + [": " + line for line in LINES[2:]])),
    "a layout": (GOLF, json.dumps(AS_JSON, indent=2)),
    "one line": (ACCORDION, PLAIN),
    "a card a line": (ACCORDION, "\r\n".join(DECK)),
    "a label": (ACCORDION, "Line: " + PLAIN),
    "Solvitaire's JSON": (ACCORDION, json.dumps({"accordion": [card.replace("T", "10") for card in DECK]}, indent=2)),
    "a JSON list": (ACCORDION, json.dumps(DECK)),
    "a proof": (ACCORDION, json.dumps({"game": "accordion", "seed": 256, "layout": {"line": DECK}, "best": 1})),
    "other spellings of fields": (TRIPEAKS, json.dumps(TABLE).replace("covered_by", "coveredBy").replace("wr", "Wr")),
}
FAULTS = {
    "needs a 'Talon:' line": (GOLF, "\n".join(LINES[1:])),
    "line 3: unknown card '5X'": (GOLF, BOARD.replace("5H", "5X")),
    "column 1 has 4 cards.*missing 5H": (GOLF, BOARD.replace(" 5H", "")),
    "repeated KH; missing 5H": (GOLF, BOARD.replace("5H", "KH")),
    "7 columns, not 6": (GOLF, "\n".join(LINES[:-1])),
    "holds no seeds or layouts": (ACCORDION, ""),
    f"missing {DECK[0]}": (ACCORDION, " ".join(DECK[1:])),
    "line 3: unknown card '1X'": (ACCORDION, "\n".join([*ROWS[:2], "1X " + ROWS[2], ROWS[3]])),
    "a rank and then a suit": (ACCORDION, '{"accordion": [1, 2]}'),
    "no accordion layout": (ACCORDION, BOARD),
    "line 1: unknown card 'WILD'": (TRIPEAKS, DRAWN.replace("0:7H", "0:WILD")),
    "line 4: unknown card 'locked'": (TRIPEAKS, DRAWN.replace("pile", "locked 2\npile")),
    "no place 1": (TRIPEAKS, DRAWN.replace("1:8S", "2:8S")),
    "'0:1-2' is not one of its places": (TRIPEAKS, DRAWN.replace("1+2", "1-2")),
    "place 0 covers itself": (TRIPEAKS, DRAWN.replace("1+2", "0+2")),
    "Expected `bool`.*wrap": (TRIPEAKS, DRAWN.replace("no", "maybe")),
}


def read(tmp_path, game, text):
    (tmp_path / "board").write_bytes(text.encode())
    return list(map(dealproof.to_dict, game.read(tmp_path / "board")))


@pytest.mark.parametrize("game", BOARDS, ids=lambda game: game.name)
@pytest.mark.parametrize("change", CHANGES)
def test_an_ordinary_variant_is_the_same_board(tmp_path, game, change):
    text, layout = BOARDS[game]
    assert read(tmp_path, game, CHANGES[change](text)) == [layout]


@pytest.mark.parametrize("form", FORMS)
def test_another_form_is_the_same_board(tmp_path, form):
    game, text = FORMS[form]
    assert read(tmp_path, game, text) == [BOARDS[game][1]]


@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_board_is_refused_with_its_cause(tmp_path, cause):
    with pytest.raises(dealproof.BadInput, match=cause):
        read(tmp_path, *FAULTS[cause])


@pytest.mark.parametrize(
    ("game", "text", "named"),
    [
        (TRIPEAKS, DRAWN + "stars 2\n", "'text: stars N'"),
        (ACCORDION, "\n".join([PLAIN, "".join(DECK), PLAIN]), "'text: JD5H|'text: JDNH"),
    ],
)
def test_text_that_is_passed_over_is_named(tmp_path, game, text, named):
    with pytest.warns(UserWarning, match=named):
        read(tmp_path, game, text)


def test_a_bare_deck_is_not_taken_for_accordion_unless_it_says_so(run):
    refused = run("solve", "-", stdin=PLAIN)
    assert (refused.returncode, refused.stdout) == (1, "") and "--game accordion" in refused.stderr
    assert run("verify", "-", stdin="Line: " + PLAIN).rows[0]["game"] == "accordion"


def test_solve_refuses_a_position_with_moves(run):
    text = json.dumps({"layout": AS_JSON, "moves": "S"})
    assert_refused(run("solve", "-", "--game", "golf", stdin=text), "has moves")
