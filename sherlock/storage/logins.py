"""Admins' sessions, and the limits on guessing their passwords. Both are counters that the sweeper expires."""

import secrets
from datetime import timedelta

from sqlalchemy import Connection, delete, select

from sherlock.storage import admins, state
from sherlock.storage.database import now
from sherlock.storage.tables.state import counters
from sherlock.vault import token_digest

SESSION = timedelta(hours=12)
PAUSE = timedelta(minutes=15)
TRIES = 10  # For one name from one address.
WIDE_TRIES = 100  # For one name from anywhere, and for any names from one address.


def open_session(db: Connection, name: str) -> str:
    """Start a session, and return its token."""
    token = secrets.token_hex(32)
    state.count(db, _session(db, name, token), 1, now() + SESSION)
    return token


def is_open(db: Connection, name: str, token: str) -> bool:
    """Whether the session goes on. It ends with a sign-out, a new password or the removal of the login."""
    live = select(counters.c.name).where(counters.c.name == _session(db, name, token), counters.c.expires_at > now())
    return db.scalar(live) is not None


def close_session(db: Connection, name: str, token: str) -> None:
    db.execute(delete(counters).where(counters.c.name == _session(db, name, token)))


def may_try(db: Connection, name: str, address: str) -> bool:
    """Count a try, and say whether it is within the limits. Counting comes first, so parallel tries gain nothing."""
    limits, moment = _limits(name, address), now()
    db.execute(delete(counters).where(counters.c.name.in_(limits), counters.c.expires_at <= moment))
    return all(state.count(db, counter, 1, moment + PAUSE) <= most for counter, most in limits.items())


def forgive(db: Connection, name: str, address: str) -> None:
    """Take back the try that turned out right."""
    for counter in _limits(name, address):
        state.count(db, counter, -1, now() + PAUSE)


def _limits(name: str, address: str) -> dict[str, int]:
    return {
        _counter("tries", None, address): WIDE_TRIES,
        _counter("tries", name, address): TRIES,
        _counter("tries", name, None): WIDE_TRIES,
    }


def _session(db: Connection, name: str, token: str) -> str:
    return _counter("session", name, token, admins.password_hash(db, name))


def _counter(kind: str, *parts: str | None) -> str:
    return f"{kind}:{token_digest(ascii(parts))}"
