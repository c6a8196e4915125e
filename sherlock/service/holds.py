"""Holding the times that a meeting has on offer, so that its users' other meetings are offered different ones."""

from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from sherlock.scheduling.meeting import Meeting
from sherlock.scheduling.negotiation import negotiate
from sherlock.scheduling.recurrence import occurrences
from sherlock.scheduling.slots.rules import Situation, calendar_range
from sherlock.service.context import Service
from sherlock.service.free_busy import Calendars, coming, held_elsewhere
from sherlock.service.meeting_store import LoadedMeeting
from sherlock.storage import claims
from sherlock.storage.database import lock, now


def negotiate_apart(
    service: Service, loaded: LoadedMeeting, calendars: Calendars, situation: Situation, *, reminding: bool
) -> LoadedMeeting:
    """The meeting after one step of negotiation. New options are held at once, before anyone is told of them.

    If another worker has just taken one that seemed free, the step is made again, on the same free/busy.
    """
    before, held, state = loaded.meeting.on_offer(situation.now), situation.held, loaded.meeting.to_json()
    while True:
        draft = replace(loaded, meeting=Meeting.from_json(state))
        attempt = Situation(draft.meeting, situation.free_busy, situation.now, situation.sought)
        attempt.held = held
        negotiate(attempt, reminding=reminding)
        options = np.array([w.start.timestamp() for w in draft.meeting.on_offer(situation.now) if w not in before])
        free = options[held.count(options, attempt.seconds) == 0]
        if not len(free):
            return draft
        with service.write(durable=False) as db:
            for email in sorted(person.email for person in coming(draft.meeting, calendars)):
                lock(db, f"holds of {email}")
            held = held_elsewhere(db, draft, calendars, calendar_range(draft.meeting, situation.sought))
            if not held.count(free, attempt.seconds).any():
                hold(db, draft, calendars)
                return draft


def hold(db: Connection, loaded: LoadedMeeting, calendars: Calendars) -> None:
    """Hold the options that are out, and release any others."""
    meeting = loaded.meeting
    zone = meeting.zone(meeting.organizer)
    windows = [window for option in meeting.on_offer(now()) for window in occurrences(option, meeting.rrule, zone)]
    emails = [person.email for person in coming(meeting, calendars)]
    claims.hold(db, loaded.row.id, emails, windows, in_person=meeting.in_person)
