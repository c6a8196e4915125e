from datetime import datetime, timedelta

import pytest

from sherlock.annotation import Timex
from sherlock.grammar import tree as t
from sherlock.grammar.normalise import rrule, timex
from sherlock.grammar.resolve import resolve
from sherlock.grammar.zones import country_of
from tests.support.phrases import context, resolved, shown, tree

LONDON = {"timezone": "Europe/London", "locale": "en-GB"}


@pytest.mark.parametrize(
    ("phrase", "changes", "meaning"),
    [
        ("3/4", LONDON, "04-03/04-04"),
        ("3/4", {"timezone": "Asia/Kolkata"}, "04-03/04-04"),
        ("from 30.08. until 10.09. inclusive", LONDON, "08-30/09-11"),
        ("17 March at 11am New York time", LONDON, "03-17 15:00"),
        ("7 April at 11am New York time", LONDON, "04-07 16:00"),
        ("7 July at 11am EST", LONDON, "07-07 16:00"),
        ("7 July 3pm IST", {"timezone": "Europe/Dublin", "locale": "en-IE"}, "07-07 15:00"),
        ("7 July 3pm IST", LONDON, "07-07 10:30"),
        ("7 July 3pm MST", {"timezone": "America/Phoenix"}, "07-07 15:00"),
        ("Friday 3pm your time", {"your_timezone": "America/Chicago"}, "03-05 16:00"),
        ("Friday at 7", {"meridiem": "pm"}, "03-05 19:00"),
        ("Tuesday", {"today_counts": True}, "03-02 09:15/03-03"),
        ("the next business day", {"sent": datetime(2027, 7, 2, 16)}, "07-06/07-07"),
        ("this week", {"sent": datetime(2027, 3, 7, 12)}, "03-08/03-13"),
        ("the 31st", {"sent": datetime(2027, 4, 2, 12)}, "05-31/06-01"),
        ("Thanksgiving", {"locale": "en-CA"}, "10-11/10-12"),
    ],
)
def test_meaning_follows_the_context(phrase, changes, meaning):
    assert shown(resolved(phrase, **changes).windows) == meaning


def test_year_rolls_over():
    (window,) = resolved("28 Dec to 3 Jan", sent=datetime(2027, 12, 17)).windows
    assert (window.start.isoformat()[:10], window.end.isoformat()[:10]) == ("2027-12-28", "2028-01-04")


@pytest.mark.parametrize(
    ("phrase", "meaning"),
    [
        ("that day", "03-04/03-05"),
        ("the day after", "03-05/03-06"),
        ("the following week", "03-08/03-13"),
        ("same time on Friday", "03-05 14:00"),
        ("same time next week", "03-11 14:00"),
        ("an hour later", "03-04 15:00"),
        ("after that", "03-04 14:30/03-05"),
        ("later that day", "03-04 14:30/03-05"),
        ("day after", "03-05/03-06"),
        ("Friday after that, before April 1", "03-05/03-06, 03-12/03-13, 03-19/03-20, 03-26/03-27"),
    ],
)
def test_pointing_back(phrase, meaning):
    assert shown(resolved(phrase, anchor=resolved("Thursday at 2").windows).windows) == meaning


@pytest.mark.parametrize(("phrase", "meaning"), [("half past", "03-04 14:30"), ("ten past", "03-04 14:10")])
def test_minutes_alone_count_from_the_hour_named_before(phrase, meaning):
    assert shown(resolved(phrase, anchor=resolved("Thursday at 2:15").windows).windows) == meaning


@pytest.mark.parametrize(
    ("phrases", "meaning"),
    [
        (("next week", "Wednesday"), "03-10/03-11"),
        (("this week", "after Wednesday"), "03-04/03-06"),
        (("June", "the 8th", "at 3"), "06-08 15:00"),
        (("early next week", "2-3pm"), "03-08 14:00/15:00, 03-09 14:00/15:00"),
        (("late March", "Wednesday"), "03-24/03-25, 03-31/04-01"),
    ],
)
def test_trees_combine(phrases, meaning):
    assert shown(resolve(t.combine(*map(tree, phrases)), context()).windows) == meaning


@pytest.mark.parametrize(
    ("phrase", "kind", "words"),
    [
        ("Friday March 4", "contradiction", "4 March 2027 is a Thursday, not a Friday"),
        ("Friday 3pm ET (1pm PT)", "contradiction", "12:00"),
        ("Friday 3pm XST", "zone", "xst"),
        ("Friday 3pm Narnia time", "zone", "narnia"),
        ("Friday 3pm your time", "zone", "your time"),
        ("Feb 30", "unresolved", "no such date"),
        ("that day", "anchor", "points back"),
        ("yesterday at 3", "past", "past"),
        ("March 14 at 2:30am", "clock_change", "skipped"),
        ("Nov 7 at 1:30am", "clock_change", "twice"),
        ("999 centuries ago", "unresolved", "too far"),
        ("mornings next century", "unresolved", "two years"),
    ],
)
def test_problems_have_reasons(phrase, kind, words):
    (problem,) = resolved(phrase).problems
    assert problem.kind == kind
    assert words in problem.reason


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sent", [datetime(2035, 12, 20), datetime(2036, 3, 2), datetime(2040, 3, 2)])
def test_a_feast_past_the_tables_is_reported_without_a_warning(sent):
    found = resolved("Diwali", sent=sent)
    assert not found.windows
    assert "is not known" in found.problems[0].reason


def test_a_day_follows_the_clocks():
    (window,) = resolved("March 14").windows
    assert window.end - window.start == timedelta(hours=23)


def test_open_end_is_cut_at_the_horizon():
    (window,) = resolved("after the 5th", horizon_days=10).windows
    assert (shown([window]), window.open) == ("03-06/03-16", True)


@pytest.mark.parametrize(
    ("phrase", "assumed"), [("at 3", {"day", "meridiem"}), ("Friday 3pm", set()), ("3/4", {"order"})]
)
def test_assumptions_are_recorded(phrase, assumed):
    assert resolved(phrase).assumed == assumed


@pytest.mark.parametrize(
    ("phrase", "rule", "first"),
    [
        ("every other Tuesday until June", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;UNTIL=20270601T035959Z", "03-09/03-10"),
        ("every Mon and Wed at 9", "FREQ=WEEKLY;BYDAY=MO,WE", "03-03 09:00"),
        ("fortnightly on Thursday at 10", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TH", "03-04 10:00"),
        ("the first Monday of every month", "FREQ=MONTHLY;BYDAY=1MO", "04-05/04-06"),
        ("Fridays at 10 for 2 weeks", "FREQ=WEEKLY;BYDAY=FR;UNTIL=20270317T035959Z", "03-05 10:00"),
        ("Friday", None, "03-05/03-06"),
    ],
)
def test_recurrence(phrase, rule, first):
    assert (rrule(tree(phrase), context()), shown(resolved(phrase).windows[:1])) == (rule, first)


@pytest.mark.parametrize(
    ("phrase", "annotation"),
    [
        ("30 minutes", Timex("DURATION", "PT30M")),
        ("next week", Timex("DATE", "2027-W10")),
        ("today", Timex("DATE", "2027-03-02")),
        ("Friday at 3", Timex("TIME", "2027-03-05T15:00")),
        ("Friday morning", Timex("TIME", "2027-03-05TMO")),
        ("late April", Timex("DATE", "2027-04", "END")),
        ("after the 5th", Timex("DATE", "2027-03-05", "AFTER")),
        ("every Tuesday", Timex("SET", "XXXX-WXX-2")),
        ("Feb 30", Timex("DATE", "XXXX-XX-XX")),
    ],
)
def test_timex(phrase, annotation):
    assert timex(tree(phrase), context()) == annotation


@pytest.mark.parametrize(("zone", "code"), [("Asia/Calcutta", "IN"), ("Europe/Oslo", "NO"), ("EST", None)])
def test_a_zone_gives_its_country_by_any_of_its_names(zone, code):
    assert country_of(zone) == code
