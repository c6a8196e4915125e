"""Words that repeat what was asked for: "the same days", and a yes in the words of the question."""

from dataclasses import replace
from itertools import pairwise

from sherlock.grammar import tree as t
from sherlock.reading.compose.background import Background
from sherlock.reading.compose.mention import THAT_DAY, Mention
from sherlock.reading.compose.setting import Setting


def resolved(times: list[Mention], setting: Setting, background: Background) -> list[Mention]:
    """The times, with the days that they repeat."""
    agreeing = setting.does("accept")
    return _same_days([_echoed(m, background) if agreeing and m.points_back else m for m in times], background)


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
