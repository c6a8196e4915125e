"""Replies that lean on what was put: "10 works", "Thursday it is", "make it the 13th", "2, but a bit later"."""

import re
from collections.abc import Iterator

from sherlock.grammar import tree as t
from sherlock.grammar.days import DAY
from sherlock.grammar.facets import facets
from sherlock.reading.compose.dates import WEEK, matches
from sherlock.reading.compose.links.link import Link, Passage
from sherlock.reading.compose.mention import ALL_DAY, ANY_DAY, THEN, Mention
from sherlock.reading.compose.words import cue

_WHOLE_DAY = cue("any ?time|all day|whole day|at all|wide open|whenever|rest of")
_OTHER_TIMES = cue("other times?|otherwise|earlier|later")
_LISTED = re.compile(r"(?:'s)? (?:one|option|slot from)\b(?! \w*(?:clock|thirty|week|more)| p\.?m)")
_OFFERED = re.compile(r" (?:ones?|options?|(?:times|slots) you)\b")
_ALSO = cue("also|or|too|otherwise")
_CORRECTS = cue("but|so")
_KEPT = cue(
    r"(?:keep\w*|right) (?:the |that )?(?:same )?time|same (?:\w+ )?(?:times?|slots?|hour)",
    "time (?:stays|(?:is )?unchanged|remains|as before)",
)
_ASKS_FOR_TIMES = cue(
    r"any ?time|some ?time|all day|(?:what|which|a|other|some) (?:times?|slots?)|free|open|whenever|options?|choices"
)
_STARTS = cue(r"(?:start|begin|commenc)\w*")
_CHANGES = cue(
    r"make (?:it|that|the)|(?:chang|switch|mov|reschedul|book|schedul)\w*|actually|instead|rather|prefer|it for"
)


def links(passage: Passage) -> Iterator[Link]:
    """The options that each mention may name, and the time of day that a new day keeps."""
    kept = bool(_KEPT.search(passage.words.plain)) if passage.background.parts or passage.setting.moves else False
    for mention in passage.mentions:
        if mention.scope or mention.source != "text":
            continue
        offer = passage.offer(mention)
        if old := _keeps_time(passage, mention, kept):
            yield Link("a new day for the old time", mention, "same time", old, guess=not kept)
        elif pick := _conditioned(passage, mention):
            yield Link("a condition on the options taken", mention, "names", offer.options)
            yield Link("a condition on the options taken", mention, "replaces", (pick,))
        elif offer.put and _may_name(passage, mention):
            booking = offer.booked if mention.role != "available" or not passage.setting.moves else ()
            yield Link("an option by its time", mention, "names", (*offer.floated, *booking, *offer.options))
        if hours := _hours_asked_for(passage, mention):
            yield Link("the hours asked for before", mention, "hours", (hours,), guess=True)
        if offer.put and (option := _amended(passage, mention)):
            yield Link("a change to the option taken", mention, "replaces", (option,))


def _hours_asked_for(passage: Passage, mention: Mention) -> Mention | None:
    """The mornings that an organizer asked for, which go along to "the week after, then"."""
    conversation = passage.setting.conversation
    if not (conversation and conversation.writer == "organizer" and len(conversation.frame) > 2):
        return None
    if (
        mention.role != "available"
        or not mention.timeless
        or mention.one_day
        or _WHOLE_DAY.search(passage.around(mention))
    ):
        return None
    hours = {(w.start.time(), w.end.time()) for w in conversation.frame[1:] if w.end - w.start < DAY}
    if len(hours) != 1 or any(other.dayless for other in (*passage.before(mention), *passage.after(mention))):
        return None
    start, end = hours.pop()
    span = t.Range(t.Clock(start.hour, start.minute, True), t.Clock(end.hour or 24, end.minute, True))
    return Mention(0, 0, "", "irrelevant", time=span)


def _conditioned(passage: Passage, hours: Mention) -> Mention | None:
    """The pick of "any of them, as long as it's after noon"."""
    pick = next((m for m in passage.before(hours) if m.role == "available"), None)
    if not (pick and pick.scope == "all" and hours.dayless and hours.role == "available" and hours.rank == pick.rank):
        return None
    further = passage.setting.counters or pick.sentence != hours.sentence or _ALSO.search(passage.gap(pick, hours))
    return None if further or isinstance(hours.time, t.Clock) else pick


def _may_name(passage: Passage, mention: Mention) -> bool:
    """A clock time always may. A day or a part of one doesn't where the writer speaks of their own time."""
    setting = passage.setting
    if mention.moment or mention.bounds or mention.back:
        return False
    asks_anew = setting.counters and mention.role == "available"  # "Could you send morning ones?"
    if mention.dayless and _OFFERED.match(passage.words.plain, mention.end) and not asks_anew:
        return True
    if setting.counters and (mention.days == ANY_DAY or (mention.habitual and mention.role == "unavailable")):
        return False
    if isinstance(mention.time, t.Clock) or mention.role == "previous":
        return True
    if mention.role == "available" and mention.one_day and _LISTED.match(passage.words.plain, mention.end):
        return True
    if setting.counters or setting.does("auto") or (mention.habitual and mention.days is None):
        return False
    if mention.role == "unavailable" and (
        not setting.conversation or mention.points_back or isinstance(mention.time, t.Range)
    ):
        return False
    before, after = passage.words.before(mention.start), passage.words.after(mention.end)
    around = before.rpartition(",")[2] + mention.text.lower() + after.partition(" but ")[0]
    if ALL_DAY in t.parts_of(mention.written) or _WHOLE_DAY.search(around):
        return False
    if setting.conversation:
        return bool(mention.time or mention.one_day or mention.role == "available")
    return bool(mention.time or mention.one_day) and not _OTHER_TIMES.search(around)


def _keeps_time(passage: Passage, mention: Mention, kept: bool) -> tuple[Mention, ...]:
    """The old time, where the mail says to keep it, moves it by whole days, or only corrects its day."""
    if mention.role != "available" or not mention.timeless:
        return ()
    steps = isinstance(mention.days, t.Offset) and mention.days.base == THEN
    if _corrects_booking(passage, mention):
        return passage.offer(mention).booked
    if not (kept or steps or _corrects_day(passage, mention)):
        return ()
    old = [m for m in passage.before(mention) if m.role == "previous" and m.clocked and not m.scope][:1]
    old = old or [m for m in passage.background.in_view(mention.start) if m.clocked] or [*passage.offer(mention).booked]
    return tuple(old) if kept or len(old) == 1 else ()


def _corrects_booking(passage: Passage, mention: Mention) -> bool:
    """Whether an order swaps only a booking's date: "the 18th, not the 16th", or the week in which a series starts."""
    setting, booked = passage.setting, passage.offer(mention).booked
    if not (setting.conversation and setting.conversation.writer == "organizer" and booked and mention.days):
        return False
    others = [m for m in (*passage.before(mention), *passage.after(mention)) if not m.scope]
    if not setting.moves or setting.does("suggest") or any(m.role == "available" or m.time for m in others):
        return False
    dated = any(isinstance(part, t.Date) for part in t.parts_of(mention.days))
    weekly = any(matches(mention.days, booked[0].dates[0] + weeks * WEEK) for weeks in range(-2, 4))
    corrected = (weekly and _STARTS.search(setting.words.plain)) or any(m.role == "previous" for m in others)
    return dated and corrected and not _ASKS_FOR_TIMES.search(setting.words.plain)


def _corrects_day(passage: Passage, mention: Mention) -> bool:
    """Whether a reply with no conversation swaps the day of the one time proposed: "no, make it the 13th"."""
    setting, put = passage.setting, passage.offer(mention).put
    if setting.conversation or len(put) != 1 or not put[0].windows[0].exact or not mention.one_day:
        return False
    others = (m for m in (*passage.before(mention), *passage.after(mention)) if not m.scope)
    if any(m.role != "previous" for m in others):
        return False
    return bool(_CHANGES.search(passage.words.plain)) and not _ASKS_FOR_TIMES.search(passage.around(mention))


def _amended(passage: Passage, change: Mention) -> Mention | None:
    """The option of "option 2, but half an hour later"."""
    if than := [m for m in passage.after(change)[:1] if change.shifts and passage.gap(change, m) == " than "]:
        return than[0]
    taken = next((m for m in passage.before(change) if m.role == "available"), None)
    if taken is None or change.role != "available" or facets(change.written).day or not change.clocked:
        return None
    gap = passage.gap(taken, change)
    changed = change.shifts or (_CORRECTS.search(gap) and taken.clocked and isinstance(change.time, t.Clock))
    return taken if changed and not _ALSO.search(gap) else None
