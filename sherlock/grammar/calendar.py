"""Finds the days that a tree names."""

from calendar import day_name, month_name
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from sherlock.grammar import tree as t
from sherlock.grammar import zones
from sherlock.grammar.days import (
    DAY,
    SATURDAY,
    Days,
    add_months,
    add_workdays,
    around,
    existing,
    hull,
    one_day,
    pick,
    share,
    shifted,
    stretch,
    unit_around,
)
from sherlock.grammar.facets import breadth, completed, facet, points_back
from sherlock.grammar.problems import Problem, UnresolvedError
from sherlock.grammar.recurrence import occurrences, with_weekdays
from sherlock.grammar.yearly import named_runs

RECENT_DAYS = 45  # Looking ahead, a date that passed this lately is still that one, and not next year's.
_WEEK = timedelta(7)


@dataclass
class Calendar:
    """Reads trees against `today`, and notes its doubts and assumptions as it goes.

    `direction` says where an open choice falls: ahead (1), behind (-1) or nearest (0). `anchor` is the time that
    "that day" points to. `today_counts` lets "Tuesday" be today.
    """

    today: date
    country: str = "US"
    anchor: Days | None = None
    direction: int = 1
    today_counts: bool = False
    horizon_days: int = 90
    problems: list[Problem] = field(default_factory=list)
    assumed: set[str] = field(default_factory=set)

    def locate(self, node: t.Node, frame: Days | None = None) -> list[Days]:
        """The days that a tree names, read inside `frame` where it leaves a choice."""
        match node:
            case t.All(parts):
                return self._all(parts, frame)
            case t.AnyOf(parts):
                return [run for part in parts for run in self.locate(part, frame)]
            case t.Weekday(day, None) if frame:
                return self._weekdays((day,), frame)
            case t.Range(t.Weekday(first, None), t.Weekday(last, None)) if frame and frame.unit != "day":
                return self._weekdays([(first + n) % 7 for n in range((last - first) % 7 + 1)], frame)
            case t.Every():
                frame = frame or self.onwards(self.today + DAY)
                return [one_day(day, frame.open) for day in occurrences(node, frame, self.today)] or [frame]
        return [self.run(node, frame)]

    def run(self, node: t.Node, frame: Days | None = None) -> Days:
        """The one run of days that a tree names; the first, where a weekday comes round several times."""
        match node:
            case t.Weekday():
                return one_day(self._weekday(node, frame))
            case t.Date():
                return one_day(self._date(node, frame))
            case t.Named():
                return self._named(node, frame)
            case t.Year(year, unit):
                return unit_around(date(year, 1, 1), unit)
            case t.Period():
                return self._period(node)
            case t.Point("any day"):
                return frame or replace(self.onwards(self.today + DAY), unit="workdays")
            case t.Point("then"):
                return self._anchor()
            case t.Point():
                return one_day(self.today)
            case t.Offset():
                return self._offset(node, frame)
            case t.Stretch():
                return stretch(node, self.today, self.country)
            case t.Part():
                return self._part(node, frame)
            case t.Nth():
                return self._nth(node, frame)
            case t.Around(unit, day):
                return around(unit, self.run(day, frame).start)
            case t.Range():
                return self._range(node, frame)
            case t.Bound():
                return self._bound(node, frame)
            case t.All() | t.AnyOf() | t.Every():
                return hull(self.locate(node, frame))
        raise UnresolvedError("it names no day")

    def onwards(self, start: date) -> Days:
        """The days from one on, as far as the horizon."""
        return Days(start, max(start, self.today) + timedelta(self.horizon_days), open=True)

    def _anchor(self) -> Days:
        if self.anchor is None:
            raise UnresolvedError("it points back to a time that the message does not name", "anchor")
        return self.anchor

    def _choose(self, runs: Iterable[Days], which: str | None, frame: Days | None, recent: int = 0) -> Days:
        """One of the runs, in order, that a name may mean."""
        runs = list(runs)
        if not runs:
            raise UnresolvedError("there is no such date")
        if frame and not which and (inside := [run for run in runs if run.within(frame)]):
            return inside[0]
        if which == "next":
            return next((run for run in runs if run.start > self.today), runs[-1])
        if which == "last":
            return next((run for run in reversed(runs) if run.end <= self.today), runs[0])
        if self.direction > 0:
            return next((run for run in runs if run.end > self.today - timedelta(recent)), runs[-1])
        if self.direction < 0:
            return next((run for run in reversed(runs) if run.start <= self.today), runs[0])
        return min(runs, key=lambda run: max(run.start - self.today, self.today - run.end + DAY))

    def _years(self, frame: Days | None) -> list[int]:
        near = {self.today.year + step for step in (-1, 0, 1)}
        return sorted(near | {frame.start.year, frame.start.year + 1} if frame else near)

    def _weekdays(self, weekdays: Iterable[int], frame: Days) -> list[Days]:
        wanted = list(weekdays)
        days = [day for day in frame if day.weekday() in wanted]
        if not days:
            days = [self._weekday(t.Weekday(wanted[0]), self.onwards(frame.start))]
        return [one_day(day, frame.open) for day in days]

    def _weekday(self, node: t.Weekday, frame: Days | None) -> date:
        today = self.today
        if frame and not node.which:
            start = today if frame.unit != "week" and today in frame else frame.start
            return start + timedelta((node.day - start.weekday()) % 7)
        ahead = (node.day - today.weekday()) % 7
        if node.which == "next":
            return today + timedelta(7 + node.day - today.weekday())
        if node.which == "last":
            return today + timedelta(ahead - 7)
        if not ahead:
            return today if self.today_counts else today + _WEEK
        behind = self.direction < 0 or (self.direction == 0 and ahead > 3 and not node.which)
        return today + timedelta(ahead - 7 * behind)

    def _date(self, node: t.Date, frame: Days | None, weekday: int | None = None) -> date:
        readings = [(node.month, node.day)]
        if node.either_order and node.month:
            self.assumed.add("order")
            readings.insert(not zones.writes_day_first(self.country), (node.day, node.month))
        elif node.month is None:
            return self._day_of_month(node, frame, weekday)
        years = [node.year] if node.year else self._years(frame)
        days = [
            self._choose(existing((year, month or 1, day) for year in years), None, frame, RECENT_DAYS).start
            for month, day in readings
        ]
        return next((day for day in days if day.weekday() == weekday), days[0])

    def _day_of_month(self, node: t.Date, frame: Days | None, weekday: int | None) -> date:
        first = (frame.start if frame else self.today).replace(day=1)
        months = [add_months(first, step) for step in range(-1, 4)]
        runs = existing((month.year, month.month, node.day) for month in months)
        if frame and frame.unit == "month" and not any(run.within(frame) for run in runs):
            raise UnresolvedError("there is no such date")
        chosen = self._choose(runs, None, frame)
        fitting = [run for run in runs[runs.index(chosen) :][:2] if run.start.weekday() == weekday and not frame]
        return (fitting or [chosen])[0].start

    def _named(self, node: t.Named, frame: Days | None) -> Days:
        runs = named_runs(node, self._years(frame), self.country)
        if frame and frame.unit == "year":
            runs = [run for run in runs if run.start in frame] or runs
        chosen = self._choose(runs, node.which, frame) if runs else None
        passed = chosen and chosen.end <= self.today and self.direction > 0 and node.which != "last"
        year = frame.start.year if frame else self.today.year + bool(passed)
        if chosen is None or all(run.start.year != year for run in runs):
            raise UnresolvedError(f"its date in {year} is not known")
        return chosen

    def _period(self, node: t.Period) -> Days:
        base = self.today
        if node.otherwise and not self.anchor:
            return unit_around(base, node.unit, node.otherwise)
        if node.anchored and (self.anchor or not node.offset or node.unit == "day"):
            anchor = self._anchor()
            if not node.offset and anchor.unit == node.unit:
                return anchor
            base = anchor.end - DAY if node.offset > 0 else anchor.start
        if node.unit == "workday" and node.offset:
            return one_day(add_workdays(base, node.offset, self.country))
        rests = node.unit == "week" and not node.offset and base.weekday() >= SATURDAY and not node.anchored
        return unit_around(base, node.unit, node.offset + (rests and self.direction > 0 and not self.today_counts))

    def _offset(self, node: t.Offset, frame: Days | None) -> Days:
        is_today = node.base == t.Weekday(self.today.weekday()) and node.length.unit in ("week", "fortnight")
        base = one_day(self.today) if is_today and not frame else self.run(node.base, frame)
        day = shifted(base.start, node.length, node.sign, self.country)
        if facet(node) == "period":
            unit = "week" if node.length.unit == "fortnight" else node.length.unit
            return unit_around(day, unit) if not node.length.plus else one_day(day)
        return replace(base, start=day, end=day + (base.end - base.start))

    def _part(self, node: t.Part, frame: Days | None) -> Days:
        framed = frame and node.of == t.Period(frame.unit)
        whole = frame if frame and framed else self.run(node.of, frame)
        if node.share in ("rest", "later") and self.today in whole:
            last = whole.end - (3 * DAY if whole.unit == "week" else DAY)
            return whole.within(self.onwards(min(self.today + DAY, max(last, self.today)))) or whole
        if node.share == "earlier" and self.today in whole:
            return Days(whole.start, self.today + DAY)
        if node.share == "rest":
            past = self.anchor if points_back(node) else None
            goes_on = past and past.start in whole and past.end in whole and past.end.weekday() < SATURDAY
            return whole.within(self.onwards(past.start)) or whole if past and goes_on else whole
        return share(whole, {"later": "late", "earlier": "early"}.get(node.share, node.share))

    def _nth(self, node: t.Nth, frame: Days | None) -> Days:
        if node.of is None:
            years = [unit_around(date(year, 1, 1), "year") for year in self._years(frame)]
            runs = [run for year in years for run in pick(node, year)]
            return self._choose(runs, None, frame)
        if isinstance(node.of, t.Bound) and isinstance(node.unit, str):
            point = self.run(node.of.point, frame)
            edge = point.end if node.of.relation == "after" else point.start
            length, unit = t.Duration(node.count, node.unit), "workdays" if node.unit == "workday" else "days"
            if node.of.opens:
                return Days(edge, shifted(edge - DAY, length, 1, self.country) + DAY, unit)
            return Days(shifted(edge, length, -1, self.country), edge, unit)
        if isinstance(node.of, t.Bound):
            point = self.run(node.of.point, frame)
            whole = Days(point.end, point.end + _WEEK) if node.of.opens else Days(point.start - _WEEK, point.start)
        else:
            whole = self.run(node.of, frame)
        return self._choose(pick(node, whole), None, None)

    def _range(self, node: t.Range, frame: Days | None) -> Days:
        start = self.run(completed(node.start, node.end), frame)
        same_weekday = isinstance(node.end, t.Weekday) and node.end.day == start.start.weekday()
        after = Days(start.start + DAY * same_weekday, start.start + timedelta(366), open=True)
        end = self.run(node.end, after)
        if end.end <= start.start:
            raise UnresolvedError("it ends before it starts", "contradiction")
        return Days(start.start, end.end)

    def _bound(self, node: t.Bound, frame: Days | None) -> Days:
        point = self.run(node.point, frame)
        if node.opens:
            return self.onwards(point.end if node.relation == "after" else point.start)
        late = isinstance(node.point, t.Part) and node.point.share == "late"
        to_the_end = late and (point.end.day == 1 or node.relation == "until")
        end = point.end if node.relation in ("through", "by") or to_the_end else point.start
        return Days(min(self.today, end - DAY), end)

    def _all(self, parts: tuple[t.Node, ...], frame: Days | None) -> list[Days]:
        parts = with_weekdays(parts)
        runs = None
        for part in sorted((part for part in parts if facet(part) == "period"), key=breadth):
            located = self.locate(part, hull(runs) if runs else frame)
            dated = isinstance(part, t.Range) and isinstance(t.parts_of(part.end)[-1], t.Date)
            if dated or (isinstance(part, t.Named) and runs and runs[0].unit == "year"):
                runs = located
            elif runs and not isinstance(part, t.Point):
                runs = [both for run in located for outer in runs if (both := run.within(outer))]
            runs = runs or located
        days = [part for part in parts if facet(part) == "day"]
        if not days:
            if runs is None:
                raise UnresolvedError("it names no day")
            return runs
        if all(isinstance(day, t.Weekday | t.AnyOf) for day in days):
            return self.locate(days[-1], hull(runs) if runs else frame)
        return [self._one_day(days, hull(runs) if runs else frame)]

    def _is_out_of_season(self, names: list[t.Node], days: list[Days]) -> bool:
        """Whether the holiday in "Monday (Labour Day)" is so far off that it must be another region's."""
        glossed = [type(name) for name in names] == [t.Weekday, t.Named] and self.direction > 0
        return glossed and days[0].start > self.today + timedelta(self.horizon_days)

    def _one_day(self, names: list[t.Node], frame: Days | None) -> Days:
        """The day that several names share: "tomorrow, Friday the 5th"."""
        weekday = next((name.day for name in names if isinstance(name, t.Weekday)), None)
        others = [self.run(name, frame) for name in names if not isinstance(name, t.Weekday | t.Date)]
        if weekday is not None and self._is_out_of_season(names, others):
            return self.run(next(name for name in names if isinstance(name, t.Weekday)), frame)
        frame = others[0] if others else frame
        dates = [one_day(self._date(name, frame, weekday)) for name in names if isinstance(name, t.Date)]
        chosen, *rest = dates + others
        day = chosen.start
        told = f"{day.day} {month_name[day.month]} {day.year}"
        if weekday is not None and weekday != day.weekday() and chosen.unit == "day":
            reason = f"{told} is a {day_name[day.weekday()]}, not a {day_name[weekday]}"
            self.problems.append(Problem("contradiction", reason))
        elif any(day not in other for other in rest):
            self.problems.append(Problem("contradiction", f"it names both {told} and another day"))
        return chosen
