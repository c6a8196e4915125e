"""The candidates, each with the value that it has in its context and the person whose time it is."""

from bisect import bisect_right
from collections.abc import Iterator

from sherlock.grammar import Expression
from sherlock.grammar import tree as t
from sherlock.grammar.facets import facets, points_back
from sherlock.grammar.normalise import describe
from sherlock.reading.compose.dates import pinned
from sherlock.reading.compose.mention import ANY_DAY
from sherlock.reading.compose.resolving import Placed, Resolution
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.trees import Carried, Clocked
from sherlock.reading.compose.words import cue
from sherlock.reading.result import Entity

_WRITER = cue("i|i'm|i've|i'd|i'll|me|my|we|us|let's")
_SOMEONE = cue("he|she|they|him|her|his|their")


def entities(resolution: Resolution, setting: Setting) -> Iterator[Entity]:
    """An entity for each candidate. "Any day", like "anytime", names no time and has none."""
    if not setting.judgement.expressions:
        return
    places = {p.mention.start: p for p in (*resolution.spent, *resolution.counted) if p.mention.text and p.mention.end}
    context, people = setting.context, People(setting)
    calendar, dial = context.calendar(), context.dial()
    for judged in setting.judgement.expressions:
        found = judged.expression
        if found.tree != ANY_DAY:
            placed = places.get(found.start)
            value = describe(_in_context(found, placed) if placed else found.tree, calendar, dial, context.now)
            person = people.at(found.start, found.end) if judged.role in ("available", "unavailable") else None
            yield Entity(
                found.start, found.end, found.text, judged.role, judged.score, value, person, traits=judged.traits
            )


class People:
    """Whose times the writer reports, by the words marked `for`."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._marks = setting, setting.judgement.marked("for")

    def at(self, start: int, end: int) -> str | None:
        """The name before some words, or else after them in their sentence, unless the writer comes between."""
        if not self._marks:
            return None
        words = self._setting.words
        index = bisect_right(self._marks, start, key=lambda mark: mark.start)
        for mark in self._marks[max(index - 1, 0) : index + 1]:
            together = words.sentence(mark.start) == words.sentence(start)
            if mark.start < start:
                gap = words.gap(mark.end, start) if together else words.lead(start)
                meant = together or bool(_SOMEONE.search(gap))
            else:
                gap = words.lead(start) + words.gap(end, mark.start)
                meant = together and "," not in words.gap(end, mark.start)
            if meant and not _WRITER.search(gap):
                return self._setting.message.text[mark.start : mark.end]
        return None


def _in_context(expression: Expression, placed: Placed) -> t.Node:
    """The expression's own words on the days, and at the hour, that they were found to mean."""
    own, hours = facets(expression.tree), placed.hours
    if not placed.dates or (own.moment and not isinstance(hours, Carried)):
        return expression.tree
    day = pinned(placed.dates[:1])
    settled = placed.option or isinstance(hours, Carried) or (isinstance(hours, Clocked) and hours.evening)
    if settled and (own.time or own.moment) and not own.zone and placed.windows and placed.windows[0].exact:
        start = placed.windows[0].start
        return t.combine(day, t.Clock(start.hour, start.minute, settled=True))
    if own.period and not own.day:
        return t.Around("week", day) if points_back(own.period) and len(placed.dates) == 5 else expression.tree
    return t.combine(day, own.time, own.zone) if len(placed.dates) == 1 and (own.day or own.time) else expression.tree
