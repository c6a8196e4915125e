"""Times that only the subject gives."""

import re
from dataclasses import replace

from sherlock.compose.draft import Draft, Mention
from sherlock.compose.stance import agrees, refuses
from sherlock.compose.thread import Thread
from sherlock.grammar import tree as t
from sherlock.reading import Role

_NEW_TIME = re.compile(r"\b(?:to|now|new (?:time|date)|for|until)\W*$")
_ANSWERED = re.compile(r"\s*(?:re|aw|sv)\s*:", re.IGNORECASE)


def borrow(draft: Draft, thread: Thread) -> None:
    """Take the subject's time where the text has none, or has only its day."""
    offered = draft.live("available")
    if offered:
        if draft.intent != "move" and all(not mention.clocked and not mention.windows for mention in offered):
            _take_clock(draft, offered, thread.subject)
        return
    role = _role(draft, thread)
    if role is None:
        return
    found = thread.subject
    if draft.intent == "move":
        old = {day for mention in draft.live("previous") for day in mention.dates}
        cued = [m for m in found if _NEW_TIME.search(draft.message.subject[: m.start].lower())]
        found = cued or [
            m for m in found if old and m.dates and m.dates[0] > max(old) and "rescheduled" in draft.words.plain
        ]
    days = [mention for mention in found if mention.days]
    times = [mention for mention in found if mention.dayless]
    if len(times) == 1 and days and all(day.timeless for day in days):
        found = [replace(day, time=times[0].time, zone=times[0].zone) for day in days]
    elif times and not days:
        return
    else:
        found = days
    if found:
        draft.guesses.add("subject")
        draft.mentions += [replace(mention, role=role, spent=False) for mention in found]


def _role(draft: Draft, thread: Thread) -> Role | None:
    """What the subject's times are to a message that offers none."""
    if thread.offers(0):
        return None
    blocked = draft.live("unavailable")
    if draft.intent == "away":
        return None if blocked or ":" in draft.message.subject else "unavailable"
    if draft.intent in ("fix", "move"):
        return "available"
    partly = all(isinstance(mention.time, t.Bound) for mention in blocked) or agrees(draft.words.plain[:200])
    asks = partly if blocked else not refuses(draft.words.plain[:200])
    return (
        "available"
        if draft.intent == "propose" and asks and not (_ANSWERED.match(draft.message.subject) and not blocked)
        else None
    )


def _take_clock(draft: Draft, offered: list[Mention], subject: list[Mention]) -> None:
    timed = [mention for mention in subject if mention.time and mention.clocked]
    if len(timed) == 1 and (draft.intent == "fix" or not _ANSWERED.match(draft.message.subject)):
        for mention in offered:
            if timed[0].dates in ((), mention.dates) and len(mention.dates) == 1:
                mention.time, mention.zone = timed[0].time, timed[0].zone
                draft.guesses.add("subject")
