"""The commands that need no service, and what all commands share."""
