"""A calendar published at a URL, as Google, Outlook and iCloud offer. It is only read, for busy times."""

import re
from datetime import datetime
from urllib.parse import urlsplit

import icalendar
import requests

from sherlock.connectors.busy import read_calendar, schedule_from
from sherlock.connectors.http import reaching, require_success
from sherlock.connectors.interfaces import Calendar, Schedule
from sherlock.connectors.settings import TIMEOUT_SECONDS
from sherlock.errors import SherlockError
from sherlock.event import Event
from sherlock.windows import Window

MAX_MEGABYTES = 50


class IcsCalendar(Calendar):
    """Fetched afresh for every question, so that the check before a booking sees the latest copy."""

    writable = False

    def __init__(self, url: str, owner: str, timezone: str) -> None:
        self.url = re.sub(r"(?i)^webcals?:", "https:", url)
        self.owner, self.timezone = owner, timezone
        self.server = f"The calendar of {owner} at {urlsplit(url).hostname}"

    def schedule(self, start: datetime, end: datetime, ignoring: str | None = None) -> Schedule:
        return schedule_from([self._fetch()], Window(start, end), self.owner, self.timezone, ignoring)

    def put(self, event: Event) -> None:
        raise self._read_only()

    def cancel(self, uid: str) -> None:
        raise self._read_only()

    def find(self, uid: str) -> Window | None:
        """Published calendars lag and may hide UIDs, so an absent event proves nothing."""
        raise self._read_only()

    def check(self) -> str:
        return f"{self.server} has {len(self._fetch().events)} events, and is read-only."

    def _fetch(self) -> icalendar.Calendar:
        data = bytearray()
        with reaching(self.server), requests.get(self.url, timeout=TIMEOUT_SECONDS, stream=True) as response:
            require_success(self.server, response, "Publish the calendar again and register its new address.")
            for chunk in response.iter_content(1 << 16):
                data += chunk
                if len(data) > MAX_MEGABYTES << 20:
                    raise SherlockError(f"{self.server} is larger than the limit of {MAX_MEGABYTES} MB.")
        return read_calendar(bytes(data), self.server)

    def _read_only(self) -> SherlockError:
        return SherlockError(f"{self.server} only gives busy times. Meetings reach it as invitations.")
