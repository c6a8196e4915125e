"""The built-in calendar: events in the database, and a private feed of them."""

import secrets
from datetime import datetime
from typing import Any

import icalendar
from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, delete, select, union_all

from sherlock.connectors.busy import occurrences
from sherlock.connectors.interfaces import Calendar, Entry, Schedule
from sherlock.event import Event
from sherlock.mail.invitations import calendar_of
from sherlock.storage.database import Database, now, upsert
from sherlock.storage.tables.calendars import calendar_events as events
from sherlock.storage.tables.calendars import calendar_feeds as feeds
from sherlock.vault import Vault, token_digest
from sherlock.windows import Window, intersect

_EVENT = TypeAdapter(Event)
_OTHERS = select(events.c.starts_at, events.c.ends_at, events.c.event).where(
    events.c.owner == bindparam("whose"), events.c.uid != bindparam("own")
)
_NEAR = union_all(
    _OTHERS.where(events.c.ends_at > bindparam("start"), events.c.starts_at < bindparam("end")),
    _OTHERS.where(events.c.ends_at.is_(None)),
).order_by("ends_at")


class BuiltinCalendar(Calendar):
    """Each call is a transaction of its own, so make none inside another."""

    def __init__(self, database: Database, owner: str, timezone: str) -> None:
        self.database, self.owner, self.timezone = database, owner.lower(), timezone

    def schedule(self, start: datetime, end: datetime, ignoring: str | None = None) -> Schedule:
        within = Window(start, end)
        with self.database.read() as db:
            stored = db.execute(_NEAR, {"whose": self.owner, "own": ignoring or "", "start": start, "end": end}).all()
        firm = [(at, until, event) for at, until, event in stored if not (event.get("tentative") or event.get("free"))]
        # The columns are all in UTC, and so compare many times faster than the events' own times.
        single, series = [Window(at, until) for at, until, _ in firm if until], [e for _, until, e in firm if not until]
        repeated = (window for event in series for window in occurrences(_EVENT.validate_python(event), within))
        return Schedule(intersect([*single, *repeated], [within]))

    def put(self, event: Event) -> Entry:
        with self.database.write() as db:
            row = row_of(self.owner, event)
            db.execute(upsert(db, events).on_conflict_do_update(index_elements=["owner", "uid"], set_=row), row)
        return Entry(event.window)

    def cancel(self, uid: str) -> None:
        with self.database.write() as db:
            db.execute(delete(events).where(events.c.owner == self.owner, events.c.uid == uid))

    def entry(self, uid: str) -> Entry | None:
        with self.database.read() as db:
            stored = db.scalar(select(events.c.event).where(events.c.owner == self.owner, events.c.uid == uid))
        return Entry(Window.from_json(stored)) if stored else None

    def check(self) -> str:
        return f"{self.owner} uses the built-in calendar."


def row_of(owner: str, event: Event) -> dict[str, Any]:
    """An event's row of `calendar_events`."""
    return {
        "owner": owner,
        "uid": event.uid,
        "starts_at": None if event.rrule else event.start,
        "ends_at": None if event.rrule else event.end,
        "changed_at": now(),
        "event": _EVENT.dump_python(event, mode="json"),
    }


def feed_token(db: Connection, vault: Vault, owner: str, *, renew: bool = False) -> str:
    """The secret in the address of the owner's feed. A renewed one ends access through the last."""
    owner, token = owner.lower(), secrets.token_urlsafe(32)
    if renew:
        end_feed(db, owner)
    row = {"owner": owner, "token_digest": token_digest(token), "sealed_token": vault.seal(token)}
    db.execute(upsert(db, feeds).on_conflict_do_nothing(), row)
    return vault.unseal(db.execute(select(feeds.c.sealed_token).where(feeds.c.owner == owner)).scalar_one())


def end_feed(db: Connection, owner: str) -> None:
    """Close the address of the owner's feed."""
    db.execute(delete(feeds).where(feeds.c.owner == owner))


def feed_owner(db: Connection, token: str) -> str | None:
    """Whose feed the token opens."""
    return db.scalar(select(feeds.c.owner).where(feeds.c.token_digest == token_digest(token)))


def feed(db: Connection, owner: str) -> bytes:
    """The owner's events as one iCalendar file."""
    calendar = icalendar.Calendar.new(name="Sherlock", prodid="-//Sherlock//Calendar feed//EN", uid=owner)
    zones: dict[str, icalendar.Timezone] = {}
    rows = db.execute(select(events).where(events.c.owner == owner).order_by(events.c.uid))
    documents = [calendar_of(_EVENT.validate_python(row.event), stamp=row.changed_at) for row in rows]
    for document in documents:
        zones |= {zone.tz_name: zone for zone in document.timezones}
    for component in (*zones.values(), *(event for document in documents for event in document.events)):
        calendar.add_component(component)
    return calendar.to_ical()
