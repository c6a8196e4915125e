"""Busy times from iCalendar data, with its recurrence, exceptions, all-day events and free events."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from sherlock.connectors.interfaces import Schedule
from sherlock.errors import SherlockError
from sherlock.windows import Window, intersect

MARGIN = timedelta(days=2)
"""Dates and floating times have no instant until they get a zone, so searches reach this far past each end."""

_TOO_FREQUENT = {"SECONDLY", "MINUTELY"}


def read_calendar(data: bytes | str, source: str) -> icalendar.Calendar:
    """Parse one VCALENDAR. Anything else, such as a login page or half a file, is an error."""
    try:
        calendar = icalendar.Calendar.from_ical(data.encode() if isinstance(data, str) else data)
    except ValueError:
        calendar = None
    if not isinstance(calendar, icalendar.Calendar):
        raise SherlockError(f"{source} did not send a whole iCalendar file. Check the calendar's address.")
    return calendar


def schedule_from(
    calendars: Iterable[icalendar.Calendar], within: Window, owner: str, timezone: str, ignoring: str | None
) -> Schedule:
    """When `owner` is busy. All-day events and times without a zone are read in `timezone`."""
    zone = ZoneInfo(timezone)
    busy: list[Window] = []
    try:
        for calendar in calendars:
            busy += _free_busy_periods(calendar, zone)
            for event in occurrences(calendar, within):
                if event.get("UID", "") != ignoring and _blocks(event, owner):
                    busy.append(span(event, zone))
    except (ValueError, KeyError, TypeError) as error:
        raise SherlockError(f"The calendar of {owner} has an event whose times can't be read.") from error
    return Schedule(intersect(busy, [within]))


def span(event: icalendar.Event, zone: ZoneInfo) -> Window:
    """When an event, or the first of a series, takes place."""
    start, end = _instant(event.start, zone), _instant(event.end, zone)
    if start == end and not isinstance(event.start, datetime):
        end += timedelta(days=1)  # Some programs end an all-day event on its own date.
    return Window(start, end)


def is_cancelled(event: icalendar.Event) -> bool:
    """Whether the event is only kept as a record of its cancellation."""
    return _word(event, "STATUS") == "CANCELLED"


def occurrences(calendar: icalendar.Component, within: Window) -> list[icalendar.Event]:
    """Each single event in or near the window, from a calendar or from one series."""
    for event in calendar.walk("VEVENT"):
        for rule in _all(event, "RRULE"):
            if _TOO_FREQUENT.intersection(rule["FREQ"]):
                raise SherlockError("The calendar has an event that repeats more often than the hourly limit.")
    return recurring_ical_events.of(calendar).between(within.start - MARGIN, within.end + MARGIN)


def _blocks(event: icalendar.Event, owner: str) -> bool:
    declined = any(
        attendee.lower() == f"mailto:{owner}".lower() and attendee.params.get("PARTSTAT", "").upper() == "DECLINED"
        for attendee in _all(event, "ATTENDEE")
    )
    free = _word(event, "TRANSP") == "TRANSPARENT" or _word(event, "X-MICROSOFT-CDO-BUSYSTATUS") == "FREE"
    return not (declined or free or is_cancelled(event))


def _free_busy_periods(calendar: icalendar.Calendar, zone: ZoneInfo) -> Iterator[Window]:
    for component in calendar.walk("VFREEBUSY"):
        for period in _all(component, "FREEBUSY"):
            if period.params.get("FBTYPE", "BUSY").upper() != "FREE":
                yield Window(_instant(period.start, zone), _instant(period.end, zone))


def _instant(value: date, zone: ZoneInfo) -> datetime:
    if not isinstance(value, datetime):
        return datetime.combine(value, time(), zone)
    return value if value.tzinfo else value.replace(tzinfo=zone)


def _word(event: icalendar.Event, name: str) -> str:
    return str(event.get(name, "")).upper()


def _all(component: icalendar.Component, name: str) -> list[Any]:
    values = component.get(name, [])
    return values if isinstance(values, list) else [values]
