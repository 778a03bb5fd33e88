"""Keeping one deal to a date on every machine, and changing the calendar. live.py has the rules."""
