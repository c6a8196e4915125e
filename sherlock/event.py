"""A meeting as calendars and invitations hold it."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo


@dataclass(frozen=True, slots=True)
class Attendee:
    """Someone who is invited."""

    email: str
    name: str = ""
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Event:
    """One meeting. `uid` stays the same for its whole life, and `sequence` rises with each change.

    `start` and `end` are the first occurrence. `rrule` (such as "FREQ=WEEKLY;COUNT=4") repeats it in `timezone`,
    but not on the dates that are `skipped`.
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
    skipped: tuple[date, ...] = ()


def ending_in_utc(rrule: str, zone: tzinfo) -> str:
    """RFC 5545 wants UNTIL in UTC when the start has a zone. A bare date means the end of that local day."""

    def in_utc(until: re.Match[str]) -> str:
        last = datetime.fromisoformat(until[1] + (until[2] or "T235959")).replace(tzinfo=zone)
        return f"UNTIL={last.astimezone(UTC):%Y%m%dT%H%M%SZ}"

    return re.sub(r"UNTIL=(\d{8})(T\d{6})?(?=;|$)", in_utc, rrule.removeprefix("RRULE:"))
