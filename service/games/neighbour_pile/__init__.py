"""Neighbour Pile: Golf with ace and king as neighbours."""
