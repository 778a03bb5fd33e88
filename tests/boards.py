from dealproof.files.board_json import is_json
from dealproof.files.board_text import numbered
from dealproof.files.forms import forms
from service.games._boards import only_board, parse_json


def read_board(game, text):
    text = text.removeprefix("\ufeff")
    reader = forms(game)
    return reader.read_json(parse_json(text)) if is_json(text) else only_board(reader.read_boards(numbered(text)))
