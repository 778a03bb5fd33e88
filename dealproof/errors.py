"""The ways in which a question or a command can fail."""

from collections.abc import Iterator
from contextlib import contextmanager


class BadInput(ValueError):
    """Something a user gave cannot be used. The message names the cause."""


class BadMove(BadInput):
    """`index` counts from 0."""

    fault: str

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(index, reason)
        self.index = index
        self.reason = reason

    def __str__(self) -> str:
        return f"move {self.index} is {self.fault}: {self.reason}"


class MalformedMove(BadMove):
    """Something that is not written as a move."""

    fault = "malformed"


class IllegalMove(BadMove):
    """A well-formed move that the rules forbid."""

    fault = "illegal"


class FailedReplay(Exception):
    """The rules disagree with a solver or a stored record. Nothing that raised this may be dealt."""


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Says where any BadInput was found."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None


def quoted(value: object) -> str:
    """A user's value as it may stand in a message: short, and with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "…")


class CannotRun(Exception):
    """The machine, Redis or a service stands in the way of a command. The message says how."""
