"""Which days a mention means: "Wednesday" inside a frame, "the 15th" of which month, and "the day after" what."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from sherlock.compose.draft import DAY, NEARBY, Draft, Mention, dates_of, pinned
from sherlock.compose.thread import Thread
from sherlock.grammar import tree as t
from sherlock.grammar.facets import facets, points_back

WEEK = timedelta(days=7)
ANY_DAY = t.Point("any day")

EXCEPTION = re.compile(r"\b(?:except|exception|apart from|other than|aside from|besides|bar|save|unless|only)\b")
ALTERNATIVE = re.compile(r"\b(?:or|otherwise|else|if not|failing that|alternatively|instead)\b")


def place(draft: Draft, thread: Thread) -> None:
    """Give dates to every mention that names a day, the self-sufficient ones first."""
    leaning = []
    for index, mention in enumerate(draft.mentions):
        if mention.days and not _floating(mention.days) and not points_back(mention.whole):
            draft.set_days(mention, mention.days)
        elif mention.days or mention.moment:
            leaning.append(index)
    for index in leaning:
        mention = draft.mentions[index]
        before = draft.mentions[max(index - NEARBY, 0) : index][::-1]
        if points_back(mention.whole):
            anchor(draft, thread, mention, before)
        if mention.days == ANY_DAY:
            _any_day(draft, mention, thread)
        elif mention.days and _floating(mention.days):
            after = draft.mentions[index + 1 : index + NEARBY]
            _place_floating(draft, mention, before, after, thread.background(mention.start))
        elif mention.days:
            draft.set_days(mention, mention.days)
        else:
            mention.dates = dates_of(draft.windows_of(mention))


def anchor(draft: Draft, thread: Thread, mention: Mention, before: Sequence[Mention]) -> None:
    """Find what "that day", "the same time" or "an hour later" points at; `before` runs backwards."""
    timed = mention.moment is not None or mention.time == t.Point("same time")
    offered = thread.offers(mention.start)
    named = [m for m in before if (m.dates or m.dayless) and (m.clocked or not timed) and not points_back(m.tree)]
    dated = [m for m in named if m.dates]
    if timed:
        dated = [m for m in dated if m.role == "previous"] or ([] if offered else dated)
    found = dated[:1] or offered or named[:1] or _passing(draft, mention) or thread.subject
    mention.anchor = tuple(window for other in found for window in draft.windows_of(other))


def _passing(draft: Draft, mention: Mention) -> list[Mention]:
    """The last day that was named before the mention without bearing on the meeting itself."""
    expression = draft.last_day_before(mention.start)
    return [Mention.of(expression, "irrelevant")] if expression else []


def _any_day(draft: Draft, mention: Mention, thread: Thread) -> None:
    """ "Any other day" is one of the days in view, where there are some."""
    frames = [m for m in draft.live("available") if len(m.dates) > 1] or thread.background(mention.start)
    dates = sorted({day for frame in frames for day in frame.dates})
    draft.set_days(mention, pinned(dates) if len(dates) > 1 else ANY_DAY)


def _floating(days: t.Node) -> bool:
    """Whether the days leave their week or month unsaid."""
    match days:
        case t.Point("any day") | t.Weekday(which=None) | t.Date(month=None) | t.Every("week", 1, (_, *_)):
            return True
        case t.All((t.Weekday(), t.Date(month=None)) | (t.Date(month=None), t.Weekday())):
            return True
        case t.Range(start, end):
            return _floating(start) and _floating(end)
        case t.Bound(_, point):
            return _floating(point)
        case t.AnyOf(parts):
            return all(map(_floating, parts))
    return False


def _place_floating(
    draft: Draft, mention: Mention, before: list[Mention], after: list[Mention], background: Sequence[Mention]
) -> None:
    days = mention.days
    assert days is not None
    match days:
        case t.Range(start, end):
            first = _chosen(draft, mention, start, before, after, background)
            last = _next_matching(end, first[0]) if first else None
            if len(first) == 1 and last:
                days = t.Range(pinned(first), pinned([last]))
        case t.Bound(relation, point):
            if chosen := _chosen(draft, mention, point, before, after, background):
                days = t.Bound(relation, pinned(chosen[:1]))
        case _:
            if chosen := _chosen(draft, mention, days, before, after, background):
                days = pinned(chosen)
    draft.set_days(mention, days)


def _matches(days: t.Node, day: date) -> bool:
    match days:
        case t.Weekday(number):
            return day.weekday() == number
        case t.Date(number):
            return day.day == number
        case t.Every(weekdays=weekdays):
            return day.weekday() in weekdays
        case t.AnyOf(parts):
            return any(_matches(part, day) for part in parts)
    return isinstance(days, t.All) and all(_matches(part, day) for part in days.parts)


def _next_matching(days: t.Node, first: date) -> date | None:
    return next((day for step in range(32) if _matches(days, day := first + step * DAY)), None)


def _chosen(
    draft: Draft,
    mention: Mention,
    days: t.Node,
    before: list[Mention],
    after: list[Mention],
    background: Sequence[Mention],
) -> list[date]:
    """The dates that the context gives to floating days, or none where the next to come is meant."""

    def within(other: Mention) -> list[date]:
        return [day for day in other.dates if day >= draft.today and _matches(days, day)]

    weekday = isinstance(days, t.Weekday | t.Every)
    last = next((other for other in before if other.dates), None)
    if last and last.peers is mention.peers and not isinstance(days, t.Every) and (len(last.dates) == 1 or not weekday):
        following = _next_matching(days, last.dates[-1])
        if following and following > draft.today:
            return [following]
    for other in (*before, *after):
        if (found := within(other)) and _lends(draft, other, mention, weekday):
            if len(other.dates) > 1 and weekday and other.role != "available":
                return found[:1]
            return found if weekday else found[:1]
    if isinstance(days, t.Every):
        return []
    if mention.role == "unavailable":
        background = [other for other in background if other.source == "earlier" or len(other.dates) > 1]
    lent = sorted({day for other in background for day in within(other)})
    if lent and not (lent[0] == draft.today and mention.role == "available" and draft.intent == "move"):
        return lent[:1]
    focus = (
        last if last and last.dates[0] > draft.today else next((m for m in background if m.source == "earlier"), None)
    )
    if focus and (near := _near(draft, mention, days, focus)):
        return [near]
    return [draft.today] if weekday and _means_today(draft, mention, days) else []


def _lends(draft: Draft, other: Mention, mention: Mention, weekday: bool) -> bool:
    """Whether a floating day that falls among another mention's dates is meant to."""
    if other.spent or other.peers is mention.peers:
        return False
    if len(other.dates) == 1:
        return not _differ(other, mention) or mention.time != other.time
    if not weekday:
        return True
    first, second = (other, mention) if other.start < mention.start else (mention, other)
    gap = draft.gap(first, second)
    if other.role == "available":
        if mention.role != "available":
            close = other.sentence == mention.sentence and (draft.intent != "move" and "?" not in gap)
            return mention.role == "unavailable" and (first is other or close or "otherwise" in gap)
        return not ALTERNATIVE.search(gap) and (first is other or other.sentence == mention.sentence)
    if mention.role == "available":
        return other.role == "unavailable" and first is other and bool(EXCEPTION.search(gap))
    return first is other and mention.role == other.role and not isinstance(other.days, t.Bound)


def _differ(one: Mention, other: Mention) -> bool:
    return (one.role == "available") != (other.role == "available")


def _near(draft: Draft, mention: Mention, days: t.Node, focus: Mention) -> date | None:
    """The matching day in the week or month under discussion, where that is not the present one."""
    start = focus.dates[0]
    if not isinstance(days, t.Weekday):
        found = _next_matching(days, max(start - WEEK, draft.today))
        return found if start > draft.today else None
    coming = _next_matching(days, draft.today + DAY)
    found = start + (days.day - start.weekday()) * DAY
    if (days.day, start.weekday()) == (6, 0):
        found = start - DAY
    if focus.role == "unavailable" and mention.role == "available" and len(focus.dates) > 1:
        return None
    return found if coming and found > coming and facets(focus.tree).period is None else None


def _means_today(draft: Draft, mention: Mention, days: t.Node) -> bool:
    """Whether "Tuesday", written on a Tuesday, is that very day."""
    if not _matches(days, draft.today):
        return False
    draft.guesses.add("same_weekday")
    if isinstance(mention.days, t.Bound) and not mention.days.opens:
        return False
    if mention.role == "unavailable":
        return (
            draft.intent == "away"
            and draft.now.hour < 12
            and (isinstance(mention.days, t.Range) or len(mention.peers) > 1)
        )
    early = draft.now.hour < (9 if draft.intent == "fix" or mention.role == "previous" else 5)
    return early and draft.resolve(t.combine(t.Period("day", 0), mention.time, mention.zone)).problems == ()
