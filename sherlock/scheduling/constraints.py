"""The published form of what everyone has said: the input to any scheduler. Calendars play no part in it."""

from datetime import datetime
from functools import reduce
from typing import Literal

from pydantic import BaseModel, Field

from sherlock.scheduling.meeting import Meeting, Person, Status
from sherlock.scheduling.stance import Stance, stance_of
from sherlock.windows import Window, intersect, subtract, union


class Source(BaseModel):
    """The words and the message behind one of a participant's windows."""

    role: Literal["available", "unavailable"]
    start: datetime
    end: datetime
    text: str
    message_id: str


class Participant(BaseModel):
    """One person's times. A guest whose zone is unknown has the organizer's."""

    email: str
    role: Literal["organizer", "required", "optional"]
    timezone: str
    available: list[Window]
    unavailable: list[Window]
    evidence: list[Source]
    requested: list[Window] = Field([], description="Where they ask a booked meeting to be moved.")
    declined: bool = False
    response: str | None = None


class Constraints(BaseModel):
    """When a meeting may be. `state` says whether `available` binds, nobody offered a time, or the offers clash."""

    meeting_id: str
    version: int
    status: Status
    state: Literal["constrained", "open", "conflict"]
    duration_minutes: int
    available: list[Window]
    unavailable: list[Window]
    participants: list[Participant]
    title: str = ""
    location: str = ""
    rrule: str | None = None
    booked: Window | None = None


def constraints_of(meeting: Meeting, meeting_id: str, version: int) -> Constraints:
    """The constraints as they stand. Only the organizer and the required guests bind the meeting."""
    zone = meeting.zone(meeting.organizer)
    stances = [(person, stance_of(person, meeting.minutes)) for person in meeting.attendees]
    binding = [stance for person, stance in stances if person.needed]
    offered = [stance.available for stance in binding if stance.available]
    unavailable = union(*(stance.unavailable for stance in binding))
    available = subtract(reduce(intersect, offered), unavailable) if offered else ()
    return Constraints(
        meeting_id=meeting_id,
        version=version,
        status=meeting.status,
        state="constrained" if available else "conflict" if offered else "open",
        duration_minutes=meeting.minutes,
        available=[window.in_zone(zone) for window in available],
        unavailable=[window.in_zone(zone) for window in unavailable],
        participants=[_participant(meeting, person, stance) for person, stance in stances],
        title=meeting.title,
        location=meeting.place,
        rrule=meeting.rrule,
        booked=meeting.booked and meeting.booked.in_zone(zone),
    )


def _participant(meeting: Meeting, person: Person, stance: Stance) -> Participant:
    assert person.role != "helper"
    return Participant(
        email=person.email,
        role=person.role,
        timezone=meeting.zone(person).key,
        available=list(stance.available),
        unavailable=list(stance.unavailable),
        evidence=[source for w in stance.available for source in sources(person, w, "available")]
        + [source for w in stance.unavailable for source in sources(person, w, "unavailable")],
        requested=list(person.wish.available) if person.wish else [],
        declined=person.declined,
        response=person.response,
    )


def sources(person: Person, window: Window, role: Literal["available", "unavailable"]) -> list[Source]:
    """The words behind a window, the latest first. An offer that was replaced is no longer evidence."""
    found = []
    for statement in reversed(sorted(person.statements, key=lambda statement: statement.sent)):  # noqa: C413
        words = [e.text for e in statement.evidence if e.role == role and any(map(window.overlaps, e.windows))]
        found += [
            Source(role=role, start=window.start, end=window.end, text=text, message_id=statement.message_id)
            for text in dict.fromkeys(words)
        ]
        if words and role == "available" and not statement.adds:
            break
    return found
