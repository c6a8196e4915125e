"""Wider and narrower times: frames that give way, first choices and fallbacks, and exceptions to what is ruled out."""

import re
from collections import defaultdict
from datetime import date, timedelta
from itertools import pairwise

from sherlock.compose.days import ALTERNATIVE, EXCEPTION
from sherlock.compose.draft import NEARBY, Draft, Mention, dates_of, pinned
from sherlock.compose.wording import BLANK
from sherlock.grammar import tree as t
from sherlock.grammar.facets import facets
from sherlock.windows import Window, Windows, stretches, subtract, union

_FIRST_CHOICE = re.compile(
    r"\b(?:ideal(?:ly)?|prefer+(?:ably|able|ed|ence)?|best|first choice|especially|if possible|favou?rite)\b"
)
_FALLBACK = re.compile(
    r"\b(?:at a (?:push|pinch|stretch)|in a pinch|if (?:need be|needed|necessary|pushed|(?:i|we|you) (?:have to|had to|must|really))"
    r"|worst.case|fall.?back|back.?up|last resort|second (?:choice|best)|less (?:ideal|good)|not ideal|plan b)\b"
)
_INSTEAD = re.compile(r"\b(?:otherwise|failing that|if not|if (?:that|those|neither)\b[\w' ]{0,12}(?:n't|not|no good))")
_AGENDA = re.compile(r"\b(?:dinner|lunch\w*|program(?:me)?|presentations?|speaker|followed)\b")
_WISH = re.compile(r"\b(?:ideally|preferably|if possible)\b")
_CLAUSE = re.compile(r"[,;(]|\b(?:but|though|although)\b")


def _around(draft: Draft, mention: Mention) -> tuple[str, str]:
    """The words before a mention's list and after it, up to the next clause that holds another time."""
    before, after = draft.words.lead(mention.peers[0].start), draft.words.tail(mention.peers[-1].end)
    if BLANK in before:
        before = _CLAUSE.split(before.rpartition(BLANK)[2], 1)[-1]
    if BLANK in after:
        after = _CLAUSE.split(after.partition(BLANK)[0])[0]
    return before, after


def rank(draft: Draft) -> None:
    """Put fallbacks, and whatever stands beside a first choice, in the second rank."""
    offered = [mention for mention in draft.live("available") if mention.source == "text"]
    if len(offered) < 2:
        return
    first, second = set(), set()
    for mention in offered:
        before, after = _around(draft, mention)
        if _FALLBACK.search(before + after) or (mention.peers is not offered[0].peers and _INSTEAD.search(before)):
            second.add(mention)
        elif _WISH.search(before + after) or (
            _FIRST_CHOICE.search(before + after) and "?" not in after and not mention.dayless
        ):
            first.add(mention)
    if first:
        # A time of day qualifies the days on offer, and is no rival to a first choice among them.
        second |= {m for m in offered if m not in first and (not m.dayless or any(other.dayless for other in first))}
    for mention in second if len(second) < len(offered) else ():
        mention.rank = 1


def narrow_days(draft: Draft) -> None:
    """Let "next week" give way to the days named within it, which take over its time of day."""
    offered = [mention for mention in draft.live("available") if mention.dates and mention.days]
    for left, right in pairwise(offered):
        _limit(draft, left, right)
    for index, frame in enumerate(offered):
        if len(frame.dates) < 2 or frame.spent:
            continue
        days = set(frame.dates)
        nearby = [m for m in offered[max(index - NEARBY, 0) : index + NEARBY] if not m.spent and m.rank >= frame.rank]
        inner = [m for m in nearby if len(m.dates) < len(days) and (days.issuperset(m.dates) or _instance(frame, m))]
        if not inner or _widens(draft, frame, inner[-1]):
            continue
        if draft.intent != "propose" and _dated(frame) and (frame.clocked or all(m.timeless for m in inner)):
            for mention in inner:
                mention.spent = mention.timeless
            continue
        frame.spent = True
        draft.guesses.add("frame")
        for mention in inner:
            if mention.timeless:
                mention.time, mention.zone = frame.time, frame.zone


def _instance(frame: Mention, mention: Mention) -> bool:
    """Whether a date is one meeting of a series."""
    repeats = any(isinstance(part, t.Every) for part in t.parts_of(frame.tree))
    return repeats and len(mention.dates) == 1 and mention.dates[0].weekday() == frame.dates[0].weekday()


def _dated(frame: Mention) -> bool:
    """Whether the frame is itself an event of several days: "September 20-21"."""
    return any(isinstance(part, t.Range | t.Around) for part in t.parts_of(frame.days or frame.tree))


def _widens(draft: Draft, frame: Mention, inner: Mention) -> bool:
    """Whether the wider time comes as a further offer: "Thursday, or else any day next week"."""
    return (
        inner.start < frame.start
        and inner.sentence == frame.sentence
        and bool(ALTERNATIVE.search(draft.gap(inner, frame)))
    )


def _limit(draft: Draft, left: Mention, right: Mention) -> None:
    """ "This week, but after Wednesday" is what the two have in common."""
    if not any(isinstance(m.days, t.Bound) for m in (left, right)) or ALTERNATIVE.search(draft.gap(left, right)):
        return
    common = sorted(set(left.dates) & set(right.dates))
    if 0 < len(common) < min(len(left.dates), len(right.dates)) and left.rank == right.rank:
        right.days, right.dates, right.time, left.spent = pinned(common), tuple(common), right.time or left.time, True


def drop_whole_days(draft: Draft) -> None:
    """Let a bare day give way to a time that is offered on it, and an agenda to its first item."""
    offered = draft.live("available")
    timed = {day: m.rank for m in offered if not m.timeless and len(m.dates) == 1 for day in m.dates}
    for mention in offered:
        if (
            mention.timeless
            and len(mention.dates) == 1
            and timed.get(mention.dates[0], 2) >= mention.rank
            and mention.dates[0] in timed
        ):
            mention.spent = True
    for left, right in pairwise(offered) if draft.intent == "fix" else ():
        clocked = isinstance(left.time, t.Clock) and isinstance(right.time, t.Clock) and facets(right.tree).day is None
        if (
            clocked
            and left.dates == right.dates
            and _AGENDA.search(draft.words.lead(right.start) + draft.words.tail(right.end))
        ):
            right.spent = right.peers is not left.peers


def narrow_times(draft: Draft) -> None:
    """Let "tomorrow afternoon" give way to "3pm", and a start give way to the range that repeats it."""
    distinct: dict[Windows, Mention] = {}
    for mention in draft.live("available"):
        if mention.windows:
            distinct.setdefault(mention.windows, mention)
    if len(distinct) < 2:
        return
    by_day: dict[date, list[Mention]] = defaultdict(list)
    for mention in distinct.values():
        by_day[mention.windows[0].start.date()].append(mention)
    beaten = set()
    for wide in distinct.values():
        if wide.windows[0].exact:
            continue
        for inner in (m for day in dates_of(wide.windows) for m in by_day.get(day, ())[: 2 * NEARBY]):
            if inner is wide or inner.rank < wide.rank or not _inside(inner.windows, wide.windows):
                continue
            repeats = inner.windows[0].exact and inner.windows[0].start == wide.windows[0].start
            if wide.clocked and _closed(wide.windows[0]) and (repeats or draft.intent != "propose"):
                beaten.add(inner.windows)
            else:
                beaten.add(wide.windows)
                draft.guesses.add("frame")
    for mention in draft.live("available"):
        mention.spent = mention.windows in beaten


def _closed(window: Window) -> bool:
    return bool(window.start.hour and window.end.hour)


def _inside(inner: Windows, outer: Windows) -> bool:
    """Whether `inner` lies within `outer` and is smaller. Of an exact window only the start counts."""
    cores = [Window(w.start, w.start + timedelta(minutes=1)) if w.exact else w for w in inner]
    return not subtract(cores, outer) and bool(subtract(stretches(outer), cores))


def settle(draft: Draft) -> tuple[Windows, Windows]:
    """What is offered and what is ruled out. Where the two meet, the narrower statement holds."""
    offered, blocked = draft.live("available"), draft.live("unavailable")
    unavailable = union(*(mention.windows for mention in blocked))
    by_day: dict[date, list[Mention]] = defaultdict(list)
    for block in {mention.windows: mention for mention in blocked}.values() if offered else ():
        for day in dates_of(block.windows):
            by_day[day].append(block)
    available: list[Window] = []
    for offer in offered:
        left = subtract(offer.windows, unavailable) if blocked else offer.windows
        if offer.windows and not left and offer.source == "text":
            _except(draft, offer, by_day[offer.windows[0].start.date()][: 2 * NEARBY])
    unavailable = union(*(mention.windows for mention in blocked))
    for offer in offered:
        available += offer.windows
    return subtract(available, unavailable), unavailable


def _except(draft: Draft, offer: Mention, blocks: list[Mention]) -> None:
    """Cut an offer out of the wider times that rule it out, or else report the contradiction."""
    clashing = [b for b in blocks if any(a.overlaps(w) for a in offer.windows for w in b.windows)]
    for block in clashing:
        if not _inside(offer.windows, block.windows) or block.windows[0].exact or (block.clocked and not offer.clocked):
            if offer.peers is not block.peers and not any(
                m.windows != offer.windows for m in draft.live("available")[:NEARBY]
            ):
                draft.doubt(f"“{offer.text}” is offered, but “{block.text}” rules it out.")
            draft.guesses.add("dropped")
            return
    for block in clashing:
        first, second = sorted((offer, block), key=lambda mention: mention.start)
        if not EXCEPTION.search(draft.gap(first, second)):
            draft.guesses.add("exception")
        block.windows = subtract(block.windows, offer.windows)
