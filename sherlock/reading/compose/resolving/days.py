"""Gives their dates to the trees that name days."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from sherlock.grammar import tree as t
from sherlock.grammar.days import DAY
from sherlock.grammar.facets import facets, floating_day, points_back, swapped
from sherlock.grammar.problems import Problem
from sherlock.grammar.resolve import HORIZON_DAYS, Resolved, resolve
from sherlock.reading.compose.background import Background
from sherlock.reading.compose.dates import WEEK, Dates, any_of, dates_of, matches, next_matching, pinned, whole_days
from sherlock.reading.compose.links import Link
from sherlock.reading.compose.mention import ANY_DAY, BETWEEN, THEN, Known, Mention
from sherlock.reading.compose.resolving import options
from sherlock.reading.compose.resolving.placed import Placed, Places, dates_for, windows_for
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.trees import Chosen, Floating, Stated, Tree
from sherlock.windows import Windows

MONDAY, FRIDAY, SUNDAY = 0, 4, 6

_NO_ANCHOR = Problem("anchor", "it is counted from a day that the message does not name")


def dated(trees: Sequence[Tree], setting: Setting, background: Background) -> dict[Mention, Placed]:
    """Each tree that has days of its own, placed: those that lean on no other, then the rest, then recurrences."""
    places: dict[Mention, Placed] = {}
    horizon = 0
    frames = _later_frames(trees)
    for tree in sorted(trees, key=lambda tree: (_turn(tree), tree.mention not in frames)):
        match tree.days:
            case Stated(days, anchor):
                context = setting.context
                if BETWEEN in t.parts_of(days):
                    days = t.combine(*(THEN if part == BETWEEN else part for part in t.parts_of(days)))
                    context = replace(context, anchor=whole_days(_gap(anchor, places), context.zone))
                elif anchor:
                    context = replace(context, anchor=_pointed_at(anchor, tree, places, setting))
                elif setting.conversation and points_back(days):
                    places[tree.mention] = Placed(tree, hours=tree.hours, problems=(_NO_ANCHOR,))
                    continue
                elif tree.mention.recurs:
                    context = replace(context, horizon_days=(horizon := horizon or _horizon(places, setting)))
                places[tree.mention] = _placed(tree, resolve(days, context))
            case Floating():
                places[tree.mention] = _floated(tree, tree.days, places, setting)
            case Chosen() if tree.mention.dated:
                places[tree.mention] = options.picked(tree, background.offer(tree.mention.start))
    return places


def _later_frames(trees: Sequence[Tree]) -> set[Mention]:
    """Dates that frame a weekday named before them: "any Tuesday from the 9th to the 17th"."""
    links = (link for tree in trees if isinstance(tree.days, Floating) for link in tree.days.places)
    frames = {m for link in links if link.relation == "among all" for m in link.targets if m.start > link.mention.start}
    return {m for m in frames if m.days and isinstance(floating_day(m.days), t.Date)}


def _turn(tree: Tree) -> int:
    if tree.mention.recurs:
        return 2
    if isinstance(tree.days, Stated):
        return not all(isinstance(anchor, Known) for anchor in tree.days.anchor)
    return isinstance(tree.days, Floating)


def _horizon(places: Places, setting: Setting) -> int:
    """How many days "Tuesdays" run on for, so that they reach the other days named."""
    ends = (p.dates[0] + 4 * WEEK if p.open else p.dates[-1] for p in places.values() if p.dates)
    return min(max(HORIZON_DAYS, *((end - setting.today).days for end in ends), 0), 365)


def _placed(tree: Tree, found: Resolved, guesses: tuple[str, ...] = ()) -> Placed:
    windows = found.windows if tree.mention.moment and not tree.hours else ()
    is_open = bool(found.windows) and found.windows[-1].open
    dates = dates_of(found.windows)
    return Placed(
        tree, dates, windows, tree.hours, tree.mention.rank, is_open, False, found.problems, guesses, found.assumed
    )


def _lies_after(node: t.Node) -> bool:
    return (isinstance(node, t.Bound) and node.relation == "after") or node == t.Period("workday", 1, anchored=True)


def _pointed_at(anchor: Sequence[Mention], tree: Tree, places: Places, setting: Setting) -> Windows:
    """The anchor's days. Of a bound they are its point: after "out until the 15th", "that week" is the 15th's."""
    dates = dates_for(anchor, places)
    days = [part for part in t.parts_of(anchor[0].days or ANY_DAY) if isinstance(part, t.Bound)]
    if not dates or len(anchor) > 1:
        return whole_days(dates, setting.context.zone) or windows_for(anchor, places)
    beyond = any(map(_lies_after, t.walk(tree.mention.whole)))
    if _is_open(anchor[0], places):
        dates = dates[:1]
    elif anchor[0].back and anchor[0].role == "unavailable" and beyond:
        dates = (dates[-1] - DAY,)
    elif days and not days[0].opens:
        dates = (dates[-1] + DAY * (days[0].relation in ("until", "before") and not beyond),)
    return whole_days(dates, setting.context.zone)


def _is_open(mention: Mention, places: Places) -> bool:
    if isinstance(mention, Known):
        return any(window.open for window in mention.windows[-1:])
    return mention in places and places[mention].open


def _gap(ends: Sequence[Mention], places: Places) -> Dates:
    """The days of the last gap between some times. Where the times are the ends of a stay, they are its own."""
    offered = [set(dates_for([end], places)) for end in ends if end.role == "available" and not isinstance(end, Known)]
    if len(offered) > 1 and (shared := set.intersection(*offered)):
        return tuple(sorted(shared))
    dates = dates_for(ends, places)
    if len(ends) == 2 and isinstance(ends[1], Known) and isinstance(day := ends[1].days, t.Weekday):
        first = dates_for(ends[:1], places)  # The second end follows the first: "Monday night … Friday".
        dates = (*first, *next_matching(day, first[-1] + DAY)) if first else ()
    gaps = [(one, other) for one, other in pairwise(dates) if other - one > DAY]
    return tuple(one + step * DAY for one, other in gaps[-1:] for step in range(1, (other - one).days))


def _floated(tree: Tree, floating: Floating, places: Places, setting: Setting) -> Placed:
    days, day = floating.days, floating.day
    guesses: tuple[str, ...] = ()
    dates = next(filter(None, (_fitting(link, day, places, setting) for link in floating.places)), ())
    if not dates and isinstance(day, t.Weekday) and matches(day, setting.today):
        dates, guesses = (setting.today,) if _means_today(tree.mention, setting) else (), ("the same weekday",)
    if dates:
        several = not tree.mention.day_bounds and not tree.mention.moment
        days = any_of(swapped(days, day, pinned([date])) for date in (dates if several else dates[:1]))
    return _placed(tree, resolve(days, setting.context), guesses)


def _fitting(link: Link, day: t.Node, places: Places, setting: Setting) -> Dates:
    """The dates that a link gives a bare weekday or date, if it fits."""
    dates, today = dates_for(link.targets, places), setting.today
    if not dates:
        return ()
    match link.relation:
        case "among" | "among all":
            moves_on = setting.moves and link.mention.role == "available" and isinstance(link.targets[0], Known)
            found = tuple(date for date in dates if date >= today + DAY * moves_on and matches(day, date))
            endless = link.mention.role == "available" and any(_is_open(m, places) for m in link.targets)
            return found if link.relation == "among all" and not endless else found[:1]
        case "after start":
            found = next_matching(day, dates[0] + DAY)
        case "from end":
            found = next_matching(day, dates[-1])
        case "later in week":
            last = dates[-1]
            found = tuple(date for date in _in_week(day, last, today) if date > last)
        case "past":
            dates = dates[:-1] or dates if link.targets[0].moment else dates  # Its last day is partly free.
            begun = dates[0] <= today + DAY or setting.arranges
            coming = next_matching(day, max(today + DAY, dates[0] if setting.arranges else today))
            found = next_matching(day, dates[-1] + DAY) if begun and set(coming) <= set(dates) else ()
        case "near":
            found = _near(link, day, dates[0], today)
        case _:
            found = _in_week(day, dates[0], today, across=link.relation == "nearest")
    return found if found and found[0] > today else ()


def _in_week(day: t.Node, focus: date, today: date, across: bool = False) -> Dates:
    """A weekday in the week of another day, or a date near it. Going `across`, Monday is next to Friday."""
    if not isinstance(day, t.Weekday):
        return next_matching(day, max(focus - 2 * WEEK, today))
    if across and (focus.weekday(), day.day) == (FRIDAY, MONDAY):
        return (focus + 3 * DAY,)
    return (focus + DAY * (-1 if (day.day, focus.weekday()) == (SUNDAY, MONDAY) else day.day - focus.weekday()),)


def _near(link: Link, day: t.Node, focus: date, today: date) -> Dates:
    """The matching day in the week or month of a later day, unless its own turn comes round first."""
    found = _in_week(day, focus, today) if focus > today else ()
    if not (found and isinstance(day, t.Weekday)):
        return found
    last, mention = link.targets[0], link.mention
    if last.source == "text" and focus - today <= WEEK:
        stated = not floating_day(facets(last.written).day or last.written)
        follows = day.day in (focus.weekday() + 1, (today + DAY).weekday())
        ends = any(not bound.opens for bound in mention.day_bounds)
        if ends or not (follows or (stated and (mention.role != "unavailable" or last.role == mention.role))):
            return ()
    return found if found[0] > today + WEEK else ()


def _means_today(mention: Mention, setting: Setting) -> bool:
    """Whether "Tuesday", written on a Tuesday, is that very day: only early on, and seldom for a new proposal."""
    hour = setting.now.hour
    if setting.arranges or any(not bound.opens for bound in mention.day_bounds):
        return False
    if mention.role == "unavailable":
        return setting.intent == "away" and hour < 12 and isinstance(mention.days, t.Range)
    early = hour < (9 if setting.intent == "fix" or mention.role == "previous" else 5)
    return early and not resolve(t.combine(t.Period("day"), mention.time, mention.zone), setting.context).problems
