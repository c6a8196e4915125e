"""Lists for the API and the admin pages. Each is paged by key, so a late page costs no more than the first."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, select

from sherlock.storage.database import storable
from sherlock.storage.meetings import thread_id
from sherlock.storage.search import holds, indexed, terms
from sherlock.storage.tables import meetings as tables

RECENT = 2000

_MEETING = tables.meetings.c
_SUMMARIES = select(*(column for column in _MEETING if column.name not in ("key", "revision", "state")))
_PUBLISHED = _MEETING.version > 0


def meetings(
    db: Connection,
    *,
    search: str | None = None,
    message_id: str | None = None,
    organizer: str | None = None,
    status: str | None = None,
    before: str | None = None,
    limit: int,
) -> Sequence[Row[Any]]:
    """Meetings that have published Constraints, without their state, newest first.

    Each word of `search` must be part of the subject, or of someone's name or address.
    """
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
    if sought := terms(search or ""):
        return _search(db, query, sought, limit)
    return db.execute(query.where(_PUBLISHED)).all()


def meeting(db: Connection, meeting_id: str) -> Row[Any] | None:
    """One meeting, as `meetings` lists it."""
    return db.execute(_SUMMARIES.where(_PUBLISHED, _MEETING.id == storable(meeting_id))).first()


def unsettled(db: Connection, organizer: str) -> Sequence[Row[Any, Any, Any]]:
    """The id and subject of each of the organizer's meetings for which a time is being sought."""
    theirs = db.execute(select(_MEETING.id, _MEETING.subject, _MEETING.status).where(_MEETING.organizer == organizer))
    return sorted(row for row in theirs if row.status in ("collecting", "proposed"))


def tentative_events(db: Connection, organizer: str) -> dict[str, list[str]]:
    """The UIDs of the holds that may be shown in the organizer's calendar, by meeting."""
    shown = db.execute(select(_MEETING.id, _MEETING.state["shown"]).where(_MEETING.organizer == organizer))
    return {meeting_id: list(uids.values()) for meeting_id, uids in shown if uids}


def states(db: Connection, meeting_ids: Sequence[str]) -> dict[str, Any]:
    """The stored state of each of these meetings."""
    return {
        row.id: row.state for row in db.execute(select(_MEETING.id, _MEETING.state).where(_MEETING.id.in_(meeting_ids)))
    }


def timeline(db: Connection, meeting_id: str) -> Sequence[Row[Any]]:
    """What happened to a meeting, oldest first."""
    lines = tables.timeline
    return db.execute(select(lines).where(lines.c.meeting_id == meeting_id).order_by(lines.c.id)).all()


def _search(db: Connection, query: Select[Any], sought: Sequence[str], limit: int) -> Sequence[Row[Any]]:
    """A common word fills the page from the newest few meetings, and a rare one is cheap to look up in the index."""
    edge = db.scalar(query.with_only_columns(_MEETING.id).offset(RECENT).limit(1)) or ""
    query = query.where(_PUBLISHED)  # Without this, an index alone gives the edge.
    words = select(tables.meeting_words.c.words).where(tables.meeting_words.c.meeting_id == _MEETING.id)
    found = db.execute(query.where(_MEETING.id > edge, holds(words.scalar_subquery(), sought))).all()
    if len(found) == limit or not edge:
        return found
    return db.execute(query.where(_MEETING.id.in_(indexed(db, sought)))).all()
