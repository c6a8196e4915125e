"""What a user has on, and when they are free."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sherlock.scheduling.meeting import Meeting
from sherlock.scheduling.preferences import Preferences
from sherlock.scheduling.slots import week
from sherlock.scheduling.slots.rules import LOOK_AHEAD
from sherlock.windows import Window, Windows, intersect, stretches, subtract

USUAL = timedelta(days=7)
LONGEST = timedelta(days=31)
SHORTEST_GAP = 15


@dataclass(frozen=True, slots=True)
class Item:
    """A `meeting` of the assistant's, a block with its `label`, or else a time at which the calendar is busy."""

    window: Window
    meeting: Meeting | None = None
    label: str | None = None


def in_view(asked: Windows, now: datetime, zone: ZoneInfo) -> Windows:
    """The times to report on: those asked for, up to a limit, or else the coming week."""
    today = datetime.combine(now.astimezone(zone).date(), time(), zone)
    if not asked:
        return (Window(now, today + USUAL),)
    start = asked[0].start
    reach = Window(start, start + (USUAL if asked[-1].open else LONGEST))
    return tuple(filter(reach.overlaps, asked)) if all(w.exact for w in asked) else intersect(stretches(asked), [reach])


def items(view: Windows, booked: Sequence[Item], busy: Windows, wishes: Preferences) -> list[Item]:
    """All that touches the view, in order. Busy times that the meetings and blocks account for are not told twice."""
    known = [*booked, *(Item(block.window, label=block.label) for block in wishes.blocks)]
    others = (Item(window) for window in subtract(busy, [item.window for item in known]))
    found = (item for item in (*known, *others) if any(map(item.window.overlaps, view)))
    return sorted(found, key=lambda item: (item.window.start, item.window.end))


def free(view: Windows, taken: Sequence[Item], wishes: Preferences, home: ZoneInfo, minutes: int | None) -> Windows:
    """The gaps in the user's usual hours or, if they asked about none of those, in the times that they asked about."""
    around = Window(view[0].start - timedelta(days=1), view[-1].end + timedelta(days=1))
    usual = _laid_out(week.usual(wishes), wishes, home, around)
    gaps = subtract(intersect(stretches(view), usual) or stretches(view), [item.window for item in taken])
    return tuple(gap for gap in gaps if gap.end - gap.start >= timedelta(minutes=minutes or SHORTEST_GAP))


def newly_closed(before: Preferences, after: Preferences, now: datetime, home: ZoneInfo) -> Windows:
    """The coming hours that were usual ones before a change of rules, and no longer are."""
    return _laid_out(week.usual(before) & ~week.usual(after), after, home, Window(now, now + LOOK_AHEAD))


def _laid_out(hours: week.Week, wishes: Preferences, home: ZoneInfo, within: Window) -> Windows:
    spans = week.laid_out(hours, wishes, home, dates(within, home))
    return tuple(Window(datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end, UTC)) for start, end in spans)


def dates(window: Window, zone: ZoneInfo) -> list[date]:
    """The local dates that a window touches."""
    first, last = (edge.astimezone(zone).date() for edge in (window.start, window.end - timedelta.resolution))
    return [first + timedelta(days=count) for count in range((last - first).days + 1)]
