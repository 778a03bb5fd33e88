import json

from dealproof.files.board_json import is_json
from dealproof.files.board_text import numbered
from dealproof.files.forms import forms


def read_board(game, text):
    text = text.removeprefix("\ufeff")
    reader = forms(game)
    return reader.read_json(json.loads(text)) if is_json(text) else next(reader.read_boards(numbered(text)))
