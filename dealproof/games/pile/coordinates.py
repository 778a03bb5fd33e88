"""Where a table's cards are drawn, and which of them cover which."""

import math
import re
from itertools import combinations

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from dealproof.errors import BadInput

# Far beyond any screen, and small enough for a float to keep a thousandth of a card.
LARGEST = 10**9
# Cards that only touch do not cover, however their coordinates were rounded.
LEAST_OVERLAP = 0.001


class Spot(Struct, frozen=True, forbid_unknown_fields=True):
    """A card's centre, with y downwards. `angle` is in degrees clockwise. It and `layer` are 0 if left out."""

    x: int | float
    y: int | float
    layer: int | float | UnsetType = UNSET
    angle: int | float | UnsetType = UNSET


def misfit(error: Exception, expected: str) -> str:
    """msgspec's error after what was expected. One in `at` is named by its place."""
    if found := re.search(r"`\$\.at\[(\d+)\]", str(error)):
        expected = f"place {found[1]} needs the numbers `x` and `y`, and may have `layer` and `angle`"
    return f"{expected}: {error}"


def check_spots(at: list[Spot] | None, size: list[int | float] | None, places: int) -> None:
    if at is not None and size is None:
        raise BadInput("`at` needs `card_size`, a card's [width, height] in the same units")
    if size is not None and not (len(size) == 2 and all(0 < side <= LARGEST for side in size)):
        raise BadInput(f"`card_size` is [width, height], each a number above 0 and at most {LARGEST:,}")
    if at is not None and len(at) != places:
        raise BadInput(f"`at` has coordinates for {len(at):,} places, and the table has {places}")
    for place, spot in enumerate(at or ()):
        for name, value in asdict(spot).items():
            if not abs(value or 0) <= LARGEST:
                raise BadInput(f"place {place}: its `{name}` must be a finite number, within ±{LARGEST:,}")


def covers_of(at: list[Spot], size: list[int | float]) -> list[list[int]]:
    """For each place, the cards on higher layers that reach into it."""
    covered_by: list[list[int]] = [[] for _ in at]
    has_layers = any(spot.layer is not UNSET for spot in at)
    for one, other in combinations(range(len(at)), 2):
        if _overlap(at[one], at[other], *size) <= LEAST_OVERLAP * size[0]:
            continue
        if not has_layers:
            raise BadInput(f"places {one} and {other} overlap: give the one on top a higher `layer`, or `covered_by`")
        if rise := (at[other].layer or 0) - (at[one].layer or 0):
            covered_by[one if rise > 0 else other].append(other if rise > 0 else one)
    return covered_by


def _overlap(a: Spot, b: Spot, width: float, height: float) -> float:
    """The least along the two cards' four axes. Two rectangles that are apart are so along one of those."""
    dx, dy = b.x - a.x, b.y - a.y
    if math.hypot(dx, dy) > math.hypot(width, height):
        return 0
    angles = math.radians(a.angle or 0), math.radians(b.angle or 0)
    cos, sin = abs(math.cos(angles[0] - angles[1])), abs(math.sin(angles[0] - angles[1]))
    across, down = (width + width * cos + height * sin) / 2, (height + height * cos + width * sin) / 2
    return min(
        min(across - abs(dx * math.cos(t) + dy * math.sin(t)), down - abs(dy * math.cos(t) - dx * math.sin(t)))
        for t in angles
    )
