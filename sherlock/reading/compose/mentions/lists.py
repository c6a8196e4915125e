"""Lists of times, whose members share what only one of them states: "the 8th or 10th of June, at 3"."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from sherlock.grammar import tree as t
from sherlock.grammar.facets import facets, points_back
from sherlock.reading.compose.dates import WORKING_WEEK
from sherlock.reading.compose.mention import Mention
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import Words, cue

_JOINER = re.compile(
    r"\.?[ \t]*(?:,(?! either)|[&/+]|\b(?:or|and|nor)\b)"
    r"(?:[\s,&/]|\b(?:or|and|nor|on|at|the|an?|either|maybe|possibly|perhaps|even|else|also|from|in|during)\b)*"
)
_THAT_IS = re.compile(r",? \(?(?:so|i\.?e\.?|that is|that's|meaning),? ")
_FURTHER_WEEK = re.compile("next|the (?:one|week) after(?: that)?|the following(?: week)?")
_EXCEPTED = cue("not|no|except|bar|avoid(?:ing)?|other than", then="(?: on)? $")
_HABIT = cue(
    r"usually|normally|generally|typically|always|part.time|job.share|(?:office|working|work|clinic) days",
    r"(?:i|he|she|we)(?: only)? (?:works?|teach(?:es)?)|(?:don't|doesn't|never) works?",
    then=r"[\w', ]{0,30}$",
)
_SUBJECT = cue("i|we|he|she|they")
_WHOLE_DAY = cue("all|whole|entire|any ?time")

# What the second of two neighbours in a list makes of the first.
Sharing = Callable[[Mention, Mention], Mention]


def completed(mentions: list[Mention], setting: Setting) -> list[Mention]:
    """The mentions in their groups. Neighbours that only a comma or a conjunction keeps apart make a list."""
    words = setting.words
    lists: list[list[Mention]] = []
    for mention in mentions:
        last = lists[-1][-1] if lists else None
        if (
            last
            and last.role == mention.role
            and _are_listed(last, mention, words.gap(last.end, mention.start).replace("\n", " "))
            and not _opens_a_clause(lists[-1], mention, words)
        ):
            lists[-1].append(replace(mention, group=last.group))
        else:
            lists.append([mention])
    talk = setting.conversation
    framed = bool(talk and (talk.options or talk.frame)) or any(m.role == "available" and m.days for m in mentions)
    said_again = {one[0] for one, other in pairwise(lists) if _spells_out(one, other[0], words)}
    lists = [
        _habitual(members, setting, framed) if setting.arranges else members
        for members in lists
        if members[0] not in said_again
    ]
    return [mention for members in lists for mention in (_shared(members) if len(members) > 1 else [_alone(*members)])]


def _are_listed(left: Mention, right: Mention, gap: str) -> bool:
    """Whether the words between two neighbours make a list of them. "Mon Wed Fri" needs none."""
    if isinstance(right.days, t.Weekday) and not (left.one_day or left.recurs) and gap.startswith((", on", ", either")):
        return False  # "Late in the month, on a Tuesday"
    return bool(_JOINER.fullmatch(gap)) or (gap == " " and all(isinstance(m.days, t.Weekday) for m in (left, right)))


def _opens_a_clause(listed: list[Mention], mention: Mention, words: Words) -> bool:
    """Whether a time belongs to what follows it: "I work Monday and Tuesday, and Thursday I'm out until 1"."""
    joined = words.gap(listed[-1].end, mention.start).startswith(", and")
    lead = words.before(listed[0].start).rpartition(",")[2]
    return bool(joined and _SUBJECT.search(lead) and _SUBJECT.match(words.after(mention.end).lstrip()))


def _spells_out(days: list[Mention], date: Mention, words: Words) -> bool:
    """Whether dates say again, and beyond doubt, which days were meant: "Tuesday week, so the 9th"."""
    vague = all(day.timeless and day.one_day and day.role == date.role and not _date_in(day) for day in days)
    return vague and _date_in(date) is not None and bool(_THAT_IS.fullmatch(words.gap(days[-1].end, date.start)))


def _alone(mention: Mention) -> Mention:
    """With no second day to share the plural, "Wednesday mornings" are every Wednesday's."""
    return _each_week(mention) if _is_plural(mention) else mention


def _is_plural(mention: Mention) -> bool:
    return mention.habitual and mention.text.lower().endswith("s") and "," not in mention.text


def _each_week(mention: Mention) -> Mention:
    day = mention.days
    return (
        replace(mention, days=t.Every("week", 1, (day.day,)))
        if isinstance(day, t.Weekday) and not day.which
        else mention
    )


def _shared(members: list[Mention]) -> list[Mention]:
    members = _paired_off(members)
    for index in reversed(range(len(members) - 1)):
        for share in _BACKWARDS:
            members[index] = share(members[index], members[index + 1])
    for index in range(1, len(members)):
        members[index] = _carried_on(members[index - 1], members[index])
    members = _with_time(_in_two_weeks(members))
    if members[-1].role == "unavailable" and _is_plural(members[-1]):
        return [_each_week(member) if member.time is members[-1].time else member for member in members]
    return members


def _paired_off(members: list[Mention]) -> list[Mention]:
    """In "Thursday or Friday, the 11th or 12th" each weekday has its own date."""
    match [member.days for member in members]:
        case [t.Weekday(one), t.All((t.Weekday(other), t.Date() as first)), t.Date() as second]:
            if second.day - first.day == other - one:
                dates = (t.Weekday(one), first), (t.Weekday(other), replace(second, month=second.month or first.month))
                return [replace(m, days=t.combine(*date)) for m, date in zip(members[::2], dates, strict=True)]
    return list(members)


def _dates(left: Mention, right: Mention) -> Mention:
    """In "Thursday and Friday, October 25-26" the dates belong to both weekdays."""
    dates = _dates_of_both(left, right)
    return replace(left, days=dates) if dates else left


def _dates_of_both(left: Mention, right: Mention) -> t.Range | None:
    if not (isinstance(facets(left.written).day, t.Weekday) and right.days):
        return None
    nodes = list(t.walk(right.days))
    dates = next((node for node in nodes if isinstance(node, t.Range)), None)
    if dates is None or sum(isinstance(node, t.Weekday) for node in nodes) != 1:
        return None
    start = [part for part in t.parts_of(dates.start) if not isinstance(part, t.Weekday)]
    return t.Range(t.combine(*start), dates.end) if start else None


def _month(left: Mention, right: Mention) -> Mention:
    """In "the 8th or 10th of June" the month reaches back, and so does a year."""
    own, known = _date_in(left), _date_in(right)
    if not (left.days and own and known and known.month) or known.either_order:
        return left
    if not own.month and own.day <= known.day:
        full = replace(own, month=known.month, year=known.year)
    elif own.month and not own.year and not own.either_order and own.month <= known.month:
        full = replace(own, year=known.year)
    else:
        return left
    return replace(left, days=t.combine(*(full if part is own else part for part in t.parts_of(left.days))))


def _date_in(mention: Mention) -> t.Date | None:
    parts = t.parts_of(mention.days) if mention.days else ()
    return next((part for part in parts if isinstance(part, t.Date)), None)


def _week(left: Mention, right: Mention) -> Mention:
    """In "Tuesday or Wednesday next week" the week reaches back, as the month does in "Mondays or Fridays in May"."""
    if right.days and isinstance(left.days, t.Every) and right.recurs:
        return replace(
            left, days=t.combine(left.days, *(p for p in t.parts_of(right.days) if not isinstance(p, t.Every)))
        )
    if not (right.days and isinstance(left.days, t.Weekday) and left.days.which is None):
        return left
    if isinstance(right.days, t.Nth) and isinstance(right.days.unit, t.Weekday) and isinstance(right.days.of, t.Bound):
        return replace(left, days=replace(right.days, unit=left.days))  # "the Thursday or Friday before"
    found = facets(right.days)
    if isinstance(found.day, t.Weekday) and found.period and _trails(found.period, found.day):
        return replace(left, days=t.combine(left.days, found.period)) if left.days.day <= found.day.day else left
    return left


def _trails(week: t.Node, day: t.Node) -> bool:
    return week.span > day.span or points_back(week)


def _meridiem(left: Mention, right: Mention) -> Mention:
    """The "pm" reaches back in "7 or 8pm", but not in "10 or 2pm"."""
    own, other = left.time, right.time
    if not (isinstance(own, t.Clock) and isinstance(other, t.Clock)) or own.settled or not other.settled:
        return left
    if (left.days and right.days) or not 0 < other.hour % 12 - own.hour % 12 <= 3:
        return left
    return replace(left, time=replace(own, hour=own.hour % 12 + other.hour // 12 * 12, settled=True))


_BACKWARDS: tuple[Sharing, ...] = (_dates, _month, _week, _meridiem)


def _carried_on(left: Mention, right: Mention) -> Mention:
    """What reaches forward: in "the weekend of November 3 or November 10" both are weekends."""
    if isinstance(left.days, t.Around) and isinstance(right.days, t.Date):
        return replace(right, days=t.Around(left.days.unit, right.days))
    match left.days, right.time:
        case t.Date(day, None), t.Clock(hour, 0, bare=True) if left.timeless and right.dayless and hour > max(day, 12):
            return right.meaning(t.Date(hour))  # "the 17 or 18"
    return replace(right, days=left.days) if left.days and left.days == _dates_of_both(left, right) else right


def _in_two_weeks(members: list[Mention]) -> list[Mention]:
    """In "Tuesday afternoon next week or the one after" the second week has the days and hours of the first."""
    *first, last = members
    week = next((p for p in t.parts_of(first[-1].whole) if isinstance(p, t.Period) and p.unit == "week"), None)
    if not (week and not week.anchored and last.timeless and _FURTHER_WEEK.fullmatch(last.text.lower())):
        return members
    both = t.AnyOf((week, replace(week, offset=week.offset + 1)))
    if first[-1].whole == week or last.rank != first[-1].rank or (last.days == week):
        return members
    return [
        replace(m, days=t.combine(*(both if p == week else p for p in t.parts_of(m.days)))) if m.days else m
        for m in first
    ]


def _habitual(members: list[Mention], setting: Setting, framed: bool) -> list[Mention]:
    """Weekdays that are told as a habit come round ("I only work Monday to Wednesday"), as does a bare "not Friday".

    So do those that a quote rules out with no week in sight, since whoever quotes it may name any.
    """
    runs = [_weekdays(member.days) for member in members]
    first, last = members[0], members[-1]
    before, message = setting.words.before(first.start), setting.message
    anywhen = message.quoted and not (message.earlier or first.back or first.leaves)
    excepted = not framed and first.role == "unavailable" and (anywhen or _EXCEPTED.search(before))
    if not (all(runs) and (excepted or _HABIT.search(before) or (message.quoted and _is_plural(last)))):
        return members
    return [replace(member, days=t.Every("week", 1, run)) for member, run in zip(members, runs, strict=True)]


def _weekdays(days: t.Node | None) -> tuple[int, ...]:
    match days:
        case t.Weekday(day, None):
            return (day,)
        case t.Range(t.Weekday(first, None), t.Weekday(last, None)):
            return tuple(range(first, last + 1))
    return ()


def _with_time(members: list[Mention]) -> list[Mention]:
    """A time at either end covers the list: "Monday or Tuesday after 2", "3pm on Monday or Thursday"."""
    days = [member for member in members if member.days]
    timed = [member for member in days if member.time]
    if len(timed) != 1 or (giver := timed[0]) is not days[0 if giver.time_first else -1]:
        return members
    daily = isinstance(giver.days, t.Every) and len(giver.days.weekdays) not in range(1, WORKING_WEEK)
    if daily or (giver.role != "available" and not giver.clocked and not giver.habitual):
        return members
    return [replace(m, time=giver.time, zone=giver.zone) if _takes_time(m, giver) else m for m in members]


def _takes_time(member: Mention, giver: Mention) -> bool:
    """Both must name one day or both several, which "next week or Friday at 2" does not."""
    whole = member.days in (t.Period("day"), t.Period("weekend")) or _WHOLE_DAY.search(member.text.lower())
    return member.timeless and (member.one_day == giver.one_day or _is_dates(member)) and not whole


def _is_dates(member: Mention) -> bool:
    return member.days is not None and any(isinstance(part, t.Range) for part in t.parts_of(member.days))
