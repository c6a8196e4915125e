"""Numbers that can be read in two ways, of which the calendar allows one: "3/8", "Friday 12"."""

import re
from dataclasses import replace

from sherlock.grammar import tree as t
from sherlock.grammar.days import DAY
from sherlock.grammar.facets import floating_day, swapped
from sherlock.reading.compose.dates import matches
from sherlock.reading.compose.mention import THEN, Mention
from sherlock.reading.compose.setting import Setting

WEEKS_OFF, MONTHS_OFF = 28, 120  # days

_DAY_AND_NUMBER = re.compile(r"day \d\d?$")


def read(mention: Mention, setting: Setting) -> Mention:
    """The mention with its numbers settled."""
    return _numbered(_in_order(mention, setting), setting)


def _in_order(mention: Mention, setting: Setting) -> Mention:
    """Where a time is sought, "3/8" is the date that comes within weeks, if read the other way it is months off."""
    dates = (node for node in t.walk(mention.days or THEN) if isinstance(node, t.Date) and node.either_order)
    for date in dates if setting.arranges and mention.days else ():
        turns = [day for step in range(MONTHS_OFF) if matches(date, day := setting.today + step * DAY)]
        if len(turns) == 1 and (turns[0] - setting.today).days <= WEEKS_OFF and not date.year:
            mention = replace(mention, days=swapped(mention.days or THEN, date, t.Date(turns[0].day, turns[0].month)))
    return mention


def _numbered(mention: Mention, setting: Setting) -> Mention:
    """ "Friday 12" is a date if the 12th is a Friday soon, and it is a bound or its writer puts days before months."""
    day, clock = floating_day(mention.days or THEN), mention.time
    if not (isinstance(day, t.Weekday) and isinstance(clock, t.Clock) and _DAY_AND_NUMBER.search(mention.text.lower())):
        return mention
    dated = t.combine(day, t.Date(clock.hour))
    soon = any(matches(dated, setting.today + step * DAY) for step in range(1, 15))
    if not (soon and mention.days and (mention.bounds or setting.writes_day_first)):
        return mention
    return replace(mention, days=swapped(mention.days, day, dated), time=None)
