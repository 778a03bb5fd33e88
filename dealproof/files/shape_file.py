"""The JSON file in which a designer draws a table."""

import msgspec

from dealproof.errors import BadInput
from dealproof.files.text_file import check_is_text, reading
from dealproof.games.patience import Patience

# The largest shape, indented by four spaces, takes a third of this.
MAX_CHARACTERS = 100_000


def with_shape_file(game: Patience, name: str) -> Patience:
    try:
        with reading(name) as stream:
            text = stream.read(MAX_CHARACTERS + 1)
        check_is_text(text)
        if len(text) > MAX_CHARACTERS:
            raise BadInput(f"it is longer than {MAX_CHARACTERS:,} characters, and should hold one shape")
        return game.with_shape(msgspec.json.decode(text))
    except OSError as error:
        raise BadInput(f"{name}: {error.strerror}") from None
    except (BadInput, msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{name}: {error}") from None
