"""The reference answers in tests/data."""

import csv
import json
from pathlib import Path

DATA = Path(__file__).parent / "data"
VECTORS = json.loads((DATA / "vectors.json").read_text())
GOLF_VERDICTS = list(csv.DictReader((DATA / "golf-verdicts.csv").read_text().splitlines()))
SECRET = VECTORS["daily_secret"]
GOLF_VECTORS = json.loads((DATA / "golf-vectors.json").read_text())
CALENDAR_VECTORS = json.loads((DATA / "calendar-vectors.json").read_text())
TRIPEAKS_VECTORS = json.loads((DATA / "tripeaks-vectors.json").read_text())
