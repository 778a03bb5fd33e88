import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game

import dealproof
from dealproof.errors import BadInput
from dealproof.files.boards import write_board
from dealproof.games.catalogue import GAMES
from dealproof.parsing import parse_pysol, pysol_json
from tests.reference import DATA

GAME = GAMES["neighbour-pile"]

LONG = "12345678901234567890"


def dealt(text):
    return GAME.lay_out("pysol", parse_pysol(text))


@pytest.mark.parametrize(("number", "par"), [("32000", 1660), (LONG, 1680)])
def test_a_number_gets_pysolfcs_cards(number, par):
    assert [dealt(number)] == dealproof.game(GAME.name).read(DATA / "boards" / f"pysol-{number}.txt")
    assert GAME.prove_layout(dealt(number), "when-stuck").par == par


@pytest.mark.parametrize("text", ["1", "31999", "32001", "9" * 20, "ms1", "ms32000", f"ms{2**31}", f"ms{2**33 - 1}"])
def test_other_numbers_get_the_cards_that_pysol_cards_prints(text):
    dealer = Game("golf", int(text.removeprefix("ms")), 2 if text.startswith("ms") else 1)
    assert write_board(dealt(text)) == dealer.calc_layout_string(CardRenderer(print_ts=True))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("#ms24", "ms24"),
        ("MS24", "ms24"),
        ("#00000000000000032000", 32000),
        ("32,000", 32000),
        ("32 000L", 32000),
        (str(2**53 - 1), 2**53 - 1),
        (str(2**53), str(2**53)),
        ("12345-67890-12345-67890", LONG),
        ("12.345.678.901.234.567.890", LONG),
    ],
)
def test_a_number_is_taken_as_pysolfc_shows_or_accepts_it(text, shown):
    assert pysol_json(parse_pysol(text)) == shown


@pytest.mark.parametrize(
    "text", ["0", "ms0", "1" + "0" * 20, f"ms{2**33}", "1.23E+19", "12.5", "-3", "1-500", "#", "ms"]
)
def test_a_number_out_of_range_or_likely_a_slip_is_refused(text):
    with pytest.raises(BadInput, match="a PySolFC number"):
        parse_pysol(text)
