import json
import os
import re

import pytest

import dealproof
from dealproof import BadInput, to_dict
from dealproof.files import input_files, json_file
from dealproof.files.boards import write_board
from tests.own_layouts import ndjson, own_deals, own_layout
from tests.reference import DATA

pytestmark = pytest.mark.filterwarnings("ignore:Not read")

GOLF, ACCORDION = dealproof.game("neighbour-pile"), dealproof.game("accordion")
DEALS = own_deals(3)
LAYOUTS = [deal["layout"] for deal in DEALS]
BOARDS = [write_board(dealproof.types.GolfLayout(**layout)) for layout in LAYOUTS]
LINES = [" ".join(own_layout(number, "accordion")["line"]) for number in (1, 2, 3)]


def cards(layouts):
    return list(map(to_dict, layouts))


def labels(layouts):
    return [row["label"] for row in GOLF.verify(layouts)]


def true_deal(seed):
    return {"seed": seed, "layout": to_dict(GOLF.prove(seed).layout)}


@pytest.fixture
def read(tmp_path):
    def read(text, game=GOLF):
        (tmp_path / "mine").write_bytes(text.encode())
        return game.read(tmp_path / "mine")

    return read


FORMS = {
    "NDJSON": ndjson(DEALS),
    "NDJSON of bare layouts": ndjson(LAYOUTS),
    "layouts with other fields among theirs": ndjson({"seed": 5, "level": 1, **layout} for layout in LAYOUTS),
    "layouts with a player's moves": ndjson(deal | {"moves": "SS1"} for deal in DEALS),
    "files joined, with CRLF and blank lines": "".join(f"\ufeff{json.dumps(deal)}\r\n\r\n" for deal in DEALS),
    "an array": json.dumps(DEALS),
    "an indented array": "\n" + json.dumps(DEALS, indent=2),
    "indented objects, one after another": "\n".join(json.dumps(deal, indent=4) for deal in DEALS),
    "a page": json.dumps({"deals": DEALS, "next": None}),
    "other spellings": ndjson(LAYOUTS).replace('"T', '"10').lower(),
    "a table with a cell of JSON": "id;Layout\n" + "".join(f"1;{json.dumps(layout)}\n" for layout in LAYOUTS),
    "boards": "".join(BOARDS),
    "boards with titles": "".join(f"Deal {number}\n{board}\n" for number, board in enumerate(BOARDS)),
    "boards under their numbers": "".join(f"{number}\n{board}" for number, board in enumerate(BOARDS)),
    "boards under the word seed": "".join(f"Seed\n{board}" for board in BOARDS),
    "boards between markers": "".join(f"[START BOARD]\n{board}[END BOARD]\n\n" for board in BOARDS),
    "boards with their labels last": "".join(re.sub(r"(?s)((?:.*?\n){2})(.*)", r"\2\1", board) for board in BOARDS),
}
LINE_FORMS = {
    "a line each": "\n".join(LINES),
    "titles": "".join(f"Deal {number}:\n{line}\n" for number, line in enumerate(LINES)),
    "a card a line": "\n".join(LINES).replace(" ", "\n"),
    "rows of a spreadsheet": "\r\n".join(LINES).replace(" ", ";"),
    "a JSON list each": ndjson(line.split() for line in LINES),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_layouts_in_order(read, form):
    assert cards(read(FORMS[form])) == LAYOUTS


@pytest.mark.parametrize("form", LINE_FORMS)
def test_every_form_gives_the_same_lines_in_order(read, form):
    assert [" ".join(layout["line"]) for layout in cards(read(LINE_FORMS[form], ACCORDION))] == LINES


@pytest.mark.parametrize(
    ("name", "game", "seeds"),
    [
        ("with-markers.txt", GOLF, [256]),
        ("solvitaire-golf.json", GOLF, [256]),
        ("solvitaire-accordion-nested.json", ACCORDION, [1]),
        ("accordion-round-1.txt", ACCORDION, [256, 257, 258]),
    ],
)
def test_boards_are_read_as_programs_print_them(name, game, seeds):
    assert game.read(DATA / "boards" / name) == [game.prove(seed).layout for seed in seeds]


@pytest.mark.parametrize("indent", [None, 1])
def test_json_is_read_across_the_edges_of_what_is_in_memory(read, monkeypatch, indent):
    monkeypatch.setattr(input_files, "START", 50)
    monkeypatch.setattr(json_file, "MAX_VALUE", 1000)
    deals = own_deals(200)
    text = json.dumps(deals, indent=indent).replace("},", "}" + " " * 3000 + ",", 1 if indent is None else 0)
    assert cards(read(text)) == [deal["layout"] for deal in deals]
    with pytest.raises(BadInput, match="line 201: one JSON value may take 1,000 characters"):
        read(ndjson([*deals, {"seed": 1, "note": "x" * 5000}]))


def test_a_label_is_the_first_of_label_id_name_number_and_seed_or_else_the_files_name(read):
    fields = [{"seed": 4, "number": 3, "name": "b", "id": "a"}, {"seed": 4, "number": 3, "name": "b", "id": None}]
    fields += [
        {"seed": 4, "number": 0},
        {"seed": 2**64},
        {"seed": "abc"},
        {"id": 1.5},
        {"id": "\ud800"},
        {"level": 7},
        {"id": 1, "name": "b", "seed": 99, "level": 7, "Label": "boss"},
        {},
    ]
    task = read(ndjson(each | {"layout": LAYOUTS[0]} for each in fields))
    assert labels(task) == ["a", "b", "0", str(2**64), "abc", "1.5", "?", "7", "boss", "mine"]


def test_a_folder_is_read_in_counting_order_without_its_hidden_files(tmp_path):
    for name, board in zip(["a/2.txt", "a/10.txt", "b.txt", ".DS_Store"], [*BOARDS, "\0"], strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(board)
    task = GOLF.read(tmp_path)
    assert cards(task) == LAYOUTS and labels(task) == ["a/2.txt", "a/10.txt", "b.txt"]


def test_layouts_that_are_all_their_seeds_shuffles_are_seeds(run):
    def items(text):
        return [(row["kind"], row["item"]) for row in run("verify", "-", "--game", GOLF.name, stdin=text).rows]

    assert items(ndjson([true_deal(9), {"seed": 4}, true_deal(9)])) == [("seeds", 9), ("seeds", 4), ("seeds", 9)]
    assert items(ndjson([true_deal(9), DEALS[0]])) == [("layouts", 1), ("layouts", 2)]
    round_ = run("verify", "-", stdin=json.dumps(to_dict(ACCORDION.practice(1))))
    assert [row["item"] for row in round_.rows] == [256, 257, 258] and "Not read" not in round_.stderr


def with_card(number, card):
    return ndjson(DEALS).replace(json.dumps(LAYOUTS[number]), json.dumps(LAYOUTS[number] | {"pile": card}))


FAULTS = {
    "line 2: unknown card '1X'": with_card(1, "1X"),
    f"line 3: .*repeated {LAYOUTS[2]['stock'][0]}; missing {LAYOUTS[2]['pile']}": with_card(2, LAYOUTS[2]["stock"][0]),
    "line 1, entry 2: unknown card '1X'": "[" + ",".join(with_card(1, "1X").splitlines()) + "]",
    "line 3: what starts here is not valid JSON": ndjson(DEALS)[:-20],
    "a comma or ] must follow entry 3": json.dumps(DEALS)[:-1],
    "line 2: its JSON is nested too deeply": ndjson(DEALS[:1]) + '{"a":' + "[" * 500_000,
    "line 2: seeds without cards are mixed": ndjson([DEALS[0], {"seed": 2}]),
    "line 3: seeds without cards are mixed": ndjson([{"seed": 2}, true_deal(1), DEALS[0]]),
    "line 1: .*no neighbour-pile layout, which has only columns, pile, stock": ndjson(own_deals(1, "accordion")),
    "line 1: it has no seed, and no layout": ndjson([{"deck": [{"rank": 1, "suit": 2}] * 52}]),
    "line 1: its 'game' is 'accordion', but neighbour-pile": ndjson([{"game": "accordion", **DEALS[0]}]),
    "line 2: its layout cannot be read": 'seed,layout\n1,{"columns": [\n',
    "line 1: its label has 256 characters": ndjson([{"id": "x" * 256, **DEALS[0]}]),
    "the board at line 10: .*7 columns, not 6": BOARDS[0] + BOARDS[1][:-15] + BOARDS[2],
    "the board at line 19: .*repeated": BOARDS[0] + BOARDS[1] + BOARDS[1][-15:] + BOARDS[2],
    "the board at line 19: it needs .*'Foundations:'": BOARDS[0] + BOARDS[1] + BOARDS[2].splitlines()[0],
    "a board may take 65,536 characters": BOARDS[0] + "words\n" * 20_000,
    "line 3: .*not 'Talon": "1\n2\n" + BOARDS[0],
    "line 2: JSON starts here": "# mine\n" + json.dumps(DEALS, indent=2),
}
LINE_FAULTS = {
    f"the board at line 2: the line has 51 cards.*missing {LINES[1][:2]}": "\n".join(
        [LINES[0], LINES[1][3:], LINES[2]]
    ),
    "the board at line 2: the line has 53 cards.*repeated AS": "\n".join([LINES[0], LINES[1] + " AS", LINES[2]]),
}


@pytest.mark.parametrize("cause", [*FAULTS, *LINE_FAULTS])
def test_a_bad_layout_is_refused_with_its_file_its_line_and_its_cause(read, cause):
    with pytest.raises(BadInput, match=f"mine: .*{cause}"):
        read(FAULTS[cause]) if cause in FAULTS else read(LINE_FAULTS[cause], ACCORDION)


def test_a_file_past_the_limit_is_refused_at_its_first_layout(tmp_path):
    (tmp_path / "huge").write_text(ndjson(DEALS) * 100)
    os.truncate(tmp_path / "huge", 10**9 + 1)
    with pytest.raises(BadInput, match="huge: line 1: a file of layouts may take 1,000,000,000 bytes"):
        GOLF.read(tmp_path / "huge")
