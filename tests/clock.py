"""A clock that a test can set, for all the processes of a service and its commands.

No setting moves the service's clock, so none can be left on in production. The processes are started with a
`sitecustomize` module that puts another function in the place of `service.clock.now`.
"""

from datetime import UTC, datetime, time, timedelta

_SITECUSTOMIZE = """
from datetime import UTC, datetime, timedelta
from pathlib import Path

import service.clock

service.clock.now = lambda: datetime.now(UTC) + timedelta(seconds=float(Path(__file__).with_name("ahead").read_text()))
"""


class Clock:
    """`Service(folder, **clock.settings)` goes by it. It starts at noon today, UTC, and keeps running."""

    def __init__(self, folder):
        self._folder = folder / "clock"
        self._folder.mkdir(parents=True)
        (self._folder / "sitecustomize.py").write_text(_SITECUSTOMIZE)
        self.settings = {"PYTHONPATH": self._folder}
        self.set(datetime.combine(datetime.now(UTC), time(12), UTC))

    def set(self, instant):
        self._ahead = instant - datetime.now(UTC)
        (draft := self._folder / "draft").write_text(str(self._ahead.total_seconds()))
        draft.replace(self._folder / "ahead")

    def now(self):
        return datetime.now(UTC) + self._ahead

    def pass_midnight(self):
        """In UTC."""
        self.set(datetime.combine(self.now() + timedelta(1), time(0, 0, 1), UTC))
