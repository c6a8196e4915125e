"""A meeting as calendars and invitations hold it."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Attendee:
    """Someone who is invited."""

    email: str
    name: str = ""
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Event:
    """One meeting. `uid` stays the same for its whole life, and `sequence` rises with each change.

    `start` and `end` are the first occurrence. `rrule` (such as "FREQ=WEEKLY;COUNT=4") repeats it in `timezone`.
    """

    uid: str
    start: datetime
    end: datetime
    timezone: str
    summary: str
    organizer: str
    attendees: tuple[Attendee, ...] = ()
    location: str = ""
    description: str = ""
    rrule: str | None = None
    sequence: int = 0
