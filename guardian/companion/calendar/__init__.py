"""iCalendar files, out and in."""
