"""The weights of the terms of `promise`, at each of KNOTS piles. benchmarks.fit_accordion fits them."""

KNOTS = (1, 14, 30, 52)
WEIGHTS = {
    "matches 1 apart": (342, 160, 142, 132),
    "matches 2 apart": (115, 139, 176, 163),
    "matches 3 apart": (705, 546, 394, 313),
    "matches 4 apart": (147, 107, 200, 121),
    "other piles that can be covered": (550, 400, 375, 362),
    "other piles with a match up to 4 to their right": (606, 400, 380, 438),
    "no move left": (-2063, -2184, -1947, -2686),
    "place of sweeper 1": (-220, -158, -406, -313),
    "place of sweeper 2": (-321, -390, -637, -750),
    "place of sweeper 3": (-349, -471, -745, -983),
    "place of sweeper 4": (-697, -895, -1995, -1234),
    "other piles among the last 3": (-87, -175, -147, -155),
    "last pile is no sweeper and has no match 3 or 4 away": (-75, -123, -61, -52),
    "ranks": (-607, -971, -914, -533),
    "sweepers covered": (451, -519, -926, -700),
    "islands beyond one": (-8383, -5799, -4630, -6755),
}
