"""Starts and ends: bounds that only name a point ("postponed until Friday"), and ends that are written apart."""

import re
from dataclasses import replace
from itertools import pairwise

from sherlock.compose.draft import Draft, Mention
from sherlock.grammar import tree as t

_POSTPONED = re.compile(r"\b(?:postpon|delay|defer|reschedul|mov|push|cancel|wait|hold|put|leave|bump)\w*\b")
_ARRIVING = re.compile(
    r"\b(?:arriv\w+|be (?:there|here|seated|in|back)|show up|get there|meet|(?:come|stop|drop|swing|pop))\b[\w ]{0,20}$"
)
_CALLING_IN = re.compile(r"\b(?:come|stop|drop|swing|pop|coming|stopping|dropping) $")
_ENDS = re.compile(
    r"\b(?:end(?:s|ing|ed)?|finish\w*|conclud\w+|adjourn\w*|complet\w+|wrap\w* up|(?:done|over|out of here)(?= by| at| $)|last(?:s|ing)?|run|go)\b"
    r"(?:\W+(?:time|date|at|by|on|around|about|approximately|promptly|no later than))*\W*$"
)
_DASH = re.compile(r"\.?\s*(?:[-–—>]+|to|thru|through|till?)\s*")
_OR = re.compile(r"\b(?:or|otherwise|else|again)\b")
FARTHEST_END = 120  # characters


def read(draft: Draft) -> None:
    """Reread the bounds among the offered times in the light of the verb before them."""
    for mention in draft.live("available"):
        before = draft.words.before(mention.start)
        for name in ("days", "moment", "time"):
            bound = getattr(mention, name)
            if not isinstance(bound, t.Bound):
                continue
            if _is_point(draft, mention, bound, before):
                mention.take(t.combine(*(bound.point if part is bound else part for part in t.parts_of(mention.whole))))
            elif name == "days" and bound.relation == "until":
                # "Free until Friday" takes in Friday, though "out until Friday" does not.
                mention.days = replace(bound, relation="through")


def _is_point(draft: Draft, mention: Mention, bound: t.Bound, before: str) -> bool:
    if bound.relation == "by" and mention.text.lower().startswith("by") and _CALLING_IN.search(before):
        return True
    if draft.intent == "propose":
        return bound.relation == "until" and bool(re.search(r"\b(?:postpon|wait|delay|defer)\w*\b", before))
    if bound.relation == "from":
        return (bound is not mention.time and draft.intent == "fix") or (
            mention.text.lower().startswith(("effective", "starting", "beginning")) and bound is not mention.time
        )
    if bound is mention.time and not bound.opens and _ARRIVING.search(before):
        return True
    return bound.relation in ("until", "through") and draft.intent == "move" and bool(_POSTPONED.search(before))


def join_ends(draft: Draft) -> None:
    """Make one range of "starts at 9 and ends at 2", and of "after 10 but before 3"."""
    for left, right in pairwise([m for m in draft.mentions if m.time and m.role != "previous" and not m.spent]):
        if left.role != right.role or left.spent or not _joins(draft, left, right):
            continue
        start, end = (node.point if isinstance(node, t.Bound) else node for node in (left.time, right.time))
        if start is None or not isinstance(end, t.Clock):
            continue
        if left.dates and right.dates and left.dates[-1] < right.dates[0]:
            left.moment = t.Range(t.combine(left.days, start), t.combine(right.days, end))
            left.days = left.time = None
        elif right.dayless or left.dayless or right.dates == left.dates:
            left.time = t.Range(start, end)
            left.days, left.dates = left.days or right.days, left.dates or right.dates
        else:
            continue
        left.zone, right.spent = left.zone or right.zone, True


def _joins(draft: Draft, left: Mention, right: Mention) -> bool:
    start, end, gap = left.time, right.time, draft.gap(left, right)
    closes = isinstance(end, t.Bound) and not end.opens and not _OR.search(gap)
    if isinstance(start, t.Bound) and isinstance(end, t.Bound):
        return (
            start.opens
            and closes
            and left.role == "available"
            and right.dayless
            and _ascends(draft, start.point, end.point)
        )
    if not any(isinstance(part, t.Clock) for part in t.parts_of(start or left.tree)) or len(gap) > FARTHEST_END:
        return False
    return bool(
        _ENDS.search(gap)
        or (closes and left.dates in (right.dates, left.dates if right.dayless else ()))
        or (_DASH.fullmatch(gap) and "\n" not in gap)
    )


def _ascends(draft: Draft, first: t.Node, second: t.Node) -> bool:
    early, late = (draft.resolve(t.combine(t.Period("day", 1), node)).windows for node in (first, second))
    return bool(early and late and early[0].start < late[0].start)
