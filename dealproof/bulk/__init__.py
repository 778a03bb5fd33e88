"""Proving many seeds or layouts, as rows of results."""
