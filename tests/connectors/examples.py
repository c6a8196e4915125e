"""People, times, events and mail for the connectors' tests."""

from datetime import UTC, datetime, timedelta
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from zoneinfo import ZoneInfo

from sherlock.event import Attendee, Event
from sherlock.windows import Window

ASSISTANT, ANA, BEN, GUEST = "sherlock@example.com", "ana@example.com", "ben@example.com", "gil@example.org"
ZONE = "America/New_York"


def at(day, hour=0, minute=0):
    """A time in New York in March 2027, where the clocks go forward on the 14th."""
    return datetime(2027, 3, day, hour, minute, tzinfo=ZoneInfo(ZONE))


def hour(day, start):
    return Window(at(day, start), at(day, start + 1))


def meeting(window, **changes):
    guests = (Attendee(BEN, "Ben Okafor"), Attendee(GUEST, optional=True))
    fields = {"uid": "m-1@example.com", "summary": "Plans; <Q2> & more", "attendees": guests, "location": "Room 4"}
    return Event(start=window.start, end=window.end, timezone=ZONE, organizer=ANA, **fields | changes)


def ical(*events):
    """A VCALENDAR. Each event is its lines joined by spaces."""
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test"]
    for event in events:
        uid = [] if "UID:" in event else [f"UID:{make_msgid(domain='example.com')[1:-1]}"]
        lines += ["BEGIN:VEVENT", "DTSTAMP:20270101T000000Z", *uid, *event.split(), "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""]).encode()


def mail(text, sender=ANA, to=ASSISTANT, **headers):
    message = EmailMessage(policy.SMTP)
    fixed = {"From": sender, "To": to, "Subject": "Plans", "Date": format_datetime(datetime.now(UTC))}
    for name, value in (fixed | {"Message-ID": make_msgid(domain="example.com")} | headers).items():
        message[name] = value
    message.set_content(text)
    return message.as_bytes()


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)
