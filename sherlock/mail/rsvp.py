"""An attendee's answer to an invitation (iMIP REPLY or COUNTER, RFC 6047)."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sherlock.errors import InputError
from sherlock.mail import limits
from sherlock.mail.headers import Address, canonical

_ANSWER = re.compile(r"^METHOD:(REPLY|COUNTER)[ \t]*\r?$", re.I | re.M)


@dataclass(frozen=True, slots=True)
class Rsvp:
    """`status` is the PARTSTAT in lower case, such as "accepted". `occurrence` says that it is for one of a series.

    `proposed` is the start and end that a "propose new time" button sent.
    """

    uid: str
    sequence: int
    attendee: str
    status: str
    occurrence: bool = False
    proposed: tuple[datetime, datetime] | None = None


def read_rsvp(calendars: list[str], sender: Address | None) -> Rsvp | None:
    """The sender's own answer among a mail's calendar parts. Nobody answers for another attendee."""
    method = next(filter(None, map(_ANSWER.search, calendars)), None)
    if not method or not sender:
        return None
    limits.enforce(len(method.string), limits.MAX_CALENDAR_CHARACTERS, "characters of calendar data")
    from icalendar import Calendar

    try:
        events = Calendar.from_ical(method.string).walk("VEVENT")
        return next(filter(None, (_answer(event, sender, method[1].upper()) for event in events)), None)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise InputError("The mail's answer to an invitation is not valid iCalendar.") from error


def _answer(event: Any, sender: Address, method: str) -> Rsvp | None:
    for attendee in event.attendees:
        if canonical(attendee.lower().removeprefix("mailto:")) == sender.canonical:
            status = attendee.params.get("PARTSTAT", "needs-action").lower()
            is_timed = method == "COUNTER" and getattr(event.start, "tzinfo", None) is not None
            proposed = (event.start.astimezone(UTC), event.end.astimezone(UTC)) if is_timed else None
            return Rsvp(str(event["UID"]), event.sequence, sender.email, status, "RECURRENCE-ID" in event, proposed)
    return None
