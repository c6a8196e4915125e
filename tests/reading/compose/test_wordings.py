"""Roundabout ways to say when, in requests and replies. All is sent on Tuesday 2 March 2027 at 09:15 in New York."""

from dataclasses import replace

import pytest

from sherlock.conversation import Participant
from sherlock.message import Answer
from tests.support.marked import at, days, judged, read, shown, state

NEW = state("organizer new")
OFFERED = state("guest offered", options=(at(9, 10), at(10, 14, 30), at(11, 16)), frame=days(8, 12))
BOOKED = state("organizer booked", booked=at(11, 14))


def on(hours, *numbers):
    return ", ".join(f"{shown(days(day, day))} {hours}" for day in numbers)


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("{a:Tuesday} or {a:Wednesday next week}. Sorry, {u:the 10th} is the strike.", "Tue 9"),
        (
            "{a:Next week}. I work {u:Monday} and {u:Tuesday}, and {u:Wednesday} I sleep {u:until 1}.",
            "Wed 10 13:00..Fri 12",
        ),
        ("{a:Thursday}. I have a {u:10:30}.", "Thu 4 00:00-10:30, Thu 4 11:30-00:00"),
        ("{a:Next week} or {a:the week after}, but I'm on {u:nights all next week}.", "Mon 15..Fri 19"),
    ],
)
def test_what_is_ruled_out_takes_no_more_and_no_less_than_is_meant(text, offered):
    times = read(text, "request times", conversation=NEW)
    assert (shown(times.available), times.doubts) == (offered, ())


@pytest.mark.parametrize(("words", "minutes"), [("until 3:30", 90), ("to 15h00", 60), ("45", 45)])
def test_a_new_end_gives_a_bookings_length(words, minutes):
    assert read(f"Let it run {{d:{words}}}.", "length", conversation=BOOKED).minutes == minutes


def test_a_length_of_time_that_is_marked_as_the_rhythm_is_its_interval():
    times = read("Once a sprint (ours are {r:two weeks}), from {a:next week}.", "request repeat", conversation=NEW)
    assert times.rrule == "FREQ=WEEKLY;INTERVAL=2"


def test_an_abbreviation_means_the_zone_that_the_other_party_is_in():
    text = "{a:Thursday at 4pm IST}, as Vikram is in {tz:Pune}."
    assert shown(read(text, "book", conversation=NEW, timezone="Europe/Dublin").available) == "Thu 4 @10:30"


def test_going_along_with_someone_who_has_picked_nothing_is_no_yes():
    times = read("Ditto, and I'm out {u:all day Friday}.", "second times", conversation=OFFERED)
    assert (times.available, shown(times.unavailable), times.doubts) == ((), "Fri 12", ())


def test_an_hour_falls_on_the_one_day_that_all_options_are_on():
    put = replace(OFFERED, options=(at(10, 9), at(10, 11), at(10, 13)))
    assert shown(read("Could we say {a:4pm}?", "times", conversation=put).available) == "Wed 10 @16:00"


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("In {a:the work week that starts March 15}.", "Mon 15..Fri 19"),
        ("{a:Next Thursday} or {a:Friday, the 11th} or {a:12th}?", "Thu 11..Fri 12"),
        ("{a:Thursday} or {a:Friday, March 18} or {a:19}?", "Thu 18..Fri 19"),
        ("{a:From March 16 until the end of that week}.", "Tue 16..Fri 19"),
        ("It wraps on Wednesday the 10th, so the {a:Thursday} or {a:Friday right after}.", "Thu 11..Fri 12"),
        ("{a:Before the week's done}, but not {u:today}.", "Wed 3..Fri 5"),
        ("I'm back on Wednesday the 10th. Any time {a:from that day through the end of that week}.", "Wed 10..Fri 12"),
        (
            "{a:Tuesday} or {a:Wednesday next week}; {u:the rest of the week} is out. Not {u:before 11}.",
            on("11:00-00:00", 9, 10),
        ),
        ("{a:The week of the 15th}, on {a:any day before Thursday}.", "Mon 15..Wed 17"),
        ("{a:Thursday}. I'm in court until the {u:11:30} recess.", "Thu 4 11:30-00:00"),
        ("{a:Next week}, before spring break. I teach {u:TTh}.", "Mon 8, Wed 10, Fri 12"),
        ("{a:Toward the end of the month}, on {a:a Tuesday} or {a:Wednesday}.", "Tue 23..Wed 24, Tue 30..Wed 31"),
        ("Not {u:this Thursday} but {a:next}, at {a:10}.", "Thu 11 @10:00"),
        ("{a:The 11th at 4pm}. That's UK time, by the way.", "Thu 11 @11:00"),
        ("{a:The week of the 8th}, once I'm back from Denver ({u<:9th-11th}).", "Fri 12"),
        ("I'm in Denver {u:the 8th to the 12th}, so let's meet once I'm back.", "Sat 13.."),
        ("I'm away {u:next week}. Sherlock will find something on my return.", "Sat 13.."),
        ("I'm away {u:next week}, so let's squeeze it in before I go.", "Tue 2 09:15..Sun 7"),
        ("I'm away {u:next week}. {a:Thursday}? I'll send the slides when I'm back.", "Thu 18"),
        ("{a:Next week}, {a:up to Thursday lunchtime}.", "Mon 8..Thu 11 11:30"),
        ("I'm in Denver {u:March 10-12} and would like to talk before the trip.", "Tue 2 09:15..Tue 9"),
        ("We have the audit {u:March 8-10}. Find something once that's behind us.", "Thu 11.."),
        ("I leave on {u>:the 8th} and land on {u<:the 19th}, so let's talk when I'm back.", "Sat 20.."),
        ("{a:Next week}; I'm out the first {u:two days}.", "Wed 10..Fri 12"),
        ("I'm in town {a:March 15-19}, and free on the final {a:two days}.", "Thu 18..Fri 19"),
        ("I'm in Rome {u:March 8-12}. It can wait until I'm back.", "Sat 13.."),
        ("Could we talk after I get back from Rome? I'm there {u:March 8-12}.", "Sat 13.."),
        ("{a:Next week}, but I don't get back {u:until the 10th}, late.", "Thu 11..Fri 12"),
        ("Any of {a:the first four days next week}.", "Mon 8..Thu 11"),
        ("I'm on leave {u:from 15 March}, so {a:the week before I go}.", "Mon 8..Fri 12"),
        ("{a:Thursday}, {a:once lunch is out of the way}.", "Thu 4 13:00-17:00"),
        ("{a:Friday}. Before my {u:2pm} surgery, please.", "Fri 5 00:00-14:00"),
        ("{a:Friday}, but not before my {u:2pm} surgery.", "Fri 5 14:00-00:00"),
        ("Does {a:March 10} work, Mountain time, {a:from 9 to noon}?", "Wed 10 11:00-14:00"),
        ("{a:Thursday at 9 your time} in Los Angeles.", "Thu 4 @12:00"),
    ],
)
def test_a_request_in_roundabout_words(text, offered):
    assert shown(read(text, "request times", conversation=NEW).available) == offered


@pytest.mark.parametrize(
    ("text", "acts", "conversation", "offered"),
    [
        (
            "Not {u:Tuesday}. It has to be {a:Wednesday}. {a:That time} is fine.",
            "accept reject",
            OFFERED,
            "Wed 10 @14:30",
        ),
        ("She needs to go a bit {a:later}. Make it {a:4pm that day}.", "move times", BOOKED, "Thu 11 @16:00"),
        (
            "{u:The afternoon} ones don't fit, but {a:Wednesday from 3} does.",
            "reject times",
            OFFERED,
            "Wed 10 15:00-00:00",
        ),
        (
            "{a:The same days} of {a:the following week}.",
            "times",
            replace(OFFERED, frame=days(9, 11)),
            "Tue 16..Thu 18",
        ),
        ("My flight {u:now} lands late, so {a:4pm that day}?", "move times", BOOKED, "Thu 11 @16:00"),
        (
            "I'm out {u:most of the week}, but {a:Wednesday} I'm in {a:until 10}.",
            "reject times",
            OFFERED,
            "Wed 10 00:00-10:00",
        ),
        ("{a:Next week}, but I'm away {u:from Wednesday through the weekend}.", "times", OFFERED, "Mon 8..Tue 9"),
        ("{a:Friday at 2:30 ET}, which is {a:1:30} for me.", "times", OFFERED, "Fri 12 @14:30"),
        ("{a:The same time} on {a:Friday} instead of {u:Wednesday}?", "times", OFFERED, "Fri 12 @14:30"),
        ("{a:Wednesday} works, but not {u:2:30}. How about {a:an hour later}?", "times", OFFERED, "Wed 10 @15:30"),
        ("Could the {a:Tuesday} one be {a:30 minutes earlier}?", "times", OFFERED, "Tue 9 @09:30"),
        (
            "{a:Whichever} isn't {u:Tuesday}, and {a:the earlier} the better.",
            "accept",
            OFFERED,
            "Wed 10 @14:30, Thu 11 @16:00",
        ),
        ("{u:10} is too soon. Anything {a:from 4}.", "times", OFFERED, on("16:00-00:00", 8, 9, 10, 11, 12)),
        ("{a:The last} of those three days.", "request times", replace(NEW, frame=days(15, 17)), "Wed 17"),
    ],
)
def test_a_reply_that_leans_on_what_was_put(text, acts, conversation, offered):
    times = read(text, acts, conversation=conversation)
    assert (shown(times.available), times.doubts) == (offered, ())


def test_your_morning_or_afternoon_are_both_the_readers():
    theirs = replace(OFFERED, others=(Participant("ann@example.com", "Ann", "America/New_York"),))
    text = "I'm in {z:Perth}. {a:Thursday}, in your {a:early morning} or {a:late afternoon}."
    assert shown(read(text, "times", conversation=theirs).available) == "Thu 11 08:00-10:00, Thu 11 15:00-17:00"


def test_a_yes_under_one_quoted_option_takes_that_option():
    quote, _ = judged("2. Wednesday, March 10 at 2:30 pm")
    times = read("{a:This one}, please.", "accept", conversation=OFFERED, answers=(Answer(0, 17, quote),))
    assert shown(times.available) == "Wed 10 @14:30"


def test_the_week_after_an_absence_is_counted_from_it_and_not_from_the_alternatives():
    stuck = state("organizer offered", options=(at(4, 15), at(15, 9)), frame=days(8, 12), refused=days(8, 12))
    assert shown(read("Try {a:the following week}.", "times", conversation=stuck).available) == "Mon 15..Fri 19"
