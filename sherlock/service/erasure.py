"""Erasing one person's data."""

import re
from collections.abc import Collection
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Text, cast, delete, exists, func, or_, select, update

from sherlock.mail.headers import canonical
from sherlock.scheduling.meeting import Meeting
from sherlock.service.context import Service
from sherlock.storage import admins, calendars, users
from sherlock.storage import meetings as stored
from sherlock.storage.tables.claims import claims
from sherlock.storage.tables.jobs import job_errors, jobs
from sherlock.storage.tables.mail import messages, outbox, raw_mail, readings
from sherlock.storage.tables.meetings import meetings, threads, timeline, versions
from sherlock.storage.tables.people import audit

ERASED = "(erased)"


def erase(service: Service, email: str, actor: str) -> dict[str, int]:
    """Delete what the person sent and organized, and their part in others' meetings. Returns how much went.

    Other people's finished mail that names them goes too, since it may quote them.
    """
    with service.write() as db:
        user = users.get(db, service.vault, email)
        known = {email, *((user.email, *user.aliases) if user else ())}
        addresses = known | set(map(canonical, known))
        own = select(meetings.c.id).where(meetings.c.organizer.in_(addresses))
        in_own_thread = messages.c.message_id.in_(select(threads.c.message_id).where(threads.c.meeting_id.in_(own)))
        theirs = or_(messages.c.sender.in_(addresses), in_own_thread)
        db.execute(delete(timeline).where(timeline.c.message.in_(select(messages.c.id).where(theirs))))
        erased = {"mails": db.execute(delete(messages).where(theirs)).rowcount}
        db.execute(delete(jobs).where(jobs.c.meeting_id.in_(own)))
        db.execute(delete(outbox).where(outbox.c.meeting_id.in_(own)))
        erased["meetings"] = db.execute(delete(meetings).where(meetings.c.organizer.in_(addresses))).rowcount
        erased["places in others' meetings"] = _leave_meetings(db, addresses)
        _delete_mentions(db, addresses)
        erased["profiles"] = int(user is not None and users.remove(db, user.email))
        for address in addresses:
            calendars.erase(db, address)
        admins.record(db, actor, "erase", "one person")
    service.database.scrub()
    pattern = re.compile(rb"(?<![\w.+-])(?:%b)(?![\w-])" % b"|".join(re.escape(a.encode()) for a in addresses), re.I)
    for letter in (service.settings.data_dir / "outbox").glob("*.eml"):
        if pattern.search(letter.read_bytes()):
            letter.unlink()
    return erased


def _names(column: Column[Any], addresses: Collection[str], form: str = "{}") -> ColumnElement[bool]:
    return or_(*(cast(column, Text).icontains(form.format(address), autoescape=True) for address in addresses))


def _leave_meetings(db: Connection, addresses: Collection[str]) -> int:
    joined = db.scalars(select(meetings.c.id).where(_names(meetings.c.state, addresses, '"{}"'))).all()
    for meeting_id in joined:
        if row := stored.load(db, meeting_id):
            meeting = Meeting.from_json(row.state)
            for address in addresses:
                meeting.forget(address)
            row.state = meeting.to_json()
            stored.save(db, row)
        for version in db.execute(select(versions).where(versions.c.meeting_id == meeting_id)).all():
            others = [person for person in version.constraints["participants"] if person["email"] not in addresses]
            scrubbed = {**version.constraints, "participants": others}
            db.execute(update(versions).where(versions.c.id == version.id).values(constraints=scrubbed))
        letters = outbox.c.meeting_id == meeting_id
        db.execute(update(outbox).where(letters, outbox.c.sent_at.is_not(None)).values(raw=b""))
    return len(joined)


def _delete_mentions(db: Connection, addresses: Collection[str]) -> None:
    unfinished = exists().where(jobs.c.message == readings.c.message, jobs.c.finished_at.is_(None))
    mentions = select(readings.c.message).where(_names(readings.c.document, addresses), ~unfinished)
    db.execute(delete(raw_mail).where(raw_mail.c.message.in_(mentions)))
    db.execute(delete(readings).where(readings.c.message.in_(mentions.correlate(None))))
    db.execute(delete(outbox).where(_names(outbox.c.recipients, addresses, '"{}"')))
    db.execute(delete(claims).where(claims.c.email.in_(addresses)))
    for column in (timeline.c.text, jobs.c.reason, job_errors.c.reason, audit.c.target):
        for address in addresses:
            blanked = {column: func.replace(column, address, ERASED)}
            db.execute(update(column.table).where(_names(column, [address])).values(blanked))
