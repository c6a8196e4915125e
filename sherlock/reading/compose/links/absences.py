"""Absences told by their ends: "leaving Friday at noon, back on the 9th"."""

from collections.abc import Iterator

from sherlock.grammar import tree as t
from sherlock.reading.compose.links.link import Link, Passage
from sherlock.reading.compose.mention import Mention
from sherlock.reading.compose.words import cue

_THEN = cue("then|after that|followed by|gone|away")
_AFTER = cue("after (?:which|that)|then")


def links(passage: Passage) -> Iterator[Link]:
    """Each return, last day or length of an absence, linked to its departure."""
    left: Mention | None = None
    for mention in passage.mentions:
        if mention.scope or mention.source != "text":
            continue
        if mention.role == "available" and mention.back and left and left.leaves:
            yield Link("an absence up to a return", left, "until", (mention,))
        elif mention.role == "unavailable":
            if offer := _offered_before(passage, mention):
                yield Link("an absence after the days offered", mention, "since", (offer,))
            else:
                yield from _ending(mention, left, bool(left and _follows(passage, left, mention)))
            left = mention


def _offered_before(passage: Passage, mention: Mention) -> Mention | None:
    """The days of "free the 15th to the 19th, after which I'm away until May"."""
    last = next(iter(passage.before(mention)), None)
    if not (last and last.role == "available" and last.days and isinstance(mention.days, t.Bound)):
        return None
    ends = not any(bound.opens for bound in (mention.days, *last.day_bounds))
    return last if ends and _AFTER.search(passage.gap(last, mention)) else None


def _follows(passage: Passage, left: Mention, mention: Mention) -> bool:
    """Whether an absence begins with the day named before it: "the wedding on the 14th, then away till the 29th"."""
    return left.leaves or (left.one_day and left.timeless and bool(_THEN.search(passage.gap(left, mention))))


def _ending(mention: Mention, left: Mention | None, follows: bool) -> Iterator[Link]:
    if isinstance(mention.written, t.Duration) and not mention.days:
        close = left is not None and left.sentence >= mention.sentence - 1
        yield Link("the length of an absence", mention, "since", (left,) if left and close else ())
    elif left and follows and isinstance(mention.days, t.Bound) and not mention.days.opens:
        yield Link("the last day of an absence", mention, "since", (left,))
    elif mention.back:
        yield Link("a return", mention, "since", (left,) if left else ())
