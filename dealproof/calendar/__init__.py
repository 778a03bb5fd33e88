"""The calendar: dated changes to the plain daily, and the file that holds them."""
