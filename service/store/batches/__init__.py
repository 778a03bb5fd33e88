"""Batches: what is asked, how it is cut into chunks, and its state and results in Redis."""
