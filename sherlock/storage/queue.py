"""The retry queue: a view of the jobs that failed, are held, or wait for another try."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, Row, case, exists, or_, select, text, update

from sherlock.storage import admins
from sherlock.storage.database import now, storable
from sherlock.storage.jobs import wake_after_commit
from sherlock.storage.tables.jobs import STUCK, job_errors, jobs
from sherlock.storage.tables.mail import messages, readings

State = Literal["retrying", "failed", "held"]
MAX_ID = 2**63 - 1


class Entry(BaseModel):
    """A job in the retry queue. `message` is the stored mail's number, and `message_id` its Message-ID."""

    id: int
    state: str
    stage: str
    cause: str | None
    reason: str | None
    attempts: int
    next_try: datetime | None
    created_at: datetime
    meeting_id: str | None
    message: int | None
    message_id: str | None
    sender: str | None
    subject: str | None


_ENTRIES = select(
    *(jobs.c[name] for name in Entry.model_fields if name in jobs.c),
    case((jobs.c.state == "retrying", jobs.c.due_at)).label("next_try"),
    messages.c.message_id,
    messages.c.sender,
    messages.c.subject,
).select_from(jobs.outerjoin(messages))


def listed(
    db: Connection,
    *,
    state: str | None = None,
    stage: str | None = None,
    cause: str | None = None,
    search: str | None = None,
    before: int | None = None,
    limit: int | None = None,
) -> list[Entry]:
    """Entries, newest first. `search` looks in the sender, subject, Message-ID and reason."""
    query = _ENTRIES.where(text(STUCK)).order_by(jobs.c.id.desc()).limit(limit)
    for column, value in ((jobs.c.state, state), (jobs.c.stage, stage), (jobs.c.cause, cause)):
        if value:
            query = query.where(column == storable(value))
    if search:
        columns = messages.c.sender, messages.c.subject, messages.c.message_id, jobs.c.reason
        query = query.where(or_(*(column.icontains(storable(search), autoescape=True) for column in columns)))
    if before is not None:
        query = query.where(jobs.c.id < before)
    return [Entry(**row._mapping) for row in db.execute(query)]


def get(db: Connection, job_id: int) -> Entry | None:
    """One job, in whatever state."""
    row = db.execute(_ENTRIES.where(_among([job_id]))).first()
    return Entry(**row._mapping) if row else None


def history(db: Connection, job_id: int) -> Sequence[Row[Any, Any, Any]]:
    """`(at, stage, reason)` of each try that went wrong, oldest first."""
    columns = job_errors.c.at, job_errors.c.stage, job_errors.c.reason
    return db.execute(select(*columns).where(job_errors.c.job == job_id).order_by(job_errors.c.id)).all()


def retry(db: Connection, ids: Iterable[int], actor: str) -> list[int]:
    """Run entries again, and return the ids of those that were in the queue.

    Mail starts again at the read stage, since its sender's zone or standing may have changed, unless a person has
    released its reading.
    """
    return _settle(db, ids, actor, "retry", **_afresh())


def run_again(db: Connection, ids: Sequence[int]) -> None:
    """Start held or finished jobs over, as `retry` does, but on nobody's order."""
    if ids:
        for stage in db.scalars(update(jobs).where(_among(ids)).values(_afresh()).returning(jobs.c.stage)).all():
            wake_after_commit(db, stage)


def discard(db: Connection, ids: Iterable[int], actor: str) -> list[int]:
    """Give entries up, and return the ids of those that were in the queue."""
    return _settle(db, ids, actor, "discard", state="discarded", finished_at=now())


def _afresh() -> dict[str, Any]:
    released = exists().where(readings.c.message == jobs.c.message, readings.c.corrected_by.is_not(None))
    stage = case(((jobs.c.stage == "decide") & ~released, "read"), else_=jobs.c.stage)
    return {"state": "waiting", "stage": stage, "attempts": 0, "crashes": 0, "due_at": now(), "finished_at": None}


def _settle(db: Connection, ids: Iterable[int], actor: str, action: str, **columns: Any) -> list[int]:
    wanted, settled = sorted(set(ids)), []
    for start in range(0, len(wanted), 1000):
        statement = update(jobs).where(text(STUCK), _among(wanted[start : start + 1000])).values(columns)
        for row in db.execute(statement.returning(jobs.c.id, jobs.c.stage)).all():
            settled.append(row.id)
            admins.record(db, actor, action, f"job {row.id}")
            wake_after_commit(db, row.stage)
    return sorted(settled)


def _among(ids: Iterable[int]) -> ColumnElement[bool]:
    return jobs.c.id.in_([job_id for job_id in ids if 0 < job_id <= MAX_ID])
