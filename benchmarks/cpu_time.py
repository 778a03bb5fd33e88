"""The CPU time that the peers take."""

import resource


def children_seconds() -> float:
    """Used so far by all child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
