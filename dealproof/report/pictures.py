"""Where to draw a level's cards. Lengths are in hundredths of a card's width, with y downwards."""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import permutations
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

from dealproof.games.pile.columns import GEOMETRY

Covers: TypeAlias = tuple[tuple[int, ...], ...]
WIDTH, HEIGHT = 100, 140
_SHIFTS = sorted(range(200, -200, -1), key=abs)  # In half cards, the nearest first.


class Spot(NamedTuple):
    x: int
    y: int
    angle: float = 0
    layer: float = 0


class Drawing(NamedTuple):
    covered_by: Covers
    spots: tuple[Spot, ...]
    height: int
    order: tuple[int, ...]
    """The places from the bottom of the heap to its top."""
    is_diagram: bool
    """Its cards lie apart, with a line for each cover."""


class Picture(NamedTuple):
    drawing: Drawing
    faces: list[tuple[int, str]]
    """The place and rank of each card that a player sees at the start."""


def picture(layout: Mapping[str, Any]) -> Picture:
    columns, at, height = layout.get("columns"), layout.get("at") or (), HEIGHT
    covered_by = tuple(map(tuple, GEOMETRY.covered_by if columns else layout["covered_by"]))
    cards = sum(zip(*columns, strict=True), ()) if columns else layout.get("table") or ()
    if at:
        scale = WIDTH / layout["card_size"][0]
        height = round(layout["card_size"][1] * scale)
        at = [Spot(round(s["x"] * scale), round(s["y"] * scale), s.get("angle") or 0, s.get("layer") or 0) for s in at]
    faces = [(place, card[0]) for place, card in enumerate(cards) if card and (columns or not covered_by[place])]
    return Picture(_drawing(covered_by, tuple(at), height), faces)


@lru_cache(maxsize=1024)
def _drawing(covered_by: Covers, spots: tuple[Spot, ...], height: int) -> Drawing:
    @cache
    def depth(place: int) -> int:
        return max(map(depth, covered_by[place]), default=-1) + 1

    depths, is_diagram = list(map(depth, range(len(covered_by)))), False
    if not spots:
        spots, is_diagram = _made_up(covered_by, depths)
    order = sorted(range(len(spots)), key=lambda place: (spots[place].layer, -depths[place]))
    return Drawing(covered_by, spots, height, tuple(order), is_diagram)


def _made_up(covered_by: Covers, depths: list[int]) -> tuple[tuple[Spot, ...], bool]:
    """The free cards make a row. Every other card stands over the middle of its covers or, if that is taken, under it.

    The cards overlap only if they then touch just where they cover. Otherwise the drawing is a diagram.
    """
    grid = dict[int, tuple[float, int]]()

    def put(place: int) -> tuple[float, int]:
        if place not in grid:
            covers = list(map(put, covered_by[place]))
            middle, side = fmean([x for x, _ in covers] or [0]), sum(row for _, row in covers)
            rows = [row for row in (-depths[place], depths[place]) if row * side >= 0]
            wanted = ((middle + shift / 2, row) for shift in (_SHIFTS if covers else range(200)) for row in rows)
            grid[place] = next(w for w in wanted if all(w[1] != row or abs(w[0] - x) >= 1 for x, row in grid.values()))
        return grid[place]

    for place in sorted(range(len(depths)), key=lambda place: -depths[place]):
        put(place)
    pairs = permutations(grid.items(), 2)
    touching = {(a, b) for (a, (x, y)), (b, (u, v)) in pairs if abs(x - u) < 1 == abs(y - v) and depths[a] > depths[b]}
    is_diagram = touching != {(place, cover) for place, covers in enumerate(covered_by) for cover in covers}
    across, down = (170, 230) if is_diagram else (108, 80)
    return tuple(Spot(round(x * across), row * down) for _, (x, row) in sorted(grid.items())), is_diagram
