"""Finds the mentions of a judged message. Roles, shades and picks are taken as given."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sherlock.grammar import tree as t
from sherlock.grammar.facets import facet
from sherlock.reading.compose.background import Background
from sherlock.reading.compose.mention import THAT_DAY, Mention
from sherlock.reading.compose.mentions import implied, lists, needless, picks, ranges, senses
from sherlock.reading.compose.setting import Setting


def mentions_in(setting: Setting, background: Background) -> Sequence[Mention]:
    """The times, picks and bare answers that bear on the meeting, in text order, each as its own phrase tells it."""
    own_diary = setting.does("rule", "unrule", "block", "travel", "agenda", "free")  # Signs are about a meeting.
    times = [
        Mention.of(
            found.start, found.end, found.text, judged.role, found.tree,
            shade=judged.shade, traits=() if own_diary else judged.traits, sentence=setting.words.sentence(found.start),
        )
        for judged in setting.judgement.expressions
        for found in [judged.expression]
        if judged.role not in ("irrelevant", "duration") and facet(found.tree) != "zone"
    ]  # fmt: skip
    times = [_echoed(time, background) if time.points_back and setting.does("accept") else time for time in times]
    times = _same_days(times, background)
    said = needless.without(senses.read(picks.among(times, setting, background), setting), setting)
    said = ranges.joined(lists.completed(said, setting), setting.words) if said else said
    return sorted([*said, *implied.by(said, setting, background)], key=lambda mention: mention.start)


def _same_days(times: list[Mention], background: Background) -> list[Mention]:
    """ "The same days of the following week" are the weekdays that were asked for, in that week."""
    for index, (days, week) in enumerate(pairwise(times)):
        frame = background.offer(days.start).frame if days.days == THAT_DAY and days.text.endswith("days") else ()
        if frame and week.days and not week.one_day and week.role == days.role and week.sentence == days.sentence:
            weekdays = t.Every("week", 1, tuple(sorted({day.weekday() for day in frame[0].dates})))
            return [*times[:index], replace(week, days=t.combine(week.days, weekdays)), *times[index + 2 :]]
    return times


def _echoed(mention: Mention, background: Background) -> Mention:
    """A yes to "the following week" in the same words means that week, and not the one after it."""
    options = background.offer(mention.start).options
    said = (option for option in options if option.text and option.written == mention.written)
    return next((replace(mention, days=option.days) for option in said if mention.timeless), mention)
