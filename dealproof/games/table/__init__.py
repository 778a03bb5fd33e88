"""The table games: Neighbour Pile, the Golf games, TriPeaks and any shape that a user draws."""
