"""An `Event` as iCalendar, for invitations and for calendar servers."""

import re
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Literal

import icalendar

from sherlock.event import Event, ending_in_utc
from sherlock.mail.headers import checked_address, one_line
from sherlock.message import zone_named

Method = Literal["REQUEST", "CANCEL"]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_YEARS_OF_ZONE = 10


def calendar_of(event: Event, method: Method | None = None, stamp: datetime | None = None) -> icalendar.Calendar:
    """A calendar that holds the event and its zone. Mail needs a `method`; a calendar server refuses one."""
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Sherlock//Scheduling assistant//EN")
    calendar.add("version", "2.0")
    if method:
        calendar.add("method", method)
    component = vevent(event, stamp, cancelled=method == "CANCEL")
    if "TZID" in component["DTSTART"].params:
        calendar.add_component(_timezone(event.timezone, event.start.year))
    calendar.add_component(component)
    return calendar


def vevent(event: Event, stamp: datetime | None = None, *, cancelled: bool = False) -> icalendar.Event:
    """The VEVENT. A series is written in its zone, to follow daylight saving; one meeting is an instant in UTC."""
    zone = zone_named(event.timezone) if event.rrule else UTC
    component = icalendar.Event()
    component.add("uid", one_line(event.uid))
    component.add("sequence", event.sequence)
    component.add("dtstamp", (stamp or datetime.now(UTC)).astimezone(UTC))
    component.add("dtstart", event.start.astimezone(zone))
    component.add("dtend", event.end.astimezone(zone))
    if event.rrule:
        component.add("rrule", icalendar.vRecur.from_ical(ending_in_utc(event.rrule, zone)))
        for day in event.skipped:
            component.add("exdate", datetime.combine(day, event.start.astimezone(zone).timetz()))
    component.add("summary", one_line(event.summary))
    if event.location:
        component.add("location", one_line(event.location))
    if event.description:
        component.add("description", _CONTROL.sub("", event.description))
    component.add("status", "CANCELLED" if cancelled else "CONFIRMED")
    component.add("transp", "OPAQUE")
    component.add("organizer", _person(event.organizer))
    for attendee in event.attendees:
        role = "OPT-PARTICIPANT" if attendee.optional else "REQ-PARTICIPANT"
        person = _person(attendee.email, attendee.name)
        person.params.update(ROLE=role, PARTSTAT="NEEDS-ACTION", RSVP="FALSE" if cancelled else "TRUE")
        component.add("attendee", person)
    return component


def _person(email: str, name: str = "") -> icalendar.vCalAddress:
    person = icalendar.vCalAddress(f"mailto:{checked_address(email)}")
    if name := one_line(name.replace('"', "'").replace("\\", "")):
        person.params["CN"] = name
    return person


@lru_cache(maxsize=64)
def _timezone(name: str, year: int) -> icalendar.Timezone:
    first, last = date(year - 1, 1, 1), date(year + _YEARS_OF_ZONE, 1, 1)
    return icalendar.Timezone.from_tzinfo(zone_named(name), name, first, last)
