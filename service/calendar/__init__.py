"""Keeping one deal to a date on every machine, and changing the calendar. guard.py has the rules."""
