"""What "that day", "the week after", "the same time" and "an hour later" point at."""

import re
from collections.abc import Iterator
from itertools import islice

from sherlock.grammar import tree as t
from sherlock.grammar.facets import facets, floating_day
from sherlock.reading.compose.dates import matches
from sherlock.reading.compose.links.link import Link, Passage
from sherlock.reading.compose.mention import ANY_DAY, BETWEEN, SAME_TIME, THAT_DAY, THEN, THIS_WEEK, Mention
from sherlock.reading.compose.words import ALTERNATIVE, cue

_PLURAL = cue("times|days|slots")
_CLAUSE = re.compile(r" (?:the|my|our|your|his|her|their|i|we|you|he|she|they)\b[\w' -]{0,40}(?: on | \()")
_COUNTED = cue("after|before|following|prior|back")


def links(passage: Passage) -> Iterator[Link]:
    """An anchor for each mention that points back, and the days in view for "any day" and "all week"."""
    for mention in passage.mentions:
        if mention.days and BETWEEN in t.parts_of(mention.days):
            yield Link("the two times named last", mention, "anchor", _ends(passage, mention))
        elif mention.points_back and (event := _event_ahead(passage, mention)):
            yield Link("the day of what it is counted from", mention, "anchor", (event,))
            offered = tuple(m for m in passage.after(mention)[:1] if m.start == event.start and m.role == mention.role)
            yield Link("a day named to count from", mention, "replaces", offered)
        elif mention.days == THAT_DAY and _is_plural(mention) and (options := passage.offer(mention).options):
            yield Link("the days of the options", mention, "on", options)
            yield _anchor(passage, mention)
        elif mention.points_back:
            yield _anchor(passage, mention)
        elif mention.days == ANY_DAY:
            yield from _any_day(passage, mention)
        elif mention.says_the_week and (weeks := _week_in_view(passage, mention)):
            yield Link("the week in view", mention, "anchor", weeks)


def _anchor(passage: Passage, mention: Mention) -> Link:
    timed = mention.shifts or (mention.time is not None and SAME_TIME in t.parts_of(mention.time))
    offer = passage.offer(mention)
    one = mention.days in (THEN, THAT_DAY) or timed
    in_view = offer.last if one and offer.last and not _is_plural(mention) else offer.in_view
    if than := [m for m in passage.after(mention)[:1] if passage.gap(mention, m) == " than "]:
        return Link("the time that it is compared with", mention, "anchor", tuple(than))
    named = [m for m in passage.before(mention) if _can_anchor(m, mention) and (m.clocked or not timed)]
    if timed and offer.former and not (mention.shifts or offer.last) and all(m.role == "available" for m in named):
        return Link("the hour of the old booking", mention, "anchor", offer.former)
    if timed:
        # A time that is in the way is not the one to keep or to move from.
        kept = [m for m in named if m.role == "previous" or m.scope or len(in_view) > 1]
        named = kept or ([] if in_view else named)
        in_view = in_view if any(known.clocked for known in in_view) else offer.booked or in_view
        nearby = (*passage.before(mention), *passage.after(mention))
        days = [m.days for m in nearby if m.days and (m.role == "unavailable" or mention.shifts)][:1]
        in_view = tuple(option for day in days for option in in_view if matches(day, option.dates[0])) or in_view
    elif isinstance(mention.days, t.Offset) and passage.setting.moves and offer.booked:
        named = [m for m in named if m.role == "previous" or ALTERNATIVE.search(passage.gap(m, mention))]
        in_view = offer.booked  # "We said the 10th, so bring it in a week" counts from the booking.
    elif event := _event(passage, mention):
        return Link("the day of what it is counted from", mention, "anchor", (event,))
    elif in_view and not mention.bounds:
        named = [m for m in named if m.dated and not _is_near_day(m)]
    elif not mention.bounds:
        named = [m for m in named if m.dated] or named
    if _COUNTED.search(mention.text.lower()) and not (timed or mention.bounds):
        named = [m for m in named if m.days != THIS_WEEK] or named
    if named:
        # "Before then" is before the whole of a list.
        first = any(not bound.opens for bound in mention.bounds) and named[0].role == "unavailable"
        return Link("the last time named", mention, "anchor", (passage.peers(named[0])[0] if first else named[0],))
    if mention.days == THAT_DAY and mention.clocked and mention.role == "available" and not timed:
        in_view = in_view if len({day for known in in_view for day in known.dates}) == 1 else ()
    if not timed and _COUNTED.search(mention.text.lower()) and offer.outlasting:
        return Link("the absence just told of", mention, "anchor", offer.outlasting)
    if in_view:
        return Link("the times under discussion", mention, "anchor", in_view)
    passing = next(passage.background.passing(passage.peers(mention)[0].start), None)
    return Link("a time in passing", mention, "anchor", (passing,) if passing else passage.background.subject)


def _is_plural(mention: Mention) -> bool:
    return bool(_PLURAL.search(mention.text.lower()))


def _event_ahead(passage: Passage, mention: Mention) -> Mention | None:
    """The 24th, in "the week before the board meets on the 24th"."""
    if not (_COUNTED.search(mention.text.lower()) and _CLAUSE.fullmatch(passage.words.after(mention.end))):
        return None
    event = passage.background.following(mention.end)
    return event if event and event.dates else None


def _event(passage: Passage, mention: Mention) -> Mention | None:
    """The time that "the week after" leans on, where that is only named in passing, and nearer than any mention."""
    if not _COUNTED.search(mention.text.lower()):
        return None
    day = next((known for known in passage.background.passing(mention.start) if known.dates), None)
    dated = [m for m in passage.before(mention) if m.dated]
    if day is None or (dated and dated[0].end > day.start) or day.dates[-1] <= passage.setting.today:
        return None
    return day if not dated or passage.words.sentence(day.start) >= mention.sentence - 1 else None


def _ends(passage: Passage, mention: Mention) -> tuple[Mention, ...]:
    """What "in between" lies between: the last two lists of times that are in the way, or else named in passing."""
    named = [m for m in passage.before(mention) if m.dated or m.dayless]
    refused = [m for m in named if m.role != "available" or m.back or m.day_bounds]
    if len(refused) > 1:
        groups = list(dict.fromkeys(m.group for m in refused))[:2]
        return tuple(m for m in reversed(refused) if m.group in groups)
    starts = {m.start for m in named}
    passing = (known for known in passage.background.passing(mention.start) if known.start not in starts)
    return tuple(sorted((*refused, *islice(passing, 2 - len(refused))), key=lambda end: end.start))


def _can_anchor(other: Mention, mention: Mention) -> bool:
    """ "The week after" points past another "the week after", and past the rest of its own list."""
    if not (other.dated or other.dayless) or (other.whole == t.Point("now") and not mention.bounds):
        return False
    if not other.points_back or mention.text.lower().endswith(("after that", "the next")):
        return True
    return other.group != mention.group and facets(other.whole).period != facets(mention.whole).period


def _is_near_day(mention: Mention) -> bool:
    return isinstance(mention.days, t.Period) and mention.days.unit == "day" and not mention.days.anchored


def _any_day(passage: Passage, mention: Mention) -> Iterator[Link]:
    nearby = (*passage.before(mention), *passage.after(mention))
    frames = tuple(m for m in nearby if m.role == "available" and not m.one_day and m.days != ANY_DAY)
    offer = passage.offer(mention)
    around = offer.frame or offer.options or passage.background.subject
    if not frames and (week := _week_refused_in(passage, mention)):
        yield Link("the week of the days ruled out", mention, "anchor", week)
    elif frames or len({day for known in around for day in known.dates}) > 1:
        yield Link("any day of the frame", mention, "on", frames or around)
        yield Link("any day at all", mention, "every day")


def _week_refused_in(passage: Passage, mention: Mention) -> tuple[Mention, ...]:
    """The Thursday of "I'm out Thursday next week, so any other day"."""
    last = next(iter(passage.before(mention)), None)
    other = "other" in mention.text.lower() and mention.role == "available"
    return (last,) if other and last and last.role == "unavailable" and last.in_named_week else ()


def _week_in_view(passage: Passage, mention: Mention) -> tuple[Mention, ...]:
    """The week offered, or else that of the days just named: "away Monday and Tuesday, so later in the week"."""
    before = passage.before(mention)
    weeks = [m for m in before if m.role == "available" and _is_week(m)]
    days = [m for m in before[:1] if m.sentence >= mention.sentence - 1 and _is_within_a_week(m)]
    share = isinstance(mention.days, t.Part) and mention.days.share != "rest"
    return tuple(weeks[:1]) or passage.offer(mention).in_view[:1] or tuple(days if share else ())


def _is_within_a_week(mention: Mention) -> bool:
    day = floating_day(mention.days or THEN)
    return mention.in_named_week or (isinstance(day, t.Weekday) and not mention.day_bounds and not mention.back)


def _is_week(mention: Mention) -> bool:
    return isinstance(mention.days, t.Period | t.Around | t.Nth) and mention.days.unit == "week"
