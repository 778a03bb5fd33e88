"""TriPeaks and tables of any shape: dealing, the rules, and what is refused."""

import pytest
from pysol_cards.cards import CardRenderer, createCards
from pysol_cards.random import shuffle

import dealproof
from dealproof.errors import BadInput, IllegalMove, MalformedMove
from dealproof.games.catalogue import GAMES
from tests.reference import TRIPEAKS_VECTORS as VECTORS

GAME = dealproof.game("tripeaks")
SEED_0 = VECTORS["layout_of_seed_0"]
# Place 0 lies under the other two.
SMALL = {"table": ["3C", "2C", "KC"], "covered_by": [[1, 2], [], []], "pile": "AD", "stock": ["AH"]}


@pytest.mark.parametrize("vector", [{"shape": None} | VECTORS, *VECTORS["shapes"]])
def test_seeds_have_the_reference_cards_and_figures(vector):
    game = dealproof.game("tripeaks", table=vector["shape"])
    assert dealproof.to_dict(game.prove(0).layout) == vector["layout_of_seed_0"]
    for seed in vector["seeds"]:
        for rule in "any-time", "when-stuck":
            proof = dealproof.to_dict(game.prove(seed["seed"], stock_rule=rule))
            assert {name: proof[name] for name in seed[rule]} == seed[rule], seed


def test_numbers_and_dates_mean_their_reference_deals():
    for vector in VECTORS["practice"]:
        assert GAME.practice(vector["number"], difficulty=vector["difficulty"]).seed == vector["seed"]
    for vector in VECTORS["dailies"]:
        deal = GAME.daily(vector["date"], secret=vector["secret"])
        assert (deal.seed, deal.difficulty) == (vector["seed"], vector["band"])


@pytest.mark.parametrize("number", [1, 32001])
def test_a_pysol_number_deals_the_table_then_the_pile_from_the_top_of_its_deck(number):
    deck = [CardRenderer(print_ts=True).to_s(card) for card in reversed(shuffle(createCards(1), number, 1))]
    layout = GAME.pysol(number)
    assert [*layout.table, layout.pile, *layout.stock] == deck


def test_a_card_is_free_once_all_that_cover_it_are_gone():
    with pytest.raises(IllegalMove, match="move 1 is illegal: not free: place 0 is covered"):
        GAME.replay(SMALL, [1, 0])
    assert GAME.prove(SMALL).solution == [2, -1, 1, 0]
    assert [GAME.replay(SMALL, [2, -1, 1, 0][:made]).score for made in range(5)] == [3, 2, 2, 1, 0]


@pytest.mark.parametrize(
    ("moves", "rule", "reason"),
    [
        ([1, 1], "any-time", "not free: place 1"),
        ([1, 2], "any-time", "not a neighbour: KC does not go on 2C"),
        ([-1], "when-stuck", "a card still fits"),
        ([-1, -1], "any-time", "empty stock"),
        ([2, -1, 1, 0, -1], "any-time", "the deal is over"),
    ],
)
def test_an_illegal_move_is_refused_in_the_games_words(moves, rule, reason):
    with pytest.raises(IllegalMove, match=reason):
        GAME.replay(SMALL, moves, stock_rule=rule)


@pytest.mark.parametrize("move", [-2, 3])
def test_a_number_that_is_no_place_and_not_minus_one_is_malformed(move):
    with pytest.raises(MalformedMove, match=r"move 1 is malformed: .* neither a place, 0 to 2, nor -1"):
        GAME.replay(SMALL, [1, move])


def test_without_the_wrap_a_king_does_not_go_on_an_ace():
    proof = GAME.prove(SMALL | {"wrap": False})
    assert (proof.verdict, proof.fewest_left) == ("unclearable", 2)


def test_an_empty_pile_takes_the_first_card_of_the_stock():
    assert GAME.prove(SMALL | {"pile": None, "stock": ["AD", "AH"]}) == GAME.prove(SMALL)


def test_cards_may_repeat_only_in_a_layout_that_gives_its_covered_by():
    repeating = SEED_0 | {"pile": SEED_0["table"][0]}
    assert GAME.prove(repeating).layout.pile == "8S"
    del repeating["covered_by"]
    with pytest.raises(BadInput, match="repeated 8S"):
        GAME.prove(repeating)
    assert GAME.prove(repeating | {"pile": SEED_0["pile"]}).par == GAME.prove(0).par


@pytest.mark.parametrize(
    ("covered_by", "cause"),
    [
        ([[], [1], []], "place 1 covers itself"),
        ([[], [2], [1]], "place . covers place . covers place .: that is a circle"),
        ([[], [], [3]], "place 2 is covered by place 3, but the places run from 0 to 2"),
        ([[-1], [], []], "place 0 is covered by place -1"),
        ([[1, 1], [], []], "place 0 is covered by place 1 more than once"),
        ([[], []], "the table has 3 cards, and covered_by has 2 places"),
        ([], "1 to 64 places, and this one has 0"),
        ([[]] * 65, "1 to 64 places, and this one has 65"),
    ],
)
def test_a_bad_table_is_refused_as_a_layout_and_as_a_shape(covered_by, cause):
    with pytest.raises(BadInput, match=cause):
        GAME.prove(SMALL | {"covered_by": covered_by})
    with pytest.raises(BadInput, match=cause):
        dealproof.game("tripeaks", table={"covered_by": covered_by, "table": SMALL["table"]})


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"stock": ["AH"] * 65}, "0 to 64 cards, not 65"),
        ({"pile": None, "stock": []}, "the pile and the stock are both empty"),
        ({"table": ["3C", "wild", "KC"]}, "place 1: "),
    ],
)
def test_a_layout_with_bad_cards_is_refused(fault, cause):
    with pytest.raises(BadInput, match=cause):
        GAME.prove(SMALL | fault)


@pytest.mark.parametrize(("shape", "cause"), [({"stock": -1}, "not -1"), ({"stock": 65}, "not 65"), ({"x": 1}, "`x`")])
def test_a_bad_shape_is_refused(shape, cause):
    with pytest.raises(BadInput, match=cause):
        dealproof.game("tripeaks", table=shape)


def test_any_layout_survives_packing():
    game = GAMES["tripeaks"]
    for given in SEED_0, SMALL, SEED_0 | {"wrap": False}, SEED_0 | {"stock": []}, SMALL | {"stock": ["AH"] * 64}:
        layout = GAME.prove(given).layout
        assert game.types.layout.unpack(layout.pack()) == layout
