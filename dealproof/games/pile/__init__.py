"""The pile games, in which cards go from a table onto one pile: Golf, Neighbour Pile and TriPeaks."""
