"""Lists for the API and the admin pages. Each is paged by key, so a late page costs no more than the first."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from sherlock.storage.database import storable
from sherlock.storage.meetings import thread_id
from sherlock.storage.tables import meetings as tables
from sherlock.storage.tables.people import audit

_MEETING = tables.meetings.c
_SUMMARIES = select(*(column for column in _MEETING if column.name not in ("key", "revision", "state"))).where(
    _MEETING.version > 0
)


def meetings(
    db: Connection,
    *,
    message_id: str | None = None,
    organizer: str | None = None,
    status: str | None = None,
    before: str | None = None,
    limit: int,
) -> Sequence[Row[Any]]:
    """Meetings that have published Constraints, without their state, newest first."""
    query = _SUMMARIES.order_by(_MEETING.id.desc()).limit(limit)
    if message_id is not None:
        wanted = thread_id(message_id).replace(" ", "+")  # No id has a space; a URL's unescaped plus becomes one.
        query = query.join(tables.threads).where(tables.threads.c.message_id == wanted)
    if organizer:
        query = query.where(_MEETING.organizer == storable(organizer).lower())
    if status:
        query = query.where(_MEETING.status == storable(status))
    if before:
        query = query.where(_MEETING.id < storable(before))
    return db.execute(query).all()


def meeting(db: Connection, meeting_id: str) -> Row[Any] | None:
    """One meeting, as `meetings` lists it."""
    return db.execute(_SUMMARIES.where(_MEETING.id == storable(meeting_id))).first()


def timeline(db: Connection, meeting_id: str) -> Sequence[Row[Any]]:
    """What happened to a meeting, oldest first."""
    lines = tables.timeline
    return db.execute(select(lines).where(lines.c.meeting_id == meeting_id).order_by(lines.c.id)).all()


def audit_trail(db: Connection, *, before: int | None = None, limit: int) -> Sequence[Row[Any]]:
    """What admins did, newest first."""
    query = select(audit).order_by(audit.c.id.desc()).limit(limit)
    return db.execute(query if before is None else query.where(audit.c.id < before)).all()
