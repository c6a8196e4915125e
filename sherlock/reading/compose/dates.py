"""Dates, and the ways between them, windows and grammar trees."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta, tzinfo

from sherlock.grammar import tree as t
from sherlock.grammar.days import DAY, MOST_DAYS
from sherlock.windows import Window, Windows, union

Dates = tuple[date, ...]

WEEK = timedelta(days=7)
WORKING_WEEK = 5  # days


def dates_of(windows: Iterable[Window]) -> Dates:
    """The dates that the windows touch, in order. Of each, only the first two years count."""
    found: set[int] = set()
    for window in windows:
        first = window.start.toordinal()
        last = first if window.exact else (window.end - timedelta.resolution).toordinal()
        found.update(range(first, min(last, first + MOST_DAYS - 1) + 1))
    return tuple(map(date.fromordinal, sorted(found)))


def merged(groups: Iterable[Iterable[date]]) -> Dates:
    """The dates of all groups, in order."""
    return tuple(sorted({day for group in groups for day in group}))


def midnight(day: date, zone: tzinfo) -> datetime:
    """The start of a day."""
    return datetime.combine(day, time(), zone)


def whole_days(dates: Sequence[date], zone: tzinfo) -> Windows:
    """The windows that dates in order fill."""
    return union(Window(midnight(first, zone), midnight(last + DAY, zone)) for first, last in _runs(dates))


def pinned(dates: Sequence[date]) -> t.Node:
    """A tree for exactly these dates, which are in order."""
    return any_of(_date(first) if first == last else t.Range(_date(first), _date(last)) for first, last in _runs(dates))


def any_of(trees: Iterable[t.Node]) -> t.Node:
    """A tree for the times of any of these."""
    parts = tuple(dict.fromkeys(trees))
    return parts[0] if len(parts) == 1 else t.AnyOf(parts)


def matches(days: t.Node, day: date) -> bool:
    """Whether a weekday or a date, as far as it is stated, is this day."""
    match days:
        case t.Weekday(number):
            return day.weekday() == number
        case t.Date(number, month, _, either_order):
            swapped = either_order and (day.month, day.day) == (number, month)
            return swapped or (day.day == number and month in (None, day.month))
        case t.Every(weekdays=weekdays):
            return day.weekday() in weekdays
        case t.AnyOf(parts):
            return any(matches(part, day) for part in parts)
    return isinstance(days, t.All) and all(matches(part, day) for part in days.parts)


def next_matching(days: t.Node, first: date) -> Dates:
    """The first day from `first` on that matches, if one does within a month."""
    return next(((day,) for step in range(32) if matches(days, day := first + step * DAY)), ())


def _date(day: date) -> t.Date:
    return t.Date(day.day, day.month, day.year)


def _runs(dates: Sequence[date]) -> list[tuple[date, date]]:
    """The first and last of each unbroken run."""
    runs: list[tuple[date, date]] = []
    for day in dates:
        first = runs.pop()[0] if runs and runs[-1][1] + DAY == day else day
        runs.append((first, day))
    return runs
