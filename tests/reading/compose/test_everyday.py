"""Everyday wordings from many lands. All is sent on Tuesday 2 March 2027 at 09:15 in New York."""

from dataclasses import replace

import pytest

from sherlock.conversation import Participant
from tests.support.marked import at, days, read, shown, state

NEW = state("organizer new", others=(Participant("bo@example.org", "Bo"),))
OFFERED = state("guest offered", options=(at(8, 9), at(9, 11), at(10, 13)), frame=days(8, 12))
BOOKED = state("organizer booked", booked=at(11, 14, minutes=60))


@pytest.mark.parametrize(
    ("marked", "available"),
    [
        ("{a:The 19th}, or anytime {a:the next week}.", "Fri 19, Mon 22..Fri 26"),
        ("{a:Next wk} or {a:the one after}.", "Mon 8..Fri 12, Mon 15..Fri 19"),
        ("I'm around {a:15-19 March}.", "Mon 15..Fri 19"),
        ("Let's hold off {a:until the last three days of the month}.", "Mon 29..Wed 31"),
        ("{a:The week of 8/3}.", "Mon 8..Fri 12"),
        ("{a:Week of the 15th}. {a:Front half of the week, Monday to Wednesday}.", "Mon 15..Wed 17"),
        ("The board meets on {u>:Thursday, March 18}, so {a:from the 11th on}.", "Thu 11..Wed 17"),
        ("{a:Any time before March 6}. I'm out {u:the rest of this week}.", ""),
        ("{a:Monday}. The power is off {u>:from 12 to 2}, so it must be before.", "Mon 8 00:00-12:00"),
        ("{a:Monday}. I'm on earlies, {u:6 till 2}.", "Mon 8 00:00-06:00, Mon 8 14:00-00:00"),
        ("{a:Next week}. I'm out {u:Friday next week} and on the {u:Wednesday}.", "Mon 8..Tue 9, Thu 11"),
    ],
)
def test_a_request(marked, available):
    assert shown(read(marked, "request times", conversation=NEW).available) == available


@pytest.mark.parametrize(
    ("marked", "available"),
    [
        ("{a:Tuesday} is fine, but could we start at {a:half past}?", "Tue 9 @11:30"),
        ("I could do {a:Tuesday at 12:15}. Not {u:today}!", "Tue 9 @12:15"),
        ("Not {u:Monday} or {u:Tuesday}. {a:Same hours, later in the week}?", "Thu 11..Fri 12"),
        ("{a:Thursday}: my call ends at {u:3:30}. {a:From 3:30} is good.", "Thu 11 15:30-00:00"),
    ],
)
def test_a_counter_offer(marked, available):
    assert shown(read(marked, "reject times", conversation=OFFERED).available) == available


@pytest.mark.parametrize(
    ("marked", "first"),
    [
        ("Rather now than in {u:May}. I'm away {u:from Wednesday through the weekend}.", "Wed 10..Sun 14"),
        ("I've kids arriving {u:from 2 on}.", "Tue 2 14:00-00:00"),
    ],
)
def test_a_refusal(marked, first):
    assert shown(read(marked, "reject times", conversation=OFFERED).unavailable[:1]) == first


@pytest.mark.parametrize(
    ("marked", "available", "minutes"),
    [
        ("{a:The 18th}, not {p:the 11th}.", "Thu 18 @14:00", None),
        ("Have the series begin on {a:the 18th}.", "Thu 18 @14:00", None),
        ("Try {a:the 18th}.", "Thu 18", None),
        ("We said {a:the 4th}, so bring it in {a:a week}.", "Thu 4 @14:00", None),
        ("I work {p:Monday} night. Could it be {a:after 3}?", "Thu 11 15:00-00:00", None),
        ("Start at {a:twenty past}, but keep the {u:3:00} finish.", "Thu 11 @14:20", 40),
        ("She can do {a:4 her time}, she's in {tz:Chicago}.", "Thu 11 @17:00", None),
    ],
)
def test_a_move(marked, available, minutes):
    times = read(marked, "move times", conversation=BOOKED)
    assert (shown(times.available), times.minutes) == (available, minutes)


def test_a_new_end_is_a_new_length():
    assert read("Have it run {a:until 3:30}.", "length", conversation=BOOKED).minutes == 90


def test_an_agreed_time_is_no_deadline_and_outlasts_the_absence_around_it():
    times = read("I'm away {u:next week}, but we agreed {a:March 10 by 11am}, {d:an hour}.", "book", conversation=NEW)
    assert times.available == (at(10, 11, minutes=60),)


@pytest.mark.parametrize(
    ("marked", "acts", "rule"),
    [
        ("{a:Mondays at 9:30 from the 8th}, as agreed.", "book", "FREQ=WEEKLY;BYDAY=MO"),
        ("{a:Second Tuesday of the month at noon}, repeating.", "book repeat", "FREQ=MONTHLY;BYDAY=2TU"),
    ],
)
def test_a_series_is_known_by_its_time(marked, acts, rule):
    assert read(marked, acts, conversation=NEW).rrule == rule


def test_a_booking_on_another_clock_places_its_one_guest():
    times = read("We agreed {a:Thursday at 10am UK time}.", "book", conversation=NEW)
    assert [zone for _, zone in times.their_zones] == ["Europe/London"]


@pytest.mark.parametrize(("zoned", "doubts"), [(True, []), (False, ["zone"])])
def test_my_time_needs_a_known_zone(zoned, doubts):
    times = read("{a:Thursday at noon my time}?", "times", conversation=replace(OFFERED, zoned=zoned))
    assert [doubt.kind for doubt in times.doubts] == doubts
