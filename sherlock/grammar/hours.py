"""Finds the hours of the day that a tree names, in minutes from midnight."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sherlock.grammar import tree as t
from sherlock.grammar.problems import Problem, UnresolvedError

NOON, MIDNIGHT = 720, 1440
FIRST_MORNING_HOUR = 7  # A bare hour from 7 to 11 is in the morning.
LONGEST_NIGHT = 16 * 60  # A range that crosses midnight and lasts longer was mistyped.
LEEWAY = 120
DAY_PARTS = {
    "all day": (0, 24),
    "daytime": (9, 17),
    "morning": (8, 12),
    "early morning": (8, 10),
    "mid morning": (9.5, 11),
    "late morning": (10, 12),
    "afternoon": (12, 17),
    "early afternoon": (12, 15),
    "mid afternoon": (14, 16),
    "late afternoon": (15, 17),
    "end of day": (15, 17),
    "evening": (17, 21),
    "early evening": (17, 19),
    "mid evening": (18, 20),
    "late evening": (19, 22),
    "night": (17, 21),
    "breakfast": (7, 9),
    "lunch": (11.5, 13.5),
    "after lunch": (13, 17),
    "dinner": (18, 21),
    "after dinner": (20, 22),
}


class Hours(NamedTuple):
    """Minutes from a day's start, which may run into the next day. An `exact` time has only its start."""

    start: int
    end: int
    exact: bool = False


WHOLE_DAY = Hours(0, MIDNIGHT)


def _named(name: str) -> Hours:
    start, end = DAY_PARTS[name]
    return Hours(round(start * 60), round(end * 60))


def _readings(clock: t.Clock) -> tuple[int, ...]:
    if clock.settled:
        return (clock.hour * 60 + clock.minute,)
    early = clock.hour % 12 * 60 + clock.minute
    return early, early + NOON


@dataclass
class Dial:
    """Reads times of day. `meridiem` is a hint; `same` and `now` are what "the same time" and "this time" mean."""

    meridiem: str | None = None
    same: Hours | None = None
    now: int = 0
    problems: list[Problem] = field(default_factory=list)
    assumed: set[str] = field(default_factory=set)

    def read(self, tree: t.Node, setting: Hours | None = None) -> list[Hours]:
        """The hours that meet every part of a tree. A part of the day beside a clock time only settles am or pm."""
        parts = t.parts_of(tree)
        named = [_named(part.name) for part in parts if isinstance(part, t.DayPart) and part.name != "all day"]
        if named:
            setting = _common(named) or named[-1]
        stated = [part for part in parts if not isinstance(part, t.DayPart)]
        stated = [part for part in stated if not isinstance(part, t.Point)] or stated
        if not stated:
            return [setting if named and setting else WHOLE_DAY]
        found = self._one(stated[0], setting)
        for part in stated[1:]:
            others = self._one(part, setting or Hours(found[0].start, found[0].start + NOON))
            found = [both for ours in found for theirs in others if (both := _common([ours, theirs]))] or found
        if named and setting and all(isinstance(part, t.Bound) for part in stated):
            limits = Hours(setting.start, setting.end if setting.end <= 17 * 60 else MIDNIGHT)
            # A stated edge holds though it lies a little outside: "mornings until 12.30".
            for hours in found:
                start = hours.start if 0 < limits.start - hours.start <= LEEWAY and hours.start else limits.start
                limits = Hours(start, hours.end if 0 < hours.end - limits.end <= LEEWAY else limits.end)
            return [_common([hours, limits]) or hours for hours in found]
        return found

    def _one(self, node: t.Node, setting: Hours | None) -> list[Hours]:
        match node:
            case t.Clock():
                minute = self._clock(node, setting)
                return [Hours(minute, minute, exact=True)]
            case t.AnyOf(parts):
                return [hours for part in parts for hours in self.read(part, setting)]
            case t.Range(start, end):
                return [self._range(start, end, setting)]
            case t.Bound():
                return [self._bound(node, setting)]
            case t.Point("this time"):
                return [Hours(self.now, self.now, exact=True)]
            case t.Point("same time") if self.same:
                return [self.same]
        raise UnresolvedError("it points back to a time of day that the message does not name", "anchor")

    def _clock(self, clock: t.Clock, setting: Hours | None) -> int:
        readings = _readings(clock)
        nightly = setting is not None and setting.start >= 17 * 60
        if nightly and readings[0] < (5 if clock.settled else 3) * 60:
            return readings[0] + MIDNIGHT
        if clock.settled:
            return readings[0]
        if setting:
            return min(readings, key=lambda minute: max(setting.start - minute, minute - setting.end))
        self.assumed.add("meridiem")
        if self.meridiem and clock.hour != 12:
            return readings[self.meridiem == "pm"]
        return readings[not FIRST_MORNING_HOUR <= clock.hour < 12]

    def _bound(self, node: t.Bound, setting: Hours | None) -> Hours:
        point = self.read(node.point, setting)[0]
        if node.opens:
            return Hours(point.end if node.relation == "after" else point.start, max(MIDNIGHT, point.end + 60))
        inclusive = node.relation in ("through", "by") or node.point in (t.DayPart("end of day"), t.DayPart("all day"))
        end = point.end if inclusive else point.start
        unsettled = isinstance(node.point, t.Clock) and not node.point.settled and not setting and not self.meridiem
        return Hours(0, end + NOON if unsettled and end < 8 * 60 else end or MIDNIGHT)

    def _range(self, start: t.Node, end: t.Node, setting: Hours | None) -> Hours:
        open_start = isinstance(start, t.Clock) and not start.settled
        if isinstance(end, t.Clock) and not end.settled:
            first = self.read(start, setting)[0].start
            last = min(m for minute in _readings(end) for m in (minute, minute + MIDNIGHT, minute + 2880) if m > first)
            shift = open_start and first < 19 * 60 and last > MIDNIGHT  # "6 till 2" is an early shift.
            return Hours(first - NOON, last - NOON) if shift else Hours(first, last)
        closing = self.read(end, setting)[0]
        last = closing.start if end == t.DayPart("lunch") else closing.end
        if open_start and isinstance(start, t.Clock):
            last = last or (NOON if FIRST_MORNING_HOUR <= start.hour < 12 else MIDNIGHT)
            readings = _readings(start)
            first = max((minute for minute in readings if minute < last), default=readings[1])
        else:
            first = self.read(start, setting)[0].start % MIDNIGHT
        if last <= first:
            last += MIDNIGHT
            if last - first > LONGEST_NIGHT:
                self.problems.append(Problem("contradiction", "it ends before it starts"))
        return Hours(first, last)


def _common(group: list[Hours]) -> Hours | None:
    start, end = max(hours.start for hours in group), min(hours.end for hours in group)
    exact = any(hours.exact for hours in group)
    return Hours(start, end, exact) if start < end or (exact and start == end) else None
