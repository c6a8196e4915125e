"""Lays each tree's hours out on its days."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from itertools import pairwise

from sherlock.grammar import tree as t
from sherlock.grammar.days import DAY, SATURDAY
from sherlock.grammar.problems import Problem
from sherlock.grammar.resolve import Resolved, resolve
from sherlock.mail.limits import enforce
from sherlock.reading.compose.dates import Dates, dates_of, merged, midnight, pinned, whole_days
from sherlock.reading.compose.links import Link
from sherlock.reading.compose.mention import ANY_DAY, Known, Mention
from sherlock.reading.compose.resolving import options
from sherlock.reading.compose.resolving.frames import Narrowed
from sherlock.reading.compose.resolving.placed import Placed, dates_for, windows_for
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.trees import Beside, Borrowed, Carried, Chosen, Clocked, Tree
from sherlock.windows import Window, Windows, intersect, stretches, subtract

OPENING_HOUR = 9
MOST_WINDOWS = 50_000  # of all mentions together. An hour with no day stands for one on each of 90 days.

_NO_TIME = Problem("anchor", "it keeps a time of day that the message does not name")
_NO_DAY = Problem("unresolved", "no day is given for it, and that time has passed today")


def laid_out(trees: Sequence[Tree], narrowed: Narrowed, setting: Setting) -> dict[Mention, Placed]:
    """The trees with their windows, in text order, so that each can lean on those before it."""
    layout, count = _Layout(narrowed, setting), 0
    for tree in trees:
        if not isinstance(tree.days, Chosen):
            placed = layout.places[tree.mention] = layout.place(tree)
            enforce(count := count + len(placed.windows), MOST_WINDOWS, "stretches of time")
    return layout.places


def _with_lent_hours(placed: Placed) -> Placed:
    """The subject's clock time goes on the one day that it is for, and a meal's hours on days that have none."""
    for link in placed.tree.lent_hours:
        lender = link.targets[0]
        if isinstance(lender, Known):
            fits = len(placed.dates) == 1 and lender.dates in ((), placed.dates)
        else:
            fits = placed.hours is None
        if fits and lender.time:
            guesses = placed.guesses + (link.rule,) * link.guess
            return replace(placed, hours=Clocked(lender.time, lender.zone), guesses=guesses)
    return placed


class _Layout:
    def __init__(self, narrowed: Narrowed, setting: Setting) -> None:
        self.places, self._heirs, self._setting = dict(narrowed.places), narrowed.heirs, setting
        self._zone = setting.context.zone
        blocked = [placed for mention, placed in self.places.items() if mention.role == "unavailable"]
        self._shut = set(merged(placed.dates for placed in blocked if placed.mention.timeless))
        self._resolved = cache(self._resolve)

    def place(self, tree: Tree) -> Placed:
        placed = self.places.get(tree.mention) or Placed(tree, hours=tree.hours, rank=tree.mention.rank)
        in_text = True
        if isinstance(tree.days, Borrowed):
            link, placed = self._borrow(placed, tree.days.hosts)
            in_text = link is not None and bool(link.targets) and not isinstance(link.targets[0], Known)
        if tree.options and (found := options.named(placed, in_text, self._setting)):
            return replace(options.standing_for(tree, found), rank=placed.rank, hours=placed.hours)
        placed = placed if placed.windows else self._with_windows(placed)
        limited = intersect(placed.windows, windows_for(tree.limits, self.places)) if tree.limits else ()
        return replace(placed, windows=limited, limited=True) if limited else placed

    def _borrow(self, placed: Placed, hosts: Sequence[Link]) -> tuple[Link | None, Placed]:
        for link in hosts:
            guesses = (link.rule,) if link.guess else ()
            if link.relation == "today":
                return link, self._today(replace(placed, guesses=guesses, assumed=frozenset({"day"})))
            if dates := self._dates(link):
                own = [self.places[m] for m in self._standing(link.targets) if m in self.places]
                is_open = link.relation == "every day" or any(host.open for host in own)
                return link, replace(placed, dates=dates, open=is_open, guesses=guesses)
        return None, placed

    def _dates(self, link: Link) -> Dates:
        setting = self._setting
        if link.relation == "every day":
            dates = dates_of(resolve(ANY_DAY, setting.context).windows)
            if setting.arranges and link.mention.role == "unavailable":
                return tuple(setting.today + step * DAY for step in range((dates[-1] - setting.today).days + 1))
            return dates
        dates = dates_for(self._standing(link.targets), self.places)
        if link.mention.role == "available" and dates and link.targets[0].role == "unavailable":
            return dates if len(dates) == 1 or link.relation == "anchor" else ()
        if link.relation == "on" and link.mention.role == "available" and dates and isinstance(link.targets[0], Known):
            left = tuple(day for day in dates if day not in self._shut and day >= setting.today)
            return left if left or setting.conversation else dates
        return dates

    def _standing(self, hosts: Sequence[Mention]) -> Iterator[Mention]:
        """The hosts, with each that gave way to bare days replaced by those."""
        for host in hosts:
            heirs = self._heirs.get(host)
            if heirs is None or not all(heir.timeless for heir in heirs):
                yield host
            else:
                yield from (heir for heir in heirs if heir not in self._heirs)

    def _today(self, placed: Placed) -> Placed:
        setting = self._setting
        today = replace(placed, dates=(setting.today,))
        windows = self._with_windows(today).windows
        if not windows or windows[-1].end > setting.now:
            return today
        tomorrow = dates_of(resolve(t.Period("workday", 1), setting.context).windows)
        morning = any(isinstance(part, t.DayPart) and "morning" in part.name for part in t.walk(placed.mention.written))
        return replace(placed, dates=tomorrow, problems=() if morning else (_NO_DAY,))

    def _with_windows(self, placed: Placed) -> Placed:
        placed = _with_lent_hours(placed)
        match placed.hours:
            case Clocked() if placed.dates:
                return self._clocked(placed, placed.hours)
            case Carried(anchor, minutes, from_hour):
                old = windows_for(anchor, self.places)
                shift = timedelta(minutes=minutes - (old[0].start.minute if old and from_hour else 0))
                if windows := self._carried(placed, old, shift):
                    return replace(placed, windows=windows, dates=dates_of(windows))
                return replace(placed, windows=self._whole(placed), problems=(*placed.problems, _NO_TIME))
            case Beside(anchor, side):
                return replace(placed, windows=self._beside(windows_for(anchor, self.places), side))
        return replace(placed, windows=self._whole(placed))

    def _whole(self, placed: Placed) -> Windows:
        windows = self._from_now(whole_days(placed.dates, self._zone))
        return tuple(replace(window, open=True) for window in windows) if placed.open else windows

    def _from_now(self, windows: Windows) -> Windows:
        now = self._setting.now
        begun = windows and windows[0].start < now < windows[-1].end
        return subtract(windows, [Window(windows[0].start, now)]) if begun else windows

    def _clocked(self, placed: Placed, hours: Clocked) -> Placed:
        dates = placed.dates
        if placed.mention.role == "available" and len(dates) > 7 and not placed.mention.recurs:
            dates = tuple(day for day in dates if day.weekday() < SATURDAY) or dates
        found = self._resolved(dates, hours, placed.open)
        problems = placed.problems + tuple(p for p in found.problems if len(dates) == 1 or p.kind != "clock_change")
        return replace(placed, windows=found.windows, problems=problems, assumed=placed.assumed | found.assumed)

    def _resolve(self, dates: Dates, hours: Clocked, is_open: bool) -> Resolved:
        context = replace(self._setting.context, meridiem="pm") if hours.evening else self._setting.context
        zones = hours.zone.parts if isinstance(hours.zone, t.AnyOf) else (hours.zone,)
        found, *others = (resolve(t.combine(pinned(dates), hours.time, zone), context) for zone in zones)
        for other in others:
            found = replace(found, windows=intersect(found.windows, other.windows))
        return replace(found, windows=tuple(replace(w, open=True) for w in found.windows)) if is_open else found

    def _carried(self, placed: Placed, old: Windows, shift: timedelta) -> Windows:
        """The old times on the new days. Given a whole week, each keeps its weekday too."""
        old = tuple(window for window in old if window.end - window.start < DAY / 2)
        if isinstance(placed.tree.days, Borrowed) and set(dates_of(old)).issuperset(placed.dates):
            pairs = [(window, window.start.date()) for window in old]
        else:
            pairs = [(w, day) for w in old[:7] for day in placed.dates if day.weekday() == w.start.weekday()]
            any_day = ANY_DAY in t.parts_of(placed.mention.written)
            if not pairs or any_day or (len(pairs) == 1 and 1 < len(placed.dates) < 5):
                pairs = [(window, day) for window in old[:3] for day in placed.dates]
        starts = [(w, w.start.replace(day.year, day.month, day.day, tzinfo=self._zone) + shift) for w, day in pairs]
        return tuple(Window(start, start + (window.end - window.start), window.exact) for window, start in starts)

    def _beside(self, anchor: Windows, side: str) -> Windows:
        if side == "between":
            gaps = (Window(one.end, other.start) for one, other in pairwise(stretches(anchor)))
            return self._from_now(tuple(gap for gap in gaps if gap.start.date() == gap.end.date()))
        days = [(w, midnight(w.start.date(), self._zone), midnight(w.start.date() + DAY, self._zone)) for w in anchor]
        if side == "before" and len(anchor) == 1 and anchor[0].start.hour <= OPENING_HOUR:
            days = [
                (w, min(start, self._setting.now), end) for w, start, end in days
            ]  # That day has no room before it.
        found = (Window(start, w.start) if side == "before" else Window(w.end, end) for w, start, end in days)
        return self._from_now(tuple(window for window in found if window.start < window.end))
