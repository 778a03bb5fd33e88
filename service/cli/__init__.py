"""The `dealproof` command, and the supervisor behind `serve`. Heavy imports wait until a command runs."""
