"""The days on which a recurrence falls."""

from dataclasses import replace
from datetime import date

from sherlock.grammar import tree as t
from sherlock.grammar.days import SATURDAY, Days, unit_around


def with_weekdays(parts: tuple[t.Node, ...]) -> tuple[t.Node, ...]:
    """The parts, with their recurrences and bare weekdays made one: "fortnightly on Tuesday"."""
    repeats = [part for part in parts if isinstance(part, t.Every)]
    if not repeats or any(isinstance(part, t.Date) for part in parts):
        return parts
    named = [node for part in parts for node in _alternatives(part) if isinstance(node, t.Weekday | t.Every)]
    weekdays = {day for node in named for day in (node.weekdays if isinstance(node, t.Every) else (node.day,))}
    every = max(repeats, key=lambda repeat: (repeat.unit in t.MONTHS, repeat.interval))
    if weekdays and every.unit == "day":
        every = t.Every("week")
    rest = (part for part in parts if not any(node in named for node in _alternatives(part)))
    return (*rest, replace(every, weekdays=tuple(sorted(weekdays))))


def _alternatives(part: t.Node) -> tuple[t.Node, ...]:
    if isinstance(part, t.Range) and isinstance(part.start, t.Weekday) and isinstance(part.end, t.Weekday):
        return tuple(t.Weekday((part.start.day + n) % 7) for n in range((part.end.day - part.start.day) % 7 + 1))
    return part.parts if isinstance(part, t.AnyOf) else (part,)


def occurrences(every: t.Every, frame: Days, today: date) -> list[date]:
    """The days in a frame that a recurrence names; none where it leaves the day open, as "weekly" does."""
    from_today = frame.open and frame.start == today
    days = [day for day in frame if day > today or from_today or frame.end <= today]
    if every.unit == "day":
        return days[:: every.interval]
    if every.parity is not None:
        weekdays = every.weekdays or range(SATURDAY)
        return [day for day in days if day.weekday() in weekdays and day.isocalendar().week % 2 == every.parity]
    days = [day for day in days if day.weekday() in every.weekdays]
    if every.index is not None:
        return [day for day in days if every.index in _places_in_month(day)]
    if not days or every.unit != "week":
        return days
    first = unit_around(days[0], "week").start
    return [day for day in days if (day - first).days // 7 % every.interval == 0]


def _places_in_month(day: date) -> tuple[int, int]:
    """Which of its month's like weekdays a day is, counted from the front and from the back."""
    return (day.day + 6) // 7, -(((unit_around(day, "month").end - day).days + 6) // 7)
