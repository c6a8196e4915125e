"""Reading the audit trail. `admins.record` writes it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, or_, select

from sherlock.storage import search
from sherlock.storage.tables.people import audit

_TEXTS = audit.c.actor, audit.c.action, audit.c.target


def listed(db: Connection, words: str = "", *, before: int | None = None, limit: int) -> Sequence[Row[Any]]:
    """The lines that hold each of the `words`, newest first."""
    # SQLite's LIKE ignores letter case by itself, and a copy of each text would cost more than the comparison.
    texts = _TEXTS if db.dialect.name == "sqlite" else [func.lower(text) for text in _TEXTS]
    found = (or_(*(search.holds(text, [term]) for text in texts)) for term in search.terms(words))
    query = select(audit).where(*found).order_by(audit.c.id.desc()).limit(limit)
    return db.execute(query if before is None else query.where(audit.c.id < before)).all()


def jobs_of(db: Connection, line: int) -> list[int]:
    """The jobs that a line is about."""
    return db.scalar(select(audit.c.jobs).where(audit.c.id == line)) or []


def latest(db: Connection, actor: str) -> int | None:
    """The number of the actor's last line."""
    return db.scalar(select(audit.c.id).where(audit.c.actor == actor).order_by(audit.c.id.desc()).limit(1))
