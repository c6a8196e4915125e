"""A calendar on Exchange."""

from datetime import UTC, datetime, time, timedelta
from typing import Any

from exchangelib import Attendee, CalendarItem, EWSDateTime, Mailbox, recurrence
from exchangelib.folders import Calendar
from exchangelib.items import SEND_TO_ALL_AND_SAVE_COPY
from exchangelib.properties import FreeBusyView, TimeZone

from sherlock.connectors.ews.client import SERVER, checked, known_folder, open_account, reporting
from sherlock.connectors.microsoft.calendar import (
    FreeBusy,
    MicrosoftCalendar,
    Stored,
    note_of,
    slot_entries,
    working_hours,
)
from sherlock.connectors.microsoft.recurrence import repeat_of
from sherlock.connectors.microsoft.tags import tag
from sherlock.connectors.microsoft.zones import ClockChange, local_times, zone_with
from sherlock.connectors.settings import EwsSettings
from sherlock.event import Event
from sherlock.windows import Window

_SLOT_MINUTES = 15
_NO_DATA = "4"
_READ = ("start", "end", "is_cancelled", "required_attendees", "optional_attendees", "recurrence", "sherlock_note")


class EwsCalendar(MicrosoftCalendar[CalendarItem]):
    """An event's handle is exchangelib's item."""

    server = SERVER

    def __init__(self, settings: EwsSettings, owner: str) -> None:
        self.account, self.owner = open_account(settings, owner), owner
        self._folder = known_folder(self.account, Calendar)

    def _free_busy(self, emails: list[str], period: Window) -> dict[str, FreeBusy]:
        start, end = map(EWSDateTime.from_datetime, local_times(period.start, period.end, "UTC"))
        people = [(email, "Required", False) for email in emails]
        with reporting():
            views = list(self.account.protocol.get_free_busy_info(people, start, end, _SLOT_MINUTES, "FreeBusyMerged"))
        return {email: _free_busy(view, period) for email, view in zip(emails, views, strict=True) if _has_data(view)}

    def _lookup(self, uid: str) -> Stored[CalendarItem] | None:
        with reporting():
            items = [checked(item) for item in self._folder.filter(sherlock_key=tag(uid)).only(*_READ)]
        for item in items:
            if not item.is_cancelled:
                guests = [*(item.required_attendees or ()), *(item.optional_attendees or ())]
                attendees = frozenset(guest.mailbox.email_address.lower() for guest in guests)
                return Stored(item, _window(item), attendees, item.sherlock_note)
        return None

    def _create(self, event: Event) -> None:
        item = CalendarItem(account=self.account, folder=self._folder, sherlock_key=tag(event.uid), **_fields(event))
        with reporting():
            item.save(send_meeting_invitations=SEND_TO_ALL_AND_SAVE_COPY)

    def _update(self, stored: Stored[CalendarItem], event: Event) -> None:
        old, fields = stored.handle, _fields(event)
        item = CalendarItem(account=self.account, id=old.id, changekey=old.changekey, **fields)
        changed = [name for name in fields if name != "recurrence" or event.rrule or old.recurrence]
        with reporting():
            item.save(update_fields=changed, send_meeting_invitations=SEND_TO_ALL_AND_SAVE_COPY)

    def _cancel(self, stored: Stored[CalendarItem]) -> None:
        with reporting():
            stored.handle.delete(send_meeting_cancellations=SEND_TO_ALL_AND_SAVE_COPY)


def _fields(event: Event) -> dict[str, Any]:
    start, end = local_times(event.start, event.end, event.timezone)
    guests = [guest for guest in event.attendees if guest.email.lower() != event.organizer.lower()]

    def invited(*, optional: bool) -> list[Attendee] | None:
        mailboxes = [
            Mailbox(name=g.name[:255] or None, email_address=g.email) for g in guests if g.optional == optional
        ]
        return [Attendee(mailbox=mailbox) for mailbox in mailboxes] or None

    return {
        "subject": event.summary[:255],
        "body": event.description or None,
        "location": event.location or None,
        "start": EWSDateTime.from_datetime(start),
        "end": EWSDateTime.from_datetime(end),
        "required_attendees": invited(optional=False),
        "optional_attendees": invited(optional=True),
        "recurrence": _recurrence(event.rrule, start) if event.rrule else None,
        "sherlock_note": note_of(event),
    }


def _recurrence(rrule: str, start: datetime) -> recurrence.Recurrence:
    repeat = repeat_of(rrule, start)
    weekdays = [day + 1 for day in repeat.weekdays]
    match repeat.kind:
        case "daily":
            pattern = recurrence.DailyPattern(interval=repeat.interval)
        case "weekly":
            pattern = recurrence.WeeklyPattern(interval=repeat.interval, weekdays=weekdays)
        case "absoluteMonthly":
            pattern = recurrence.AbsoluteMonthlyPattern(interval=repeat.interval, day_of_month=repeat.day)
        case "relativeMonthly":
            pattern = recurrence.RelativeMonthlyPattern(
                interval=repeat.interval, weekday=weekdays[0], week_number=repeat.week
            )
    return recurrence.Recurrence(pattern=pattern, start=repeat.first, end=repeat.last, number=repeat.count)


def _has_data(view: FreeBusyView | Exception) -> bool:
    if isinstance(view, Exception) or view.view_type == "None":
        return False
    return bool(view.calendar_events) or set(view.merged or "") != {_NO_DATA}


def _free_busy(view: FreeBusyView, period: Window) -> FreeBusy:
    """Someone who is working elsewhere can still meet. A stretch with no data is not free."""
    if view.calendar_events:
        entries = [_window(e) for e in view.calendar_events if e.busy_type not in ("Free", "WorkingElsewhere")]
    else:
        entries = slot_entries(view.merged or "", period.start, _SLOT_MINUTES, free="0")
    if not view.working_hours or not view.working_hours_timezone:
        return FreeBusy(entries, None, None)
    work = view.working_hours[0]
    hours = working_hours([day - 1 for day in work.weekdays], work.start, work.end)
    return FreeBusy(entries, _zone(view.working_hours_timezone, period.start.year), hours)


def _zone(zone: TimeZone, year: int) -> str | None:
    """Exchange gives a person's zone as its rules, with no name."""
    changes = tuple(
        ClockChange(rule.iso_month, rule.occurrence, rule.weekday - 1, -zone.bias - rule.bias)
        for rule in (zone.standard_time, zone.daylight_time)
        if rule
    )
    return zone_with(-zone.bias, changes, year)


def _window(item: Any) -> Window:
    """A meeting that its owner made all-day has dates, which are read as whole UTC days."""
    if not isinstance(item.start, datetime):
        start = datetime.combine(item.start, time(), UTC)
        return Window(start, start + (item.end - item.start) + timedelta(days=1))
    return Window(
        datetime.fromtimestamp(item.start.timestamp(), UTC), datetime.fromtimestamp(item.end.timestamp(), UTC)
    )
