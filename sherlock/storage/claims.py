"""Claims on people's time, and holds on the times that are on offer.

A claim covers the moment before an event is written, and calendars that can't be written.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, Table, bindparam, delete, func, insert, select, union_all

from sherlock.errors import TransientError
from sherlock.storage.database import lock
from sherlock.storage.tables.claims import claims, holds
from sherlock.windows import Window


def _others(table: Table) -> Select[Any]:
    return select(*(column for column in table.c if column is not table.c.meeting_id)).where(
        table.c.email.in_(bindparam("emails", expanding=True)),
        table.c.ends_at > bindparam("start"),
        table.c.starts_at < bindparam("end"),
        table.c.meeting_id != bindparam("meeting"),
    )


_TAKEN = _others(claims)
_AWAY = _TAKEN.where(claims.c.in_person)
_BOTH = union_all(_others(holds), _TAKEN).subquery()
_CONTESTED = select(_BOTH, func.count().label("meetings")).group_by(*_BOTH.c)
_CLEAR = {table: delete(table).where(table.c.meeting_id == bindparam("meeting")) for table in (claims, holds)}


def taken(
    db: Connection, emails: Collection[str], within: Window, apart_from: str, *, in_person: bool = False
) -> dict[str, list[Window]]:
    """Each person's times that meetings other than `apart_from` have claimed, or only those `in_person`."""
    found = defaultdict(list)
    for row in db.execute(_AWAY if in_person else _TAKEN, _asking(emails, within, apart_from)):
        found[row.email].append(Window(row.starts_at, row.ends_at))
    return found


def contested(
    db: Connection, emails: Collection[str], within: Window, apart_from: str
) -> Sequence[Row[*tuple[Any, ...]]]:
    """Each time that other meetings hold or claim, with how many `meetings` do.

    It is one statement, so a hold that becomes a claim meanwhile is not missed.
    """
    return db.execute(_CONTESTED, _asking(emails, within, apart_from)).all()


def of_person(db: Connection, email: str, within: Window) -> list[tuple[str, Window]]:
    """Each claim on someone's time, with its meeting's id."""
    theirs = claims.c.email == email, claims.c.ends_at > within.start, claims.c.starts_at < within.end
    return [(row.meeting_id, Window(row.starts_at, row.ends_at)) for row in db.execute(select(claims).where(*theirs))]


def ensure_free(db: Connection, meeting_id: str, emails: Collection[str], windows: Sequence[Window]) -> None:
    """Keep other meetings from claiming until the transaction ends, or raise `TransientError` if one was quicker."""
    lock(db, "claims")
    others = taken(db, emails, Window(windows[0].start, windows[-1].end), meeting_id)
    if any(window.overlaps(other) for theirs in others.values() for other in theirs for window in windows):
        raise TransientError("Another meeting took the time first.", retry_after=0)


def replace(
    db: Connection, meeting_id: str, emails: Collection[str], windows: Sequence[Window], *, in_person: bool = False
) -> None:
    """Make these the meeting's only claims."""
    _replace(db, claims, meeting_id, emails, windows, in_person)


def hold(
    db: Connection, meeting_id: str, emails: Collection[str], windows: Sequence[Window], *, in_person: bool = False
) -> None:
    """Make these the meeting's only holds."""
    _replace(db, holds, meeting_id, emails, windows, in_person)


def _asking(emails: Collection[str], within: Window, apart_from: str) -> dict[str, object]:
    return {"emails": list(emails), "start": within.start, "end": within.end, "meeting": apart_from}


def _replace(
    db: Connection, table: Table, meeting_id: str, emails: Collection[str], windows: Sequence[Window], in_person: bool
) -> None:
    db.execute(_CLEAR[table], {"meeting": meeting_id})
    same = {"meeting_id": meeting_id, "in_person": in_person}
    if rows := [same | {"email": email, "starts_at": w.start, "ends_at": w.end} for email in emails for w in windows]:
        db.execute(insert(table), rows)
