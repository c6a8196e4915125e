"""From readings to an agreed time. Nothing here does I/O: calendars and the clock are passed in."""
