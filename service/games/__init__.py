"""The games: cards, numbering, rules and solvers. Nothing here knows Redis, HTTP or the clock."""
