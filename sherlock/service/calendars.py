"""Opens people's calendars."""

from datetime import timedelta

from sherlock.connectors.factory import domain_calendar, may_delegate, open_remote_calendar
from sherlock.connectors.interfaces import Calendar
from sherlock.service.context import Service
from sherlock.storage.calendars import BuiltinCalendar, feed_token
from sherlock.storage.database import now
from sherlock.storage.users import User


def open_calendar(service: Service, spec: str, owner: str, timezone: str) -> Calendar:
    """The calendar that a user's spec names. Use it outside any write transaction."""
    if spec == "builtin":
        return BuiltinCalendar(service.database, owner, timezone)
    return open_remote_calendar(spec, owner, timezone)


def feed_url(service: Service, owner: str, *, renew: bool = False) -> str:
    """The private address at which the owner can subscribe to their built-in calendar."""
    with service.write() as db:
        return f"{service.settings.base_url}/calendar/{feed_token(db, service.vault, owner, renew=renew)}.ics"


def domain_user(service: Service, email: str) -> User | None:
    """A profile for someone whose whole domain may delegate, in the zone that their server gives."""
    if not may_delegate(email):
        return None
    fallback = service.settings.timezone
    if not (spec := domain_calendar(email)):
        return User(email, fallback)
    schedule = open_calendar(service, spec, email, fallback).schedule(now(), now() + timedelta(minutes=1))
    return User(email, schedule.timezone or fallback, calendar=spec)
