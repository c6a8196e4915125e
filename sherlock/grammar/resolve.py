"""Turns a tree into windows, day by day in the zone that it is told in."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cached_property
from itertools import groupby
from typing import Literal
from zoneinfo import ZoneInfo

from sherlock.grammar import tree as t
from sherlock.grammar import zones
from sherlock.grammar.calendar import Calendar
from sherlock.grammar.days import DAY, Days, hull, one_day
from sherlock.grammar.facets import facet, facets
from sherlock.grammar.hours import MIDNIGHT, WHOLE_DAY, Dial, Hours
from sherlock.grammar.problems import Problem, UnresolvedError
from sherlock.windows import DEFAULT_MINUTES, Window, fixed, intersect, union

__all__ = ["Context", "Problem", "Resolved", "resolve"]

HORIZON_DAYS = 90
GRACE_MINUTES = 15  # A start that passed this lately is still today's.
_THEN = t.Point("then")


@dataclass(frozen=True)
class Context:
    """All that a tree's meaning depends on.

    `sent` is local time in `timezone` unless it has a zone of its own. `anchor` is what "that day" and "the same
    time" point to, `meridiem` settles a bare hour, and `your_timezone` is the reader's. An exact window lasts
    `minutes`. With `today_counts`, "Tuesday" on a Tuesday is today. Open ends are cut after `horizon_days`.
    """

    sent: datetime
    timezone: str
    locale: str | None = None
    anchor: tuple[Window, ...] = ()
    meridiem: Literal["am", "pm"] | None = None
    your_timezone: str | None = None
    minutes: int = DEFAULT_MINUTES
    today_counts: bool = False
    horizon_days: int = HORIZON_DAYS

    @property
    def zone(self) -> ZoneInfo:
        """The sender's zone."""
        return ZoneInfo(self.timezone)

    @cached_property
    def now(self) -> datetime:
        """The moment of sending, with the sender's offset."""
        return fixed(self.sent if self.sent.tzinfo else self.sent.replace(tzinfo=self.zone), self.zone)

    def calendar(self) -> Calendar:
        """A reader of days as the sender sees them."""
        anchor = None
        if self.anchor:
            first = min(window.start for window in self.anchor).astimezone(self.zone).date()
            last = (max(window.end for window in self.anchor) - timedelta(seconds=1)).astimezone(self.zone).date()
            anchor = one_day(first) if first == last else Days(first, last + DAY)
        country = zones.country(self.locale, self.timezone)
        return Calendar(self.now.date(), country, anchor, 1, self.today_counts, self.horizon_days)

    def dial(self) -> Dial:
        """A reader of times of day as the sender sees them."""
        same = None
        if self.anchor:
            window = self.anchor[0].in_zone(self.zone)
            start = window.start.hour * 60 + window.start.minute
            length = 0 if window.exact else round((window.end - window.start).total_seconds() / 60)
            same = Hours(start, start + length, window.exact) if length < MIDNIGHT - 60 else None
        return Dial(self.meridiem, same, self.now.hour * 60 + self.now.minute)


@dataclass(frozen=True, slots=True)
class Resolved:
    """A tree's windows, with the sender's offsets. `assumed` may hold "day", "meridiem", "order" and "zone"."""

    windows: tuple[Window, ...]
    problems: tuple[Problem, ...] = ()
    assumed: frozenset[str] = frozenset()


def resolve(tree: t.Node, context: Context) -> Resolved:
    """The windows that a tree names. It never raises: a tree that names no time has a problem and no windows."""
    resolver = _Resolver(context)
    windows: tuple[Window, ...] = ()
    try:
        windows = union(resolver.windows(tree, context.zone))
        if not windows:
            raise UnresolvedError("it leaves no time")
    except UnresolvedError as error:
        resolver.problems.append(error.problem)
    except (OverflowError, ValueError):  # The date lies outside the years 1 to 9999.
        resolver.problems.append(Problem("unresolved", "it lies too far off"))
    now = resolver.now
    if windows and windows[-1].end <= now:
        resolver.problems.append(Problem("past", "it lies in the past"))
    elif windows and windows[0].start < now:
        ahead = (window for window in windows if window.end > now)
        windows = tuple(w if w.exact or w.start >= now else replace(w, start=now) for w in ahead)
    return Resolved(windows, tuple(dict.fromkeys(resolver.problems)), frozenset(resolver.assumed))


class _Resolver:
    def __init__(self, context: Context) -> None:
        self.context, self.home, self.now = context, context.zone, context.now
        self.calendar, self.dial = context.calendar(), context.dial()
        self.problems = self.dial.problems = self.calendar.problems
        self.assumed = self.dial.assumed = self.calendar.assumed

    def windows(self, tree: t.Node, zone: tzinfo, frame: Days | None = None) -> list[Window]:
        """The windows of a tree whose times are told in `zone`, unless it names another."""
        if isinstance(tree, t.AnyOf) and facet(tree) == "moment":
            return [window for part in tree.parts for window in self.windows(part, zone, frame)]
        found = facets(tree)
        notes = t.parts_of(found.zone) if found.zone else ()
        zone = next((self._zone(note) for note in notes if isinstance(note, t.Zone)), zone)
        days = t.combine(found.period, found.day) if found.period or found.day else None
        if found.moment:
            return self._with_moment(found.moment, days, found.time, zone)
        if (
            days
            and not found.time
            and not self._is_another_weekday(found.day)
            and (around := self._around_anchor(t.parts_of(days)[0]))
        ):
            return around
        if not days and not found.time:
            raise UnresolvedError("it is a length of time" if found.duration else "it names no time")
        hours = self.dial.read(found.time) if found.time else [WHOLE_DAY]
        if hours == [WHOLE_DAY]:
            zone = self.home
        if days is None and found.time and any(isinstance(n, t.DayPart) and n.habitual for n in t.walk(found.time)):
            days = t.Point("any day")
        if isinstance(found.time, t.Point) and isinstance(days, t.Period) and days.unit == "week":
            like = self.calendar.run(_THEN if found.time.name == "same time" else t.Period("day"))
            days = t.combine(days, t.Weekday(like.start.weekday()))
        runs = self.calendar.locate(days, frame) if days else [frame or one_day(self._coming_day(hours[0], zone))]
        windows = [window for run in runs for window in self._laid_out(run, hours, zone)]
        for note in notes:
            if isinstance(note, t.Echo) and windows:
                self._check_echo(note, windows[0])
        return windows

    def _zone(self, node: t.Zone) -> tzinfo:
        context = self.context
        zone = zones.find_zone(node.name, context.timezone, self.calendar.country, context.your_timezone)
        if zone is None:
            name = f"{node.name} time" if node.name in zones.THEIRS else node.name
            self.problems.append(Problem("zone", f'the time zone "{name}" is unknown'))
            self.assumed.add("zone")
        return zone or self.home

    def _check_echo(self, echo: t.Echo, window: Window) -> None:
        zone = zones.find_zone(echo.zone.name, self.context.timezone, self.calendar.country)
        if zone and isinstance(echo.time, t.Clock):
            there = window.start.astimezone(zone)
            if (there.hour % 12, there.minute) != (echo.time.hour % 12, echo.time.minute):
                reason = f"its two zones disagree: the first time is {there:%H:%M} in the second zone"
                self.problems.append(Problem("contradiction", reason))

    def _coming_day(self, hours: Hours, zone: tzinfo) -> date:
        self.assumed.add("day")
        today = self.now.astimezone(zone).date()
        return today if self._instant(today, hours.end + GRACE_MINUTES * hours.exact, zone) > self.now else today + DAY

    def _instant(self, day: date, minute: int, zone: tzinfo, checked: bool = False) -> datetime:
        wall = datetime.combine(day, time(), zone) + timedelta(minutes=minute)
        if checked and wall.utcoffset() != wall.replace(fold=1).utcoffset():
            skipped = wall.astimezone(UTC).astimezone(zone).time() != wall.time()
            fate = "is skipped" if skipped else "comes twice"
            self.problems.append(Problem("clock_change", f"{wall:%H:%M} {fate} on {day}, when the clocks change"))
        return fixed(wall, self.home)

    def _window(self, day: date, hours: Hours, zone: tzinfo, is_open: bool = False) -> Window:
        start = self._instant(day, hours.start, zone, checked=hours.start > 0)
        if hours.exact:
            return Window(start, fixed(start + timedelta(minutes=self.context.minutes), self.home), True, is_open)
        return Window(start, self._instant(day, hours.end, zone, checked=hours.end != MIDNIGHT), False, is_open)

    def _laid_out(self, run: Days, hours: list[Hours], zone: tzinfo) -> list[Window]:
        if hours == [WHOLE_DAY] and run.unit not in ("week", "workdays"):
            return [Window(self._instant(run.start, 0, zone), self._instant(run.end, 0, zone), open=run.open)]
        days = run.offered() or list(run)
        if hours != [WHOLE_DAY]:
            return [self._window(day, span, zone, run.open) for day in days for span in hours]
        weeks = [list(week) for _, week in groupby(days, key=lambda day: day.isocalendar().week)]
        return [self._window(week[0], Hours(0, MIDNIGHT * len(week)), zone, run.open) for week in weeks]

    def _is_another_weekday(self, day: t.Node | None) -> bool:
        anchor = self.calendar.anchor
        return isinstance(day, t.Weekday) and anchor is not None and day.day != anchor.start.weekday()

    def _around_anchor(self, days: t.Node) -> list[Window]:
        """The windows of "that time" and "after that", where they point to a time of day."""
        if days == _THEN:
            return list(self.context.anchor)
        if not (isinstance(days, t.Bound) and days.point == _THEN and self.dial.same and self.calendar.anchor):
            return []
        first, last = self.context.anchor[0], self.context.anchor[-1]
        if days.opens:
            end = self._instant(self.calendar.anchor.end, 0, self.home)
            return [Window(last.end if days.relation == "after" else first.start, end)]
        return [Window(self._instant(self.calendar.anchor.start, 0, self.home), first.start)]

    def _with_moment(self, moment: t.Node, days: t.Node | None, clock: t.Node | None, zone: tzinfo) -> list[Window]:
        frame = hull(self.calendar.locate(days)) if days else None
        first, *others = (self._moment(part, zone, frame) for part in t.parts_of(moment))
        if clock and not days:
            span = Days(first[0].start.date(), first[-1].end.date() + DAY)
            others.append(self.windows(clock, zone, span))
        elif days:
            others.append(self.windows(t.combine(days, clock), zone))
        for other in others:
            first = list(intersect(first, other)) or first
        return first

    def _moment(self, node: t.Node, zone: tzinfo, frame: Days | None) -> list[Window]:
        now, length = self.now, timedelta(minutes=self.context.minutes)
        match node:
            case t.Offset(span, sign, base):
                windows = self.windows(base, zone, frame)
                past = windows[0].start.minute if node.from_hour and windows else 0
                shift = timedelta(minutes=sign * (span.minutes or 0) - past)
                return [replace(w, start=w.start + shift, end=w.end + shift).in_zone(self.home) for w in windows]
            case t.Stretch(span, sign):
                other = fixed(now + timedelta(minutes=sign * (span.minutes or 0)), self.home)
                return [Window(min(now, other), max(now, other))]
            case t.Range(start, end):
                opening = self.windows(start, zone, frame)[0].start
                day = opening.astimezone(zone).date()
                later = one_day(day) if facet(end) == "time" else self.calendar.onwards(day)
                closing = self.windows(end, zone, later)[0]
                closes = closing.start if closing.exact else closing.end
                if closes <= opening:
                    raise UnresolvedError("it ends before it starts", "contradiction")
                return [Window(opening, closes)]
            case t.Bound(relation, point):
                edge = self.windows(point, zone, frame)[0]
                at = edge.end if relation in ("after", "through", "by") and not edge.exact else edge.start
                if node.opens:
                    return [Window(at, self._instant(self.calendar.onwards(at.date()).end, 0, zone), open=True)]
                return [Window(min(now, at - length), at)]
            case t.AnyOf(parts):
                return [window for part in parts for window in self.windows(part, zone, frame)]
        return [Window(now, fixed(now + length, self.home), exact=True)]
