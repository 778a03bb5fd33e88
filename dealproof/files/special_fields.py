"""Fields in which other programs keep special cards. A verdict that left them out would be of another game."""

import re
from functools import lru_cache

from dealproof.errors import BadInput, quoted

# Whole words, so that `clock`, `blocks`, `unlocked_at` and `wilderness` pass.
_SPECIAL = r"(num|has|is)?(wild|joker|(time)?bomb|(pad)?lock(ed)?|zap(per)?|special|modifier|obstacle)(card|count)?s?\b"
_NONE = ("false", "no", "none", "null", "off", "[]", "{}")


@lru_cache(maxsize=1024)
def _special_part(path: str) -> str | None:
    """The path's last name that speaks of special cards, in words: `numWildCards` is "num wild cards"."""
    if path.startswith("text: "):  # Beside a board, "Jokers: 2" is a field, and "Wild West 2" is a title.
        return path if re.match(rf"text: (?i:{_SPECIAL}( cards?)?) *[:=N]", path) else None
    names = [name for name in path.split(".") if re.search(rf"\b{_SPECIAL}", _words(name))]
    return names[-1] if names else None


def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()


def refuse_special(path: str, text: str, is_listed: bool) -> None:
    """For a value that is not read. `"jokers": 0` says that there are none, but `"locks": [0]` names a place."""
    if not (name := _special_part(path)) or text in _NONE:
        return
    if text != "0" or is_listed or not path.endswith(name) or re.search(r"\b(at|place|pos|index|slot)", _words(name)):
        raise BadInput(
            f"its {quoted(name)} is not read, and special cards would change the verdict: write them as `specials` "
            "in the layout or, if the field does not change the play, remove or rename it"
        )
