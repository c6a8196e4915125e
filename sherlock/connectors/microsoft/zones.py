"""IANA zones for Windows' zone names and daylight-saving rules."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta, weekday
from tzlocal.windows_tz import tz_win, win_tz

# Of zones that keep the same time all year, the one that people will recognise.
_FAMILIAR = (
    "UTC",
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Phoenix",
    "America/Los_Angeles",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Berlin",
    "Europe/Athens",
    "Europe/Moscow",
    "Africa/Johannesburg",
    "Asia/Dubai",
    "Asia/Kolkata",
    "Asia/Singapore",
    "Asia/Tokyo",
    "Australia/Sydney",
)


@dataclass(frozen=True, slots=True)
class ClockChange:
    """From the `week`th (5 is last) `weekday` (Monday is 0) of `month`, clocks are `offset` minutes ahead of UTC."""

    month: int
    week: int
    weekday: int
    offset: int

    def day(self, year: int) -> date:
        """The date of the change in that year."""
        start, nth = (31, -1) if self.week == 5 else (1, self.week)
        return date(year, self.month, 1) + relativedelta(day=start, weekday=weekday(self.weekday, nth))


def iana_name(name: str) -> str | None:
    """The IANA zone for a Windows or an IANA name."""
    return name if name in tz_win else win_tz.get(name)


@cache
def zone_with(offset: int, changes: tuple[ClockChange, ...], year: int) -> str | None:
    """A zone that follows these changes through the year, or stays `offset` minutes ahead of UTC if there are none."""
    days = sorted((change.day(year), change.offset) for change in changes if change.month)
    expected = {}
    current = days[-1][1] if days else offset
    for index in range(365):
        day = date(year, 1, 1) + timedelta(days=index)
        current = dict(days).get(day, current)
        if all(abs((day - changed).days) > 1 for changed, _ in days):
            expected[datetime(day.year, day.month, day.day, 12, tzinfo=UTC)] = timedelta(minutes=current)
    for name in (*_FAMILIAR, *win_tz.values()):
        zone = ZoneInfo(name)
        if all(noon.astimezone(zone).utcoffset() == ahead for noon, ahead in expected.items()):
            return name
    return None


def local_times(start: datetime, end: datetime, timezone: str) -> tuple[datetime, datetime]:
    """The times in `timezone`, or in UTC where Windows lacks that zone or the clocks show one of them twice."""
    zone = ZoneInfo(timezone if timezone in tz_win else "UTC")
    if any(moment.astimezone(zone).fold for moment in (start, end)):
        zone = ZoneInfo("UTC")
    return start.astimezone(zone), end.astimezone(zone)


def windows_name(moment: datetime) -> str:
    """The Windows name of the zone of a time from `local_times`."""
    return tz_win[str(moment.tzinfo)]
