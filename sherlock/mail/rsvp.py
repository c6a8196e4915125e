"""An attendee's answer to an invitation (iMIP REPLY, RFC 6047)."""

import re
from dataclasses import dataclass

from sherlock.errors import InputError
from sherlock.mail import limits
from sherlock.mail.headers import Address, canonical

_REPLY = re.compile(r"^METHOD:REPLY\s*$", re.I | re.M)


@dataclass(frozen=True, slots=True)
class Rsvp:
    """`status` is the PARTSTAT in lower case, such as "accepted". `occurrence` says that it is for one of a series."""

    uid: str
    sequence: int
    attendee: str
    status: str
    occurrence: bool = False


def read_rsvp(calendars: list[str], sender: Address | None) -> Rsvp | None:
    """The sender's own answer among a mail's calendar parts. Nobody answers for another attendee."""
    text = next((text for text in calendars if _REPLY.search(text)), None)
    if not text or not sender:
        return None
    limits.enforce(len(text), limits.MAX_TEXT_CHARACTERS, "characters of calendar data")
    from icalendar import Calendar

    try:
        for event in Calendar.from_ical(text).walk("VEVENT"):
            attendees = event.get("ATTENDEE", [])
            for attendee in attendees if isinstance(attendees, list) else [attendees]:
                if canonical(attendee.lower().removeprefix("mailto:")) == sender.canonical:
                    status = attendee.params.get("PARTSTAT", "needs-action").lower()
                    return Rsvp(
                        str(event["UID"]), int(event.get("SEQUENCE", 0)), sender.email, status, "RECURRENCE-ID" in event
                    )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError("The mail's answer to an invitation is not valid iCalendar.") from error
    return None
