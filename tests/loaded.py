"""Importing this loads all that a command or a service would, for tests/sites.py to fork from."""

import os
from importlib import import_module

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
for name in "backup", "calendar", "deal", "maintenance", "serve":
    import_module(f"service.cli.commands.{name}")
for name in "granian.server", "service.api.app", "service.cli.main", "tests.sites", "workers.worker":
    import_module(name)
import_module("dealproof.games.solvers").warm_games()

# So that no test waits long for a process's next look at its files and at Redis.
import_module("service.api.backend").SYNC_SECONDS = 0.2
import_module("service.calendar.machines").EVERY_SECONDS = 0.4
import_module("workers.planner").EVERY_SECONDS = 1
