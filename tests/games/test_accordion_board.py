import json

import msgspec
import pytest

from dealproof.errors import BadInput
from dealproof.files.forms import forms
from dealproof.games.catalogue import GAMES
from tests.boards import read_board

GAME, NEIGHBOUR_PILE = GAMES["accordion"], GAMES["neighbour-pile"]

LAYOUT = GAME.lay_out("seeds", 256)
LINE = LAYOUT.line
PLAIN = " ".join(LINE)
ROWS = [" ".join(LINE[start : start + 13]) for start in range(0, 52, 13)]

VARIANTS = {
    "written by us": forms(GAME).write_board(LAYOUT),
    "commas": ", ".join(LINE),
    "semicolons": ";".join(LINE) + ";;\r\n",
    "tabs": "\t".join(LINE),
    "quoted cells": ",".join(f'"{card}"' for card in LINE),
    "a card a line": "\r\n".join(LINE),
    "rows with blank lines": "\n\n" + "\n\n".join(ROWS) + "\n\n",
    "lower case and tens": PLAIN.replace("T", "10").lower(),
    "suit symbols": PLAIN.translate(str.maketrans("CDHS", "♣♦♥♠")),
    "a byte-order mark": "\ufeff" + PLAIN,
    "a title": "Accordion, as dealt on Friday\n" + PLAIN,
    "a title in brackets": "[deal 7]\n" + PLAIN,
    "a label": "Line: " + PLAIN,
    "a comment": PLAIN + "  # from the club",
    "Solvitaire's JSON": json.dumps({"accordion": [card.replace("T", "10") for card in LINE]}, indent=2),
    "a JSON list": json.dumps(LINE),
    "a layout": json.dumps({"line": LINE}),
    "a proof": json.dumps({"game": "accordion", "seed": 256, "layout": {"line": LINE}, "best": 1}),
}

FAULTS = {
    "an empty file": ("", "no cards"),
    "cards run together": ("".join(LINE), "line 1: unknown card"),
    "a card short": (" ".join(LINE[1:]), f"missing {LINE[0]}"),
    "two boards": (f"{PLAIN}\n{PLAIN}", "holds 2 boards"),
    "a typing slip": ("\n".join([*ROWS[:2], "1X " + ROWS[2], ROWS[3]]), "line 3: unknown card '1X'"),
    "words below": (PLAIN + "\nthe end", "line 2: unknown card 'the'"),
    "broken JSON": ('{"accordion": ["AC"', "not valid JSON"),
    "numbers in JSON": ('{"accordion": [1, 2]}', "its cards are numbers"),
    "another game's JSON": (json.dumps({"game": "neighbour-pile", "layout": {"line": LINE}}), "another game"),
    "a Golf board": (forms(NEIGHBOUR_PILE).write_board(NEIGHBOUR_PILE.lay_out("seeds", 1)), "no stock"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_ordinary_variant_reads_as_the_clean_board(variant: str) -> None:
    assert read_board(GAME, VARIANTS[variant]) == LAYOUT


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_board_is_refused_with_its_cause(fault: str) -> None:
    text, cause = FAULTS[fault]
    with pytest.raises(BadInput, match=cause):
        read_board(GAME, text)


def test_a_round_is_not_taken_for_its_first_deal() -> None:
    dealt = GAME.deal([GAME.prove(seed, None) for seed in (256, 257, 258)], 1)
    with pytest.raises(BadInput, match="several deals"):
        read_board(GAME, msgspec.json.encode(dealt).decode())
    assert read_board(GAME, msgspec.json.encode(dealt.deals[0]).decode()) == LAYOUT
