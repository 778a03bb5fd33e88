import pytest

import dealproof
from dealproof.cards import DECK
from dealproof.errors import IllegalMove, MalformedMove
from tests.reference import VECTORS

GAME = dealproof.game("neighbour-pile")


def layout(columns, pile, stock=""):
    """These cards at the columns' feet and the top of the stock, and the rest of the deck behind them."""
    listed, stock = [column.split() for column in columns], stock.split()
    rest = [card for card in DECK if card not in {pile, *stock, *" ".join(columns).split()}]
    filled = [[rest.pop() for _ in range(5 - len(column))] + column for column in listed + [[]] * (7 - len(listed))]
    return {"columns": filled, "pile": pile, "stock": stock + rest}


def test_a_run_scores_ten_more_each_card_up_to_eighty():
    long_run = layout(["5C 4C 3C 2C", "9C 8C 7C 6C", "JC TC"], "AC")
    assert [GAME.replay(long_run, "1111222233"[:n]).score for n in (1, 2, 8, 9, 10)] == [10, 30, 360, 440, 520]


def test_turning_the_stock_restarts_the_run():
    assert GAME.replay(layout(["9C 3C 2C"], "AC", "8D"), "11S1", stock_rule="any-time").score == 10 + 20 + 10


def test_emptying_a_column_pays_fifty():
    assert GAME.replay(layout(["6C 5C 4C 3C 2C"], "AC"), "11111").score == 150 + 50


def test_the_reference_games_score_as_recorded():
    for vector in VECTORS["neighbour_pile_replays"]:
        end = GAME.replay(vector["seed"], vector["moves"])
        assert (end.score, end.cleared, end.finished) == (vector["score"], vector["cleared"], True)


@pytest.mark.parametrize(
    ("moves", "rule", "index", "reason"),
    [
        ("2", "when-stuck", 0, "not a neighbour: 9C does not go on AC"),
        ("111111", "when-stuck", 5, "empty column"),
        ("S", "when-stuck", 0, "a card still fits: 2C"),
        ("S" * 17, "any-time", 16, "empty stock"),
    ],
)
def test_an_illegal_move_is_refused_in_the_games_words(moves, rule, index, reason):
    with pytest.raises(IllegalMove, match=reason) as refusal:
        GAME.replay(layout(["6C 5C 4C 3C 2C", "9C"], "AC", "8D"), moves, stock_rule=rule)
    assert refusal.value.index == index


def test_no_move_follows_the_end():
    with pytest.raises(IllegalMove, match="the deal is over"):
        GAME.replay(256, GAME.prove(256).solution + "S")


def test_a_malformed_move_is_not_an_illegal_one():
    assert GAME.replay(256, "s", stock_rule="any-time") == GAME.replay(256, "S", stock_rule="any-time")
    with pytest.raises(MalformedMove, match="move 2 is malformed: '8'"):
        GAME.replay(256, "3S8")


def test_a_layout_names_its_short_column_and_its_missing_and_repeated_cards():
    given = dealproof.to_dict(GAME.prove(256).layout)
    given["columns"][2].pop()
    with pytest.raises(dealproof.BadInput, match=r"column 3 has 4 cards.*repeated 3C; missing KC KH"):
        GAME.prove(given | {"pile": "3c"})
