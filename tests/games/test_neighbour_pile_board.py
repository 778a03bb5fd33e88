import json

import msgspec
import pytest

from dealproof.errors import BadInput
from dealproof.files.forms import forms
from dealproof.games.catalogue import GAMES
from tests.boards import read_board

GAME = GAMES["neighbour-pile"]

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
LAYOUT = GAME.lay_out("pysol", 1)
AS_JSON = msgspec.to_builtins(LAYOUT)
LINES = BOARD.splitlines()

VARIANTS = {
    "clean": BOARD,
    "lower case": BOARD.lower(),
    "tens": BOARD.replace("TH", "10H").replace("TS", "10s"),
    "symbols": BOARD.replace("H", "♥").replace("C", "♣"),
    "CRLF and blank lines": "\r\n" + BOARD.replace("\n", " \r\n\r\n"),
    "commas": BOARD.replace(" ", ", "),
    "spreadsheet": "\n".join(line.replace(" ", ";") + ";;" for line in LINES) + "\n;;;\n",
    "tabs": BOARD.replace(" ", "\t"),
    "title": "Golf deal 1, as saved\n\n" + BOARD,
    "title that opens with a label's word": "Stock and pile of deal 1\n" + BOARD,
    "comments": BOARD + "# the end\n",
    "labels last": "\n".join(LINES[2:] + LINES[:2]),
    "colons before columns": "\n".join(LINES[:2] + [": " + line for line in LINES[2:]]),
    "layout": json.dumps(AS_JSON, indent=2),
    "deal": json.dumps({"game": "neighbour-pile", "par": 1, "layout": AS_JSON}),
}
FAULTS = {
    "no 'Talon:' line": "\n".join(LINES[1:]),
    "line 3: unknown card '5X'": BOARD.replace("5H", "5X"),
    "column 1 has 4 cards.*missing 5H": BOARD.replace(" 5H", ""),
    "repeated KH; missing 5H": BOARD.replace("5H", "KH"),
    "7 columns, not 6": "\n".join(LINES[:-1]),
    "holds 2 boards": BOARD * 2,
    "not valid JSON": json.dumps(AS_JSON)[:-5],
    "nested too deeply": '{"a":' + "[" * 500_000,
    "another game": json.dumps({"game": "accordion", "layout": AS_JSON}),
    "has moves": json.dumps({"layout": AS_JSON, "moves": "S"}),
}


def test_a_board_is_written_as_black_hole_solver_reads_it():
    assert forms(GAME).write_board(LAYOUT) == BOARD


@pytest.mark.parametrize("name", VARIANTS)
def test_an_ordinary_variant_is_the_same_board(name):
    assert read_board(GAME, VARIANTS[name]) == LAYOUT


@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_board_is_refused_with_its_cause(cause):
    with pytest.raises(BadInput, match=cause):
        read_board(GAME, FAULTS[cause])
