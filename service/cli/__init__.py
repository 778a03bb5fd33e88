"""The `dealproof` command, and the supervisor behind `serve`."""
