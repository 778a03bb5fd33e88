"""Reading users' files of seeds, layouts and boards."""
