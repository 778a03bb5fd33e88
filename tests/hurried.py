"""`dealproof`, with the waits of its recovery cut to a second or two. All that recovers is the service's own code.

The forks of tests/sites.py start faster, but keep the real leases. This works on Linux, where the service's processes
are forks of the first.
"""

import sys
from unittest.mock import patch

SECONDS = {
    "service.store.batches.scripts.LEASE_SECONDS": 1,
    "service.store.queues.UNIQUE_SECONDS": 2,
    "workers.planner.EVERY_SECONDS": 1,
    "workers.jobs.TURN_SECONDS": 0.3,
}


def hurried(running):
    """A Service or Workers that has not been started."""
    running.command[:1] = sys.executable, "-P", __file__
    return running


if __name__ == "__main__":
    from service.cli.main import main

    for name, seconds in SECONDS.items():
        patch(name, seconds).start()
    sys.exit(main())
