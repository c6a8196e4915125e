"""Absences told by their ends ("leaving Friday at noon, back on the 9th"), and the time before and after them."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from sherlock.compose.draft import DAY, Draft, Mention, dates_of, pinned
from sherlock.compose.stance import refuses
from sherlock.grammar import tree as t
from sherlock.windows import Window

LONGEST_STAY = 400  # days

_RETURN = re.compile(
    r"(?:(?<!to.)(?<!call )(?<!get )(?<!you )\bback\b(?!.to.back| to (?:you|me|him|her|them))|\breturn(?:s|ing)?\b(?! (?:your|calls|the))"
    r"|\bresum\w+|\bre-?open\w*|\bsee (?:you|everyone)\b|\b(?:be|am|'m) (?:in|available)(?: the office| again)?(?=\W*(?:on|at|by|around)?\W*$))"
    r"(?P<rest>[^,;§]{0,45})$"
)
_STILL_AWAY = re.compile(r"\b(?:out|off|away|leav\w+|but|vacation|holiday|travel\w*|gone|fly\w*)\b")
_NEGATED = re.compile(r"(?:\bnot|n't|\bnever)\b[\w ]{0,12}$")
_LEAVING = re.compile(
    r"\b(?:leav(?:e|es|ing)|depart\w*|head(?:ing)? (?:out|off|home)|starting|beginning|as of|(?:log|sign)\w* off)\b[^,;]{0,30}$"
)
_BEFORE_THAT = re.compile(
    r"\b(?:(?:before|prior to) (?:then|that\b(?! \w+ing)|(?:i|we|he|she|you) (?:leave|go|head|fly)\w*)|beforehand)"
)
_ONCE_BACK = re.compile(r"\b(?:when|once|after|upon) (?:i|we|he|she|my|our)(?:'m| am| get| gets)? (?:back|returns?)\b")
_MEETING = re.compile(
    r"\b(?:meet\w*|talk|call|chat|speak|discuss|visit|catch up|touch base|get together|sit down|lunch|coffee|see you|connect|sync"
    r"|free|available|around|open|clear|fine|works?|good|great|date|time|anytime|anything|sometime|schedule|do (?:it|this|something))\b"
)
_AFTER_THAT = re.compile(r"\b(?:after (?:that|then)\b|thereafter|afterwards?|from then on|then on(?:wards?)?\b)")


def returns(draft: Draft, mention: Mention) -> bool:
    """Whether a mention is the time at which someone is back."""
    if mention.source != "text" or any(
        isinstance(n, t.Bound) and n.relation in ("until", "through") for n in t.parts_of(mention.tree)
    ):
        return False
    before = draft.words.before(mention.start)
    found = _RETURN.search(before)
    if found and found[0].startswith(("be", "am", "'m", "see")) and draft.intent != "away":
        return False
    return bool(found and not _STILL_AWAY.search(found["rest"]) and not _NEGATED.search(before[: found.start()]))


def span(draft: Draft) -> None:
    """Turn departures and returns into the stretches between them."""
    last: Mention | None = None
    for mention in draft.live("unavailable"):
        windows = draft.windows_of(mention)
        if isinstance(mention.tree, t.Duration):
            _stay(draft, mention, mention.tree, last)
        elif not windows or mention.source != "text":
            continue
        elif last and isinstance(mention.days, t.Bound) and not mention.days.opens and _departs(draft, last):
            start = draft.windows_of(last)[0].start
            if start < windows[-1].end:
                mention.windows, last.spent = (Window(start, windows[-1].end),), True
        elif returns(draft, mention):
            _come_back(draft, mention, last)
        elif (windows[0].exact or _starts(mention)) and _LEAVING.search(draft.words.before(mention.start)):
            mention.windows = (Window(windows[0].start, draft.midnight(windows[0].start.date() + DAY)),)
        last = mention


def _departs(draft: Draft, mention: Mention) -> bool:
    opens = any(isinstance(part, t.Bound) and part.opens for part in t.parts_of(mention.tree))
    return bool(draft.windows_of(mention)) and (opens or bool(_LEAVING.search(draft.words.before(mention.start))))


def _stay(draft: Draft, mention: Mention, length: t.Duration, left: Mention | None) -> None:
    """ "Gone for ten days", from the departure if one was named and otherwise from now."""
    windows = draft.windows_of(left) if left and left.sentence >= mention.sentence - 1 else ()
    start = windows[0].start if windows else draft.now
    days = t.DAYS.get(length.unit) or 30 * t.MONTHS.get(length.unit, 0)
    span = timedelta(minutes=length.minutes) if length.minutes else DAY * min(length.amount * days, LONGEST_STAY)
    if span:
        mention.windows = (Window(start, start + min(span, DAY * LONGEST_STAY)),)
        if left and windows and windows[-1].open:
            left.spent = True


def _starts(mention: Mention) -> bool:
    return isinstance(mention.time, t.DayPart)


def _come_back(draft: Draft, mention: Mention, left: Mention | None) -> None:
    first = draft.windows_of(mention)[0]
    by = any(isinstance(node, t.Bound) and not node.opens for node in t.parts_of(mention.tree))
    end = first.end if by else first.start
    if not mention.clocked and end.hour <= 8:
        end = draft.midnight(end.date())
    start: datetime = draft.now
    if left and (windows := draft.windows_of(left)) and windows[0].start < end:
        start = windows[0].start
        if windows[-1].open:
            left.spent = True
    draft.guesses.add("return")
    mention.windows = (Window(start, end),)
    mention.spent = start >= end


def around(draft: Draft) -> None:
    """Offer the time that "before then" and "after that" point at."""
    if draft.intent not in ("propose", "move") or not draft.mentions:
        return
    offered = draft.live("available")
    _after_return(draft, offered)
    for pattern in (_BEFORE_THAT, _AFTER_THAT):
        match = pattern.search(draft.words.plain)
        if not match or any(m.start < match.end() and match.start() < m.end for m in draft.mentions):
            continue
        last = next((m for m in reversed(draft.mentions) if m.end <= match.start() and not m.spent), None)
        clause = (
            re.split(r"[,;]|\b(?:but|so|and)\b", draft.words.lead(match.start()))[-1]
            + re.split(r"[,;]", draft.words.tail(match.end()))[0]
        )
        if (
            last is None
            or refuses(clause)
            or last.sentence < draft.words.sentence(match.start()) - 1
            or not draft.windows_of(last)
        ):
            continue
        if last.role == "available" and pattern is _AFTER_THAT and returns(draft, last):
            last.windows = draft.resolve(t.Bound("from", pinned(last.dates[:1]))).windows if last.dates else ()
        elif (
            last.role == "unavailable"
            and _MEETING.search(clause)
            and not any(m.start > last.start or m.time or len(m.dates) > 1 for m in offered)
        ):
            windows = _before(draft, last) if pattern is _BEFORE_THAT else _after(draft, last)
            draft.add([draft.implied(match.start(), match.end(), "available", windows)] if windows else [])


def _after_return(draft: Draft, offered: list[Mention]) -> None:
    """A return is no offer where a later time is named, and opens all the time after it where none is."""
    back = next((mention for mention in offered if mention.dates and returns(draft, mention)), None)
    if back is None:
        return
    later = [mention for mention in offered if mention.start > back.start and mention.peers is not back.peers]
    if later:
        back.spent = any(mention.dates and mention.dates[0] >= back.dates[0] for mention in later)
    elif (
        len(offered) == 1
        and len(back.dates) == 1
        and not back.clocked
        and _ONCE_BACK.search(draft.words.plain, back.end)
    ):
        back.windows = draft.resolve(t.Bound("from", pinned(back.dates))).windows


def _before(draft: Draft, absence: Mention) -> tuple[Window, ...]:
    end = draft.windows_of(absence.peers[0])[0].start if draft.windows_of(absence.peers[0]) else draft.now
    start = draft.midnight(end.date()) if absence.clocked else draft.now
    return (Window(start, end),) if start < end else ()


def _after(draft: Draft, absence: Mention) -> tuple[Window, ...]:
    last = draft.windows_of(absence)[-1]
    day = dates_of([last])[-1]
    if absence.time:
        return (Window(last.end, draft.midnight(day + DAY)),)
    return tuple(replace(window, rank=0) for window in draft.resolve(t.Bound("after", pinned([day]))).windows)
