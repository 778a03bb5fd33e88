from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from service.clock import DAY, day_at, start_of


@pytest.mark.parametrize(
    ("zone", "day", "begins", "hours"),
    [
        ("UTC", "2024-02-29", "2024-02-29T00:00Z", 24),
        ("Europe/London", "2026-03-29", "2026-03-29T00:00Z", 23),
        ("Europe/London", "2026-10-25", "2026-10-24T23:00Z", 25),
        ("America/Santiago", "2024-09-08", "2024-09-08T04:00Z", 23),  # The clocks skip midnight.
        ("America/Santiago", "2024-04-06", "2024-04-06T03:00Z", 25),  # The last hour comes twice.
        ("America/Havana", "2024-11-03", "2024-11-03T04:00Z", 25),  # Midnight comes twice.
        ("America/St_Johns", "2010-11-07", "2010-11-07T02:30Z", 25),  # From 00:01 back to 23:01.
        ("Pacific/Kiritimati", "2026-01-01", "2025-12-31T10:00Z", 24),
    ],
)
def test_a_day_runs_from_its_midnight_to_the_next(zone, day, begins, hours):
    zone, day, begins = ZoneInfo(zone), date.fromisoformat(day), datetime.fromisoformat(begins)
    ends = begins + timedelta(hours=hours)
    assert (start_of(day, zone), start_of(day + DAY, zone)) == (begins, ends)
    assert day_at(begins - timedelta(microseconds=1), zone) == day - DAY
    assert {day_at(begins + timedelta(minutes=minute), zone) for minute in range(hours * 60)} == {day}
    assert day_at(ends, zone) == day + DAY
