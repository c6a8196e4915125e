"""Mentions that add nothing to the others: "back on the 5th, any time after that"."""

import re
from itertools import pairwise

from sherlock.grammar import tree as t
from sherlock.reading.compose.dates import matches
from sherlock.reading.compose.mention import SAME_TIME, THAT_DAY, THEN, Mention
from sherlock.reading.compose.setting import Setting

_RESTATED = re.compile(r",? \(?(?:which|that)(?: is|'s| would be) ")


def without(mentions: list[Mention], setting: Setting) -> list[Mention]:
    """The mentions without those."""
    needless = {_of_two(left, right, setting) for left, right in pairwise(mentions) if left.role == right.role}
    if setting.arranges and any(m.role == "available" and m.days and m.one_day for m in mentions):
        # "Busy most of the week" only explains the days that are offered.
        needless |= {m for m in mentions if m.role == "unavailable" and m.text.lower().startswith(("most ", "much "))}
    return [mention for mention in mentions if mention not in needless and not _is_known(mention, setting)]


def _is_known(mention: Mention, setting: Setting) -> bool:
    """Whether it names no time beyond those that the conversation has."""
    conversation, tree = setting.conversation, mention.written
    if not conversation:
        return False
    if mention.keeps_hours and mention.dayless:
        return True
    if conversation.phase == "new":  # "The same morning each week"
        return setting.does("repeat") and mention.points_back and "same" in mention.text.lower()
    if not conversation.booked:
        return False
    if mention.role == "previous" and isinstance(mention.days, t.Weekday) and setting.moves:
        # An old time on another weekday is only the reason for the move.
        return not matches(mention.days, conversation.booked.start.astimezone(setting.context.zone).date())
    return setting.does("repeat") and isinstance(tree, t.Every) and not tree.weekdays


def _of_two(left: Mention, right: Mention, setting: Setting) -> Mention | None:
    """The one of two neighbours that adds nothing to the other."""
    if left.back and left.bounds and right.timeless and right.days in (t.Bound("after", THEN), t.Bound("from", THEN)):
        return right if left.role == "available" else None
    taken = left.role == "available" and left.dated and setting.does("accept") and not setting.moves
    if taken and right.whole == THEN:
        return right  # "It has to be Wednesday. That time is fine."
    if left.zone and right.dayless and not right.zone and _RESTATED.fullmatch(setting.words.gap(left.end, right.start)):
        return right  # "2:30 your time, which is 1:30 for me"
    for step, same in ((left, right), (right, left)):
        if isinstance(step.days, t.Offset) and same.days == THAT_DAY and same.time in (None, SAME_TIME):
            return same  # "back a week, same day and time"
    if isinstance(left.days, t.Bound) and isinstance(left.days.point, t.Named) and isinstance(right.days, t.Date):
        return right if right.timeless and right.start - left.end == len(" (") else None  # "before Easter (the 28th)"
    holiday = isinstance(left.days, t.Named) and right.start - left.end == len(" on ")
    return left if holiday else None  # "before we close for Easter on the 26th"
