"""The Golf family: Neighbour Pile and the Golf games, which differ in what fits on what and in their scores."""
