"""Finds the day of a time that was written apart from it: in the last sentence, the subject or an earlier mail."""

import re
from collections.abc import Sequence

from sherlock.compose.days import anchor
from sherlock.compose.draft import NEARBY, Draft, Mention, any_of, dates_of, pinned
from sherlock.compose.thread import Thread
from sherlock.compose.wording import BLANK
from sherlock.grammar import tree as t
from sherlock.grammar.facets import points_back

_ALSO = re.compile(r"\b(?:and|or|nor|also|plus|either)\b")
_EVERY_DAY = re.compile(
    r"\b(?:(?:either|each|both|any|every|those|these|all) (?:of (?:those|these|the) )?days?|either (?:way|case))\b"
)
_EARLY, _LATE = ("morning", "breakfast"), ("afternoon", "evening", "night", "dinner")


def attach(draft: Draft, thread: Thread) -> None:
    """Give every time of day its days. A day that gets a time of its own role is then spent."""
    mentions = [mention for mention in draft.mentions if not mention.spent]
    dayless = [index for index, mention in enumerate(mentions) if mention.dayless]
    if not dayless:
        return
    dated = {mention for mention in mentions if mention.dates}
    offered = [m for m in mentions if m in dated and m.role == "available"]
    narrowed: dict[Mention, int] = {}
    for index in dayless:
        mention = mentions[index]
        earlier = mentions[max(index - NEARBY, 0) : index][::-1]
        if points_back(mention.whole):
            anchor(draft, thread, mention, earlier)
        before = [m for m in earlier if m in dated] or ([earlier[0]] if earlier and earlier[0].dates else [])
        after = [m for m in mentions[index + 1 : index + NEARBY] if m in dated]
        if earlier and earlier[0].peers is mention.peers and earlier[0] not in dated and earlier[0].dates:
            mention.days, mention.dates, mention.meridiem = earlier[0].days, earlier[0].dates, earlier[0].meridiem
            continue
        hosts = _close_hosts(draft, mention, before, after)
        hosts = hosts or _distant_hosts(draft, thread, mention, before, after, offered[:60], narrowed)
        if hosts:
            _settle(draft, mention, hosts)
            taken = (host for host in hosts if host in dated and _gives_way(host, mention))
            narrowed |= dict.fromkeys(taken, mention.sentence)
        elif mention.role != "previous":
            _today(draft, mention)
    for host in narrowed:
        host.spent = True


def _gives_way(host: Mention, mention: Mention) -> bool:
    """Whether a day, or a part of one, was named only to place the time."""
    if host.role != mention.role or host.rank > mention.rank:
        return False
    precise = isinstance(mention.time, t.Clock) and host.role == "available" and host.peers is not mention.peers
    return host.timeless or (precise and not host.clocked and _near(host.time, mention.time))


def _near(part: t.Node | None, clock: t.Node | None) -> bool:
    """Whether a clock time can lie in a part of the day, or in the night after an evening."""
    if not (isinstance(part, t.DayPart) and isinstance(clock, t.Clock)):
        return False
    if part.name.endswith(_EARLY):
        return 6 <= clock.hour <= 11
    if part.name.endswith("afternoon"):
        return clock.hour % 12 <= 5
    return part.name.endswith(("evening", "night")) and clock.hour % 12 >= 5 and (clock.hour > 12 or not clock.settled)


def _close_hosts(draft: Draft, mention: Mention, before: list[Mention], after: list[Mention]) -> list[Mention]:
    """The days that stand in the mention's own list or sentence."""
    left = next((m for m in before if m.sentence == mention.sentence and _can_host(draft, m, mention)), None)
    right = next((m for m in after if m.sentence == mention.sentence and _can_host(draft, m, mention)), None)
    if right and right.clocked and not (right.time_first and right.peers is mention.peers):
        right = None if left or before else right
    if left and right:
        tighter = right.timeless and left.clocked and len(draft.gap(mention, right)) < len(draft.gap(left, mention))
        if tighter or (
            right.peers is mention.peers and right.time_first and (left.time_first or left.peers is not mention.peers)
        ):
            left = None
    host = left or right
    if host is None:
        return []
    return [host] if host.clocked else [m for m in host.peers if m.dates and not m.clocked and not m.spent]


def _can_host(draft: Draft, day: Mention, mention: Mention) -> bool:
    if mention.role == "available":
        return day.role == "available"
    if day.role == "unavailable" and day.timeless:
        # "Not Monday, and nothing after 4" holds two separate refusals.
        first, second = sorted((day, mention), key=lambda m: m.start)
        return not _ALSO.search(draft.gap(first, second)) or bool(draft.gap(first, second).count(BLANK))
    return day.role != "available" or mention.role == "unavailable"


def _distant_hosts(
    draft: Draft,
    thread: Thread,
    mention: Mention,
    before: list[Mention],
    after: list[Mention],
    offered: list[Mention],
    narrowed: dict[Mention, int],
) -> list[Mention]:
    """The days from other sentences, the old meeting, the thread or the subject, in that order."""
    left = next((m for m in before if m.role == "available"), None)
    right = next((m for m in after if m.role == "available"), None)
    if mention.role == "previous":
        return (
            [m for m in (*before, *after) if m.role == "previous"][:1]
            or list(thread.background(mention.start))
            or offered[:1]
        )
    if mention.role == "unavailable" and before and before[0].role == "unavailable" and before[0].time:
        if not _general(draft, mention):
            return before[:1]
    if mention.role == "unavailable" and offered:
        return offered if _general(draft, mention) or not left else [m for m in left.peers if m.dates]
    if (
        right
        and right.timeless
        and right not in narrowed
        and (left is None or (left.clocked and right.sentence - mention.sentence <= 1))
    ):
        left = None
    if host := left or right:
        if host.clocked:
            return [host]
        if host in narrowed:
            return [m for m in offered if narrowed.get(m) == narrowed[host]]
        draft.guesses.add("distant_day")
        return [
            m for m in offered if not m.clocked and m not in narrowed and (m.start < mention.start) == (host is left)
        ]
    if old := [m for m in (*before, *after) if m.role == "previous"]:
        return old[:1]
    if background := [m for m in thread.background(mention.start) if m.dates]:
        if background[0].source == "subject":
            draft.guesses.add("subject")
        shut = {day for m in (*before, *after) if m.role == "unavailable" and m.timeless for day in m.dates}
        return [m for m in background if not shut.issuperset(m.dates)] or background
    if blocked := [
        m for m in (*before, *after) if len(m.dates) == 1 and (m.time or m.sentence >= mention.sentence - 2)
    ]:
        if mention.role == "available" or blocked[0].time:
            draft.guesses.add("distant_day")
            return blocked[:1]
    return []


def _general(draft: Draft, mention: Mention) -> bool:
    """Whether a time holds for every day in view: "not before 10", "mornings", "3 to 4 on either day"."""
    if isinstance(mention.time, t.Bound) or (isinstance(mention.time, t.DayPart) and mention.time.habitual):
        return True
    return bool(_EVERY_DAY.search(draft.words.plain, mention.end, mention.end + 40))


def _settle(draft: Draft, mention: Mention, hosts: Sequence[Mention]) -> None:
    """Put a mention on the days of its hosts."""
    mention.dates = tuple(sorted({day for host in hosts for day in host.dates}))
    if not mention.dates:
        return
    own = [host.days for host in hosts if host.days and host.source != "earlier"]
    mention.days = any_of(own) if len(own) == len(hosts) else pinned(mention.dates)
    if len(mention.dates) > 1 and mention.role == "available" and isinstance(mention.time, t.Clock):
        draft.guesses.add("several_days")
    part = hosts[0].time
    if isinstance(part, t.DayPart) and mention.role == hosts[0].role and part.name.endswith(_LATE + _EARLY):
        mention.meridiem = "pm" if part.name.endswith(_LATE) else "am"


def _today(draft: Draft, mention: Mention) -> None:
    """A time with no day in sight is today's, if it is still to come."""
    draft.guesses.add("today")
    draft.assumed.add("day")
    mention.days = t.Period("day", 0)
    windows = draft.windows_of(mention)
    if windows and windows[-1].end <= draft.now:
        mention.days = t.Period("workday", 1)
        draft.doubt(f"No day is given for “{mention.text}”, and that time has passed today.")
    mention.dates = dates_of(draft.windows_of(mention))
