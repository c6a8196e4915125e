"""Constraints as RFC 7953 VAVAILABILITY."""

from datetime import UTC, datetime, timedelta

from icalendar import Availability, Available, Calendar

from sherlock.scheduling.constraints import Constraints
from sherlock.windows import Window, subtract

OPEN_SPAN = timedelta(days=365)


def vavailability(constraints: Constraints, published: datetime) -> bytes:
    """All of the component's range is busy but for its AVAILABLE parts, and a range without bounds is for ever."""
    uid, stamp = f"{constraints.meeting_id}@sherlock", published.replace(microsecond=0)
    component = Availability()
    component.uid, component.DTSTAMP, component.sequence = uid, stamp, constraints.version
    component.add("X-SHERLOCK-STATE", constraints.state)
    component.add("X-SHERLOCK-DURATION", f"PT{constraints.duration_minutes}M")
    windows = tuple(constraints.available)
    if constraints.state == "open":
        blocked = tuple(constraints.unavailable)
        start = min([stamp, *(window.start for window in blocked)])
        end = max([stamp, *(window.end for window in blocked)]) + OPEN_SPAN
        component.DTSTART, component.DTEND = start.astimezone(UTC), end.astimezone(UTC)
        windows = subtract((Window(start, end),), blocked)
    for number, window in enumerate(windows, 1):
        part = Available()
        part.uid, part.DTSTAMP = f"{number}.{uid}", stamp
        part.DTSTART, part.DTEND = window.start.astimezone(UTC), window.end.astimezone(UTC)
        component.add_component(part)
    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Sherlock//Constraints//EN")
    calendar.add_component(component)
    return calendar.to_ical()
