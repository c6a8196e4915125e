"""No text makes the grammar raise, and what it returns is always well formed."""

from datetime import date, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from hypothesis import example, given
from hypothesis import strategies as st

from sherlock.grammar import KINDS, extract
from sherlock.grammar import tree as t
from sherlock.grammar.days import add_months, unit_around
from sherlock.grammar.normalise import rrule, timex
from sherlock.grammar.resolve import resolve
from sherlock.timex import tag
from tests.support.phrases import SENT, context

WORDS = r"""Friday next last this the of at to - , ( ) from until after between and every other week days month century
May 31st 0 12 24 999 2027 9:30 24:00 99:59 3/4 0/0 30.08 am pm noon ET UTC+99 Paris time morning tonight ago later now
then that same half early rest ٣ İ @x.y"""
PIECES = [*WORDS.split(), "\n"]
PHRASES = st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join)
ZONES = st.sampled_from(["America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago"])


@given(PHRASES | st.text())
@example("right now; within the hour")
@example("this time next millennium on Thursdays")
@example("first half of the past 900 trading days")
def test_any_text_is_read(text):
    found = extract(text)
    assert all(left.end <= right.start for left, right in pairwise(found))
    assert all(e.text and e.text == text[e.start : e.end] and e.kind in KINDS for e in found)
    trees = tuple(expression.tree for expression in found)
    for tree in (*trees, t.combine(*trees), t.AnyOf(trees)) if trees else ():
        result = resolve(tree, context())
        assert result.windows or result.problems
        assert all(window.start < window.end for window in result.windows)
        assert timex(tree, context()).value
        assert (rrule(tree, context()) or "FREQ=").startswith("FREQ=")
    assert all(found.text == text[found.start : found.end] for found in tag(text, SENT))


@given(st.dates(date(2027, 3, 3), date(2029, 1, 1)), st.integers(0, 23), ZONES)
@example(date(2027, 3, 14), 2, "America/New_York")
@example(date(2027, 10, 31), 1, "Europe/London")
def test_a_clock_time_is_that_time_on_the_wall_or_a_problem(day, hour, zone):
    tree = t.combine(t.Date(day.day, day.month, day.year), t.Clock(hour, 30, settled=True))
    result = resolve(tree, context(timezone=zone))
    (window,) = result.windows
    assert window.end - window.start == timedelta(minutes=30)
    wall = window.start.astimezone(ZoneInfo(zone)).replace(tzinfo=None)
    assert wall == datetime(day.year, day.month, day.day, hour, 30) or result.problems[0].kind == "clock_change"


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.sampled_from(["day", "week", "month", "quarter", "year"]))
def test_calendar_units_tile_the_days(day, unit):
    assert day in unit_around(day, unit)
    assert unit_around(day, unit).end == unit_around(day, unit, 1).start


def test_a_month_on_stops_at_the_end_of_a_shorter_month():
    assert add_months(date(2028, 1, 31), 1) == date(2028, 2, 29)
