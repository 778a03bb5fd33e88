"""A module for each command or family of commands, with its flags."""
