import pytest

from dealproof.errors import BadInput, IllegalMove, MalformedMove
from dealproof.games.table.rules import (
    WRAP,
    GolfLayout,
    cards_that_fit,
    lay_out,
    parse_layout,
    parse_moves,
    replay,
)
from dealproof.numbering import shuffle
from tests.reference import VECTORS


def layout(columns, pile, stock=""):
    listed = [column.split() for column in columns]
    return GolfLayout(listed + [[]] * (7 - len(listed)), pile, stock.split())


def test_the_ace_neighbours_the_king_and_the_two_in_any_suit():
    assert [card for card in ("KD", "AS", "2H", "3C", "QC") if "AC" in cards_that_fit(WRAP)[card]] == ["KD", "2H"]


def test_a_run_scores_ten_more_each_card_up_to_eighty():
    long_run = layout(["KC JC TC 9C 8C 7C 6C 5C 4C 3C 2C"], "AC")
    assert [replay(long_run, "1" * n, "when-stuck").points for n in (1, 2, 8, 9, 10)] == [10, 30, 360, 440, 520]


def test_turning_the_stock_restarts_the_run():
    assert replay(layout(["KC 9C 3C 2C"], "AC", "8D"), "11S1", "when-stuck").points == 10 + 20 + 10


def test_emptying_a_column_pays_fifty():
    assert replay(layout(["2C", "9C"], "AC"), "1", "when-stuck").points == 60


def test_the_reference_games_score_as_recorded():
    for vector in VECTORS["neighbour_pile_replays"]:
        end = replay(lay_out(shuffle(vector["seed"])), vector["moves"], "when-stuck")
        assert (end.points, end.is_cleared(), end.is_finished()) == (vector["score"], vector["cleared"], True)


@pytest.mark.parametrize(
    ("moves", "rule", "index", "reason"),
    [
        ("2", "when-stuck", 0, "not a neighbour: 9C does not go on AC"),
        ("11", "when-stuck", 1, "empty column"),
        ("S", "when-stuck", 0, "a card still fits: 2C"),
        ("SS", "any-time", 1, "empty stock"),
        ("1S2S", "when-stuck", 3, "the deal is over"),
    ],
)
def test_an_illegal_move_is_refused_in_the_games_words(moves, rule, index, reason):
    with pytest.raises(IllegalMove, match=reason) as refusal:
        replay(layout(["2C", "9C"], "AC", "8D"), moves, rule)
    assert refusal.value.index == index


def test_a_malformed_move_is_not_an_illegal_one():
    assert parse_moves("3s1") == "3S1"
    with pytest.raises(MalformedMove, match="move 2 is malformed: '8'"):
        parse_moves("3S8")


def test_a_layout_names_its_short_column_and_its_missing_and_repeated_cards():
    given = lay_out(shuffle(256))
    given.columns[2].pop()
    given.pile = "3c"
    with pytest.raises(BadInput, match=r"column 3 has 4 cards.*repeated 3C; missing KC KH"):
        parse_layout(given)
