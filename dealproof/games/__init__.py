"""Each game's rules and solver, behind one interface."""
