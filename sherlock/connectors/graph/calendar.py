"""A calendar on Microsoft 365."""

from datetime import UTC, datetime, time

from sherlock.connectors.graph.client import SERVER, GraphClient, Json, item_path, property_id, tagged, user_path
from sherlock.connectors.microsoft.calendar import (
    FreeBusy,
    MicrosoftCalendar,
    Stored,
    note_of,
    slot_entries,
    working_hours,
)
from sherlock.connectors.microsoft.recurrence import WEEKDAYS, repeat_of
from sherlock.connectors.microsoft.tags import KEY, NOTE, tag
from sherlock.connectors.microsoft.zones import ClockChange, iana_name, local_times, windows_name, zone_with
from sherlock.connectors.settings import GraphSettings
from sherlock.event import Event
from sherlock.windows import Window

_SLOT_MINUTES = 15
_WEEKS = ("first", "second", "third", "fourth", "last")


class GraphCalendar(MicrosoftCalendar[str]):
    """An event's handle is its path."""

    server = SERVER

    def __init__(self, settings: GraphSettings, owner: str) -> None:
        self.client, self.owner = GraphClient(settings), owner
        self._events = f"{user_path(owner)}/events"

    def _free_busy(self, emails: list[str], period: Window) -> dict[str, FreeBusy]:
        start, end = local_times(period.start, period.end, "UTC")
        query = {
            "schedules": emails,
            "startTime": _time_json(start),
            "endTime": _time_json(end),
            "availabilityViewInterval": _SLOT_MINUTES,
        }
        answer = self.client.request("POST", f"{user_path(self.owner)}/calendar/getSchedule", json=query).json()
        known = [
            schedule for schedule in answer["value"] if schedule.get("availabilityView") and not schedule.get("error")
        ]
        found = {schedule["scheduleId"].lower(): schedule for schedule in known}
        return {email: _free_busy(found[email.lower()], period) for email in emails if email.lower() in found}

    def _lookup(self, uid: str) -> Stored[str] | None:
        query = {
            "$filter": tagged(uid),
            "$select": "start,end,attendees,isCancelled",
            "$expand": f"singleValueExtendedProperties($filter=id eq '{property_id(NOTE)}')",
        }
        for event in self.client.items(self._events, query):
            if not event["isCancelled"]:
                attendees = frozenset(attendee["emailAddress"]["address"].lower() for attendee in event["attendees"])
                note = event["singleValueExtendedProperties"][0]["value"]
                return Stored(item_path(self._events, event["id"]), _window(event), attendees, note)
        return None

    def _create(self, event: Event) -> None:
        """The transaction id stops a second event where the first is not yet in search results."""
        transaction = tag(f"{event.uid}:{event.sequence}")
        self.client.request("POST", self._events, json=_event_json(event) | {"transactionId": transaction})

    def _update(self, stored: Stored[str], event: Event) -> None:
        self.client.request("PATCH", stored.handle, json=_event_json(event))

    def _cancel(self, stored: Stored[str]) -> None:
        if stored.attendees:
            self.client.request("POST", f"{stored.handle}/cancel", json={})
        else:
            self.client.request("DELETE", stored.handle)


def _event_json(event: Event) -> Json:
    start, end = local_times(event.start, event.end, event.timezone)
    return {
        "subject": event.summary,
        "body": {"contentType": "text", "content": event.description},
        "location": {"displayName": event.location},
        "start": _time_json(start),
        "end": _time_json(end),
        "attendees": [
            {"emailAddress": {"address": a.email, "name": a.name}, "type": "optional" if a.optional else "required"}
            for a in event.attendees
            if a.email.lower() != event.organizer.lower()
        ],
        "recurrence": _recurrence_json(event.rrule, start) if event.rrule else None,
        "singleValueExtendedProperties": [
            {"id": property_id(KEY), "value": tag(event.uid)},
            {"id": property_id(NOTE), "value": note_of(event)},
        ],
    }


def _recurrence_json(rrule: str, start: datetime) -> Json:
    repeat = repeat_of(rrule, start)
    pattern: Json = {"type": repeat.kind, "interval": repeat.interval, "firstDayOfWeek": "monday"}
    if repeat.weekdays:
        pattern["daysOfWeek"] = [WEEKDAYS[day] for day in repeat.weekdays]
    if repeat.week:
        pattern["index"] = _WEEKS[repeat.week - 1]
    if repeat.day:
        pattern["dayOfMonth"] = repeat.day
    bounds: Json = {"type": "noEnd", "startDate": repeat.first.isoformat(), "recurrenceTimeZone": windows_name(start)}
    if repeat.count:
        bounds |= {"type": "numbered", "numberOfOccurrences": repeat.count}
    elif repeat.last:
        bounds |= {"type": "endDate", "endDate": repeat.last.isoformat()}
    return {"pattern": pattern, "range": bounds}


def _free_busy(schedule: Json, period: Window) -> FreeBusy:
    """Someone who is working elsewhere can still meet."""
    if items := schedule.get("scheduleItems"):
        entries = [_window(item) for item in items if item["status"] not in ("free", "workingElsewhere")]
    else:
        entries = slot_entries(schedule["availabilityView"], period.start, _SLOT_MINUTES, free="04")
    if not (work := schedule.get("workingHours")):
        return FreeBusy(entries, None, None)
    days = [WEEKDAYS.index(day) for day in work["daysOfWeek"]]
    hours = working_hours(days, time.fromisoformat(work["startTime"]), time.fromisoformat(work["endTime"]))
    return FreeBusy(entries, _zone(work["timeZone"], period.start.year), hours)


def _zone(zone: Json, year: int) -> str | None:
    if "bias" not in zone:
        return iana_name(zone["name"])
    changes = tuple(
        ClockChange(
            rule["month"],
            rule["dayOccurrence"],
            WEEKDAYS.index(rule["dayOfWeek"]),
            -zone["bias"] - rule.get("daylightBias", 0),
        )
        for rule in (zone.get("standardOffset"), zone.get("daylightOffset"))
        if rule
    )
    return zone_with(-zone["bias"], changes, year)


def _time_json(moment: datetime) -> Json:
    return {"dateTime": f"{moment:%Y-%m-%dT%H:%M:%S}", "timeZone": windows_name(moment)}


def _window(item: Json) -> Window:
    """Graph answers in UTC, since no other zone is asked for."""
    start, end = (datetime.fromisoformat(item[edge]["dateTime"]).replace(tzinfo=UTC) for edge in ("start", "end"))
    return Window(start, end)
