from datetime import date
from functools import partial

import pytest

from dealproof import deals
from dealproof.cards import parse_card
from dealproof.errors import BadInput
from dealproof.games.catalogue import GAMES
from dealproof.numbering import daily_seed, shuffle
from dealproof.parsing import parse_whole
from tests.reference import SECRET, VECTORS

GAME = GAMES["neighbour-pile"]


def assert_deals(candidates, vector):
    (proof,) = GAME.choose(candidates, "when-stuck").values()
    assert (proof.seed, proof.par, proof.ceiling) == (vector["seed"], vector["par"], vector["ceiling"])
    assert proof.chance == pytest.approx(vector["chance"], rel=1e-8)
    assert proof.difficulty == vector["difficulty"]


@pytest.mark.parametrize("vector", VECTORS["shuffles"], ids=lambda vector: vector["seed"])
def test_a_seed_means_its_reference_shuffle(vector):
    assert shuffle(vector["seed"]) == vector["deck"].split()


def test_a_practice_number_means_its_reference_deal():
    for vector in VECTORS["neighbour_pile_practice"]:
        assert_deals(deals.practice(GAME, vector["number"]).candidates, vector)


def test_a_date_means_its_reference_deal():
    for vector in VECTORS["neighbour_pile_daily"]:
        assert_deals(partial(daily_seed, SECRET, GAME.name, date.fromisoformat(vector["date"])), vector)


def test_the_stock_rule_never_changes_which_seed_is_dealt():
    assert GAME.prove(2816, "any-time").verdict == "clearable"
    assert [proof.seed for proof in GAME.choose(deals.practice(GAME, 11).candidates, "any-time").values()] == [2817]


@pytest.mark.parametrize("text", ["TH", "10H", "th", "T♥", "10♡", "t♥\ufe0f", " 10h "])
def test_spellings_of_the_ten_of_hearts_are_one_card(text):
    assert parse_card(text) == "TH"


@pytest.mark.parametrize("text", ["", "0H", "HT", "14H", "TX", "T H", "THH"])
def test_an_unknown_card_is_named(text):
    with pytest.raises(BadInput, match=f"unknown card '{text}'"):
        parse_card(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1.23E+14", "scientific notation"),
        ("12.5", "fraction"),
        ("-3", "negative"),
        ("1,000", "thousands separator"),
        ("1_000", "thousands separator"),
        ("٣", "not written in digits"),
        ("", "empty"),
        ("9" * 5000, "out of range"),
        ("100", "out of range"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_whole_number_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_whole(text, "seed", range(100))
