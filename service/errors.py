"""The failure that is nobody's bad input."""


class CannotRun(Exception):
    """The machine, Redis or a service stands in the way of a command. The message says how."""
