"""The meeting's length, as it is stated or as a set time's range gives it."""

import re
from collections.abc import Sequence
from datetime import timedelta

from sherlock.grammar import extract
from sherlock.grammar import tree as t
from sherlock.grammar.hours import NOON, Dial
from sherlock.reading.compose.resolving import Placed
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.trees import Clocked
from sherlock.reading.compose.words import cue
from sherlock.windows import Windows

SHORTEST_MEETING, LONGEST_MEETING = 5, 24 * 60
LONGEST_SLOT = 90  # A longer range that is not ordered to be booked is a stretch to choose from.
WORKING_DAY = 8 * 60
MOST_BARE_HOURS = 4  # "Make it 2" is hours, and "make it 20" minutes.

_NUMBER = re.compile(r"\d{1,4}(?:\.\d+)?")
_MORE = cue(r"(?:extend|lengthen)\w*[\w ]{0,20} by|add(?: on)?|extra|additional", then="(?: an?)? $")
_LESS = cue(r"(?:shorten|trim|cut|reduc)\w*[\w ]{0,20} by|shave|knock", then=" $")
_CHOICE = cue("between|any ?time|some ?time|anywhere|somewhere|anything|something|whenever|free|open|available|window")


def stated(setting: Setting) -> int | None:
    """The minutes of the surest length that can be read, or of the first among equals."""
    judgement, text = setting.judgement, setting.message.text
    lengths = (j for j in judgement.expressions if j.role == "duration")
    found = [(j.certainty, j.expression.start, j.expression.end, j.expression.tree) for j in lengths]
    ends = (j for j in judgement.expressions if j.role != "irrelevant" and _is_new_end(j.expression.tree, setting))
    found = [(1.0, j.expression.start, j.expression.end, j.expression.tree) for j in ends] or found
    found += [(mark.probability, mark.start, mark.end, t.Point("now")) for mark in judgement.marked("length")]
    for _, start, end, tree in sorted(found, key=lambda length: (-round(length[0], 1), length[1])):
        minutes = _up_to(tree, setting)
        if not minutes and (told := _minutes(tree) or _bare(text[start:end])):
            minutes = _changed(told, start, end, setting)
        if minutes:
            return minutes if SHORTEST_MEETING <= minutes <= LONGEST_MEETING else None
    return None


def of_range(offered: Sequence[Placed], minutes: int | None, setting: Setting) -> int | None:
    """The length of the one clock range on offer, if it reads as the meeting itself: "Monday, 2-3pm"."""
    timed = [placed for placed in offered if placed.windows]
    if len({placed.windows for placed in timed}) != 1:
        return None
    mention, window = timed[-1].mention, timed[-1].windows[0]
    told = t.combine(mention.whole, hours.time if isinstance(hours := timed[-1].hours, Clocked) else None)
    ranges = [part for part in t.parts_of(told) if isinstance(part, t.Range) and isinstance(part.end, t.Clock)]
    if not ranges or window.exact or (len(timed[-1].windows) > 1 and not mention.recurs):
        return None
    length = round((window.end - window.start).total_seconds() / 60)
    said = setting.words.before(mention.start) + mention.text.lower() + setting.words.after(mention.end)[:15]
    ordered = setting.does("book") or (setting.does("move") and not setting.does("suggest"))
    if _CHOICE.search(said) or (minutes or length) < length or (length > LONGEST_SLOT and not ordered):
        return None
    return length


def _is_new_end(tree: t.Node, setting: Setting) -> bool:
    """Whether a mail that changes a booking's length says when it is to end."""
    closes = isinstance(tree, t.Bound) and not tree.opens and setting.does("length") and not setting.moves
    return closes and bool(_up_to(tree, setting))


def to_old_end(available: Windows, unavailable: Windows, setting: Setting) -> int | None:
    """What is left of a booking that starts later and still ends on time: "start at 3:20, keep the 4:00 finish"."""
    booked = setting.conversation and setting.conversation.booked
    if not (booked and setting.moves and len(available) == 1 and available[0].exact):
        return None
    kept = booked.start < available[0].start < booked.end and any(w.start == booked.end for w in unavailable)
    return (booked.end - available[0].start) // timedelta(minutes=1) if kept else None


def _up_to(tree: t.Node, setting: Setting) -> int | None:
    """The minutes from a booking's start to its new end: "have us run until 2:30"."""
    booked = setting.conversation and setting.conversation.booked
    end = tree.point if isinstance(tree, t.Bound) and not tree.opens else tree
    if not (booked and isinstance(end, t.Clock)) or (end is tree and end.bare):
        return None
    start = booked.start.astimezone(setting.context.zone)
    return ((end.hour - start.hour) * 60 + end.minute - start.minute) % NOON


def _minutes(tree: t.Node) -> int | None:
    for node in t.walk(tree):
        match node:
            case t.Duration(amount, "day") if amount <= 1:
                return round(amount * WORKING_DAY)
            case t.Duration():
                return node.minutes or -1
            case t.Range(t.Clock(bare=False), t.Clock()) | t.Range(t.Clock(), t.Clock(bare=False)):
                hours = Dial().read(node)[0]
                return hours.end - hours.start
    return None


def _bare(words: str) -> int | None:
    """The minutes in a length with no unit: "find us 30", "forty-five", "the hour"."""
    if numbers := _NUMBER.findall(words):
        amount = float(numbers[-1])
        return round(amount * 60 if amount <= MOST_BARE_HOURS else amount)
    readings = (found.tree for text in (f"{words[:50]} minutes", f"one {words.split()[-1]}") for found in extract(text))
    return next(filter(None, map(_minutes, readings)), None) if words.strip() else None


def _changed(minutes: int, start: int, end: int, setting: Setting) -> int:
    """The new length, where the words say by how much a booking is to grow or shrink."""
    booked = setting.conversation and setting.conversation.booked
    if not booked:
        return minutes
    before, after = setting.words.lead(start), setting.words.plain[start : end + 10]
    more = _MORE.search(before) or before.endswith("another ") or re.search("another|more|longer", after)
    less = _LESS.search(before) or "shorter" in after
    old = round((booked.end - booked.start).total_seconds() / 60)
    return old - minutes if less else old + minutes if more and "than" not in after else minutes
