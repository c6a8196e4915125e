"""New times that are told relative to the old: "push it back an hour", "keep the time but make it Friday"."""

import re
from dataclasses import replace

from sherlock.compose.draft import DAY, Draft, Mention
from sherlock.compose.thread import Thread
from sherlock.grammar import tree as t
from sherlock.grammar.facets import facets
from sherlock.windows import Window

SAME = t.Point("same time")

_SHIFT = re.compile(
    r"\b(?:push|mov|bump|shift|slid|slip|delay|postpon|defer|bring|pull|prepon|put)\w*\b(?:[^.?!]{0,40}\b(?:back|forward|up|out|by)\b|(?: it| this| that| things))"
    r"(?: by| exactly| about| just)*\s*$"
)
_SOONER = re.compile(r"\b(?:forward|up|earlier|sooner|prepon\w+|pull\w*)\b")
_SAME_TIME = re.compile(
    r"\b(?:(?:keep\w*|right) (?:the |that )?(?:same )?time|same (?:\w+ )?(?:times?|slots?|hour)|time (?:stays|is unchanged|remains))\b"
)


def shifts(draft: Draft) -> None:
    """Read a length of time as the distance that a meeting moves."""
    if draft.intent not in ("move", "propose"):
        return
    known = {mention.start: mention for mention in draft.mentions}
    for judged in draft.judgement.expressions:
        expression = judged.expression
        length = facets(expression.tree).duration
        if not isinstance(length, t.Duration):
            continue
        before = draft.words.lead(expression.start)
        if _SHIFT.search(before) or (judged.role == "available" and draft.intent == "move" and length.minutes is None):
            sign = -1 if _SOONER.search(before[-30:] + draft.words.after(expression.end)[:12]) else 1
            mention = known.get(expression.start) or Mention.of(expression, "available")
            rest = [part for part in t.parts_of(expression.tree) if part is not length]
            mention.tree = t.combine(t.Offset(length, sign, t.Point("then")), *rest)
            mention.take(mention.tree)
            mention.role, mention.sentence = "available", draft.words.sentence(expression.start)
            if expression.start not in known:
                draft.add([mention])
            return


def keep_time(draft: Draft, thread: Thread) -> None:
    """Give a new day the old time of day, where the message says so or moves the meeting by whole days."""
    for mention in draft.live("available"):
        if (
            mention.days
            and mention.time
            and SAME in t.parts_of(mention.time)
            and not any(_has_clock(w) for w in mention.anchor)
        ):
            rest = [part for part in t.parts_of(mention.time) if part != SAME]
            mention.time = t.combine(*rest) if rest else None
            if not rest and not any(m.clocked and m.dates == mention.dates for m in draft.live("available")):
                draft.doubt(f"“{mention.text}” keeps a time of day that the message does not name.")
    days = [m for m in draft.live("available") if m.timeless and m.source == "text"]
    said = days and _SAME_TIME.search(draft.words.plain)
    for mention in days:
        shifted = isinstance(mention.tree, t.Offset) and mention.tree.base == t.Point("then") and draft.intent == "move"
        if not (said or shifted):
            continue
        old = [m for m in draft.mentions if m.role == "previous" and m.clocked] or thread.background(mention.start)
        windows = [w for m in old if m.clocked for w in draft.windows_of(m)]
        if len(mention.dates) > 1 and (
            kept := [(w, d) for w in windows for d in mention.dates if d.weekday() == w.start.weekday()]
        ):
            pairs = kept
        else:
            pairs = [(window, day) for window in windows[:1] for day in mention.dates]
        moved = []
        for window, day in pairs:
            start = window.start.replace(year=day.year, month=day.month, day=day.day, tzinfo=draft.zone)
            moved.append(replace(window, start=start, end=start + (window.end - window.start)))
        mention.windows = tuple(moved)


def _has_clock(window: Window) -> bool:
    return window.end - window.start < DAY / 2
