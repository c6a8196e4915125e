"""Limits that a request only implies. All is sent on Tuesday 2 March 2027 at 09:15 in New York."""

from dataclasses import replace

import pytest

from sherlock.conversation import Participant
from tests.support.marked import at, days, read, shown, state

NEW = state("organizer new")
OFFERED = state("guest offered", options=(at(9, 10), at(10, 14, 30), at(11, 16)), frame=days(8, 12))
BOOKED = state("organizer booked", booked=at(11, 14))


def on(hours, *numbers):
    return ", ".join(f"{shown(days(day, day))} {hours}" for day in numbers)


REQUESTS = [
    # Absences and returns
    ("{a:Next week}. I drive up {u:Monday} and am returning {u:Wednesday}.", "Thu 11..Fri 12"),
    ("{a:Next week}. I'm in Hartford {u:Thursday} and driving back {u:Friday}.", "Mon 8..Wed 10"),
    ("{a:This week}. I land {u:Wednesday night}.", "Thu 4..Fri 5"),
    ("The painters are in {u:until Tuesday night, the 9th}, so {a:Wed-Fri}.", "Wed 10..Fri 12"),
    ("I'm on call {u:until Tuesday the 9th, inclusive}. {a:The rest of that week} is free.", "Wed 10..Fri 12"),
    ("I'm touring {u:through the 14th}; {a:the five working days after that} are clear.", "Mon 15..Fri 19"),
    ("{a:Next week}. The wedding is on {u:the 10th}, then I'm away {u:till the 20th}.", "Mon 8..Tue 9"),
    ("{a:Monday}, and we can fall back on {f:Wednesday}.", "Mon 8, Wed 10"),
    ("I'm minding my sister's three {u:until Friday}. {a:This week}, though.", "Fri 5"),
    ("I surface on {a:the 17th}, and {a:any afternoon that week} is fine.", on("12:00-17:00", 17, 18, 19)),
    ("{a:Next week}. I leave {u:Thursday} and get back {u:the following Monday}.", "Mon 8..Wed 10"),
    ("{a:Next week}. I won't be home {u:before Tuesday is over}.", "Wed 10..Fri 12"),
    ("I'm back {a:Thursday lunchtime}.", "Thu 4 13:00-17:00"),
    ("I'm driving {u:till 5 every day}. {a:Saturday morning}?", "Sat 6 08:00-12:00"),
    # The side of an hour that is meant
    ("{a:Thursday}. I'm asleep {u:by 2}.", "Thu 4 00:00-14:00"),
    ("{a:Thursday}. I should be done {a:by 2}.", "Thu 4 14:00-00:00"),
    ("{a:Thursday}, so long as I'm done {a:by 2}.", "Thu 4 00:00-14:00"),
    ("{a:Thursday}. Once we open at {u:12} I'm behind the bar.", "Thu 4 00:00-12:00"),
    ("{a:Thursday}. Class runs {u:till 11:30} and rehearsal starts at {u:2}.", "Thu 4 11:30-14:00"),
    ("{a:Thursday}. I quit at {u:2} these days.", "Thu 4 00:00-14:00"),
    ("{a:Thursday}. I'm on shift {u:until 5}.", "Thu 4 17:00-00:00"),
    ("{a:Thursday}. It should be {a:before the 2pm handover}.", "Thu 4 00:00-14:00"),
    ("{a:Thursday}; the same slot will carry on.", "Thu 4"),
    ("I'm out {u:from 1 every day}, so {a:earlier than that}. {a:Next week}.", on("00:00-13:00", 8, 9, 10, 11, 12)),
    ("We present on Friday the 12th, so {a:Wednesday} or {a:Thursday of that week}.", "Wed 10..Thu 11"),
    ("I can do {a:15 to 19 March}, after which I am in Norway {u:until May}.", "Mon 15..Fri 19"),
    ("{a:Thursday}, {a:2:15 on}.", "Thu 4 14:15-00:00"),
    ("My train is at {u:17h on Thursday}, so {a:earlier that day}?", "Thu 4 00:00-17:00"),
    ("{a:Next week}. I'm on duty {u:until 3}; {u:Tuesdays} are out.", on("15:00-00:00", 8, 10, 11, 12)),
    ("{a:Thursday}. Raj is in {tz:London} and can't go {u:past 5pm}.", "Thu 4 00:00-12:00, Thu 4 19:00-00:00"),
    ("{a:Half three Irish time on Wednesday the 10th}?", "Wed 10 @10:30"),
    ("{a:Thursday}, at {a:either end of the day}.", "Thu 4 08:00-10:00, Thu 4 15:00-17:00"),
    ("{a:Thursday}, {a:last thing}.", "Thu 4 15:00-17:00"),
    ("{a:Between 10 and 1 on Thursday} or a {a:Friday}.", on("10:00-13:00", 4, 5)),
    ("{a:Thursday} or {a:Friday} after I'm back.", "Thu 4..Fri 5"),
    # Deadlines
    ("The board is on the 18th, so {a:at least two days before}.", "Tue 2 09:15..Tue 16"),
    ("The audit ends on the 12th. Let's meet {a:within a week of that}.", "Sat 13..Fri 19"),
    ("The audit ends on the 12th. Let's meet {a:soon after}.", "Sat 13.."),
    ("The audit runs {u:March 8-12}. The {a:Thursday} or {a:Friday before}?", "Thu 4..Fri 5"),
    ("{a:This week}. It's due before anyone's awake on {u:Friday}.", "Tue 2 09:15..Thu 4"),
    ("It goes in first thing Monday, so {a:before that}.", "Tue 2 09:15..Mon 8 08:00"),
    ("The vote is on the 9th and I'd like to talk {a:beforehand}.", "Tue 2 09:15..Mon 8"),
    ("{a:By close on Wednesday 10th}, please.", "Tue 2 09:15..Wed 10"),
    ("{a:From March 17}, {a:before the month is out}.", "Wed 17..Wed 31"),
    ("Not {a:till next week}.", "Mon 8.."),
    ("Give me {a:till the 15th}.", "Mon 15.."),
    # Weeks that go unsaid
    ("I'm on site {u:Monday} and {u:Tuesday}, so {a:later in the week}.", "Thu 11..Fri 12"),
    ("I'm out {u:Mon} and {u:Thurs next week}, so any other day.", "Tue 9..Wed 10, Fri 12"),
    ("I'm out {u:Mon} and {u:Thurs next week}, so {a:any other day}.", "Tue 9..Wed 10, Fri 12"),
    ("I'm out {u:Monday next week}, but {a:Wednesday to Friday} is clear.", "Wed 10..Fri 12"),
    ("My last day is {a:Friday 19 March}, so in {a:that final week}.", "Mon 15..Fri 19"),
    ("Proofs come on the 11th. After the weekend, in {a:the week that follows}?", "Mon 15..Fri 19"),
    ("You testify on Thursday the 18th, so that {a:Monday} or {a:Tuesday}.", "Mon 15..Tue 16"),
    ("{a:Next week}. I'm in at both ends of the week, {a:Monday} and {a:Friday}.", "Mon 8, Fri 12"),
    ("{a:The back three days of next week}.", "Wed 10..Fri 12"),
    ("{a:Next week} or {a:the following}?", "Mon 8..Fri 12, Mon 15..Fri 19"),
    ("I'm away {u:this week}, but free throughout {a:the next}.", "Mon 8..Fri 12"),
    ("{a:Tuesday} or {a:Thursday afternoon next week} or {a:the one after}.", on("12:00-17:00", 9, 11, 16, 18)),
    ("{a:Next week}. Please keep away from {u:Monday} and {u:Tuesday}.", "Wed 10..Fri 12"),
    ("I'm at a conference {u:through Friday}; let's aim for {a:next week}.", "Mon 8..Fri 12"),
    ("{a:Next week}. {u:By Friday} I'll be on a beach.", "Mon 8..Thu 11"),
    ("Not {u:this week} and not {u:next}, but {a:the one after}.", "Mon 15..Fri 19"),
    ("{u:This week} is solid but {a:next} looks better.", "Mon 8..Fri 12"),
    ("{a:Next week}, {u:Monday} excepted.", "Tue 9..Fri 12"),
    ("{a:Next week}, on {a:Fridays}, the rest of the week I'm out.", "Fri 12"),
    # Days said twice, and habits
    ("The fair is on April 27th. Are you free on {a:the 27th}?", "Tue 27 Apr"),
    ("Any {a:Tuesday} or {a:Thursday} {a:from the 9th to the 17th}.", "Tue 9, Thu 11, Tue 16"),
    ("{a:Thursday}? I work {u:every morning until 1}, but I'm free {a:after that}.", "Thu 4 13:00-00:00"),
    ("{a:Tuesday week} or {a:the day after}, so {a:the 9th} or {a:10th}.", "Tue 9..Wed 10"),
    ("{a:The 17} or {a:18}?", "Wed 17..Thu 18"),
    ("{a:The week of the 15th}. I have physio {u:every Mon Wed Fri}.", "Tue 16, Thu 18"),
    ("I job-share and am in {a:Monday to Wednesday}. {a:The week of the 15th}, please.", "Mon 15..Wed 17"),
]


@pytest.mark.parametrize(("request_", "offered"), REQUESTS)
def test_a_request_offers_only_what_its_limits_leave(request_, offered):
    times = read(request_, "request times", conversation=NEW)
    assert (shown(times.available), times.doubts) == (offered, ())


@pytest.mark.parametrize(
    ("reply", "acts", "offered"),
    [
        ("{u:Tuesday} is bad. {a:The next one down} is good.", "accept reject", "Wed 10 @14:30"),
        ("{a:The furthest} out, please.", "accept", "Thu 11 @16:00"),
        ("{a:Wednesday}, but {a:later}?", "times", "Wed 10 15:00-00:00"),
        ("{a:Same days} but {a:after 4}?", "times", on("16:00-00:00", 9, 10, 11)),
        ("Can't do {u:the 10am}. Could do {a:11 the same day}.", "reject times", "Tue 9 @11:00"),
        ("{a:After 4} is best, or {f:Sunday}.", "times", on("16:00-00:00", 8, 9, 10, 11, 12) + ", Sun 14"),
        ("{u:Next week} is out. I could start with {a:the following one}.", "reject times", "Mon 15..Fri 19"),
        ("Cover comes at {a:2 on Friday}, so shall we say {a:quarter past two}?", "times", "Fri 12 @14:15"),
        ("I can get off early {a:Thursday}.", "accept", "Thu 11 @16:00"),
        ("I'm busy {u:Monday to Wednesday}. Anything on {a:the two days left}?", "times", "Thu 11..Fri 12"),
    ],
)
def test_a_reply_leans_on_the_options(reply, acts, offered):
    assert shown(read(reply, acts, conversation=OFFERED).available) == offered


@pytest.mark.parametrize(
    ("request_", "first"),
    [
        ("Find us a time, but not {u:Friday}.", "Fri 5, Fri 12, Fri 19"),
        ("{a:Thursday}. I teach {u:mornings}.", "Tue 2 09:15-12:00, " + on("00:00-12:00", 3, 4)),
        ("{u:Mornings} are bad {u:Monday to Wednesday}.", on("00:00-12:00", 8, 9, 10)),
    ],
)
def test_a_refusal_holds_for_as_long_as_its_words_say(request_, first):
    assert shown(read(request_, "request times", conversation=NEW).unavailable[:3]) == first


def test_evenings_and_weekends_are_two_offers():
    times = read("Only {a:evenings} and {a:weekends}.", "request times", conversation=NEW)
    assert shown(times.available[:4]) == on("17:00-21:00", 3, 4, 5) + ", Sat 6.."


def test_days_that_are_both_offered_and_ruled_out_are_asked_about():
    assert read("I'm out {u:through the 19th}. Try {a:next week}.", "request times", conversation=NEW).doubts


def test_the_one_that_is_free_is_not_the_first():
    assert read("I'll take the {a:one} that suits Ann.", "accept", conversation=OFFERED).doubts[0].kind == "which"


def test_going_along_with_someone_who_has_yet_to_choose_takes_every_option():
    waiting = replace(OFFERED, others=(Participant("dana@a.example", "Dana"), Participant("edith@b.example", "Edith")))
    assert read("Whatever {like:Edith} picks.", "second", conversation=waiting).available == OFFERED.options


def test_a_week_is_counted_from_the_absence_just_told_of():
    waiting = state("organizer offered", frame=days(8, 12), refused=days(8, 19))
    assert shown(read("{a:The week after}, then.", "times", conversation=waiting).available) == "Mon 22..Fri 26"


def test_the_hours_asked_for_go_along_to_another_week():
    mornings = read("{a:Next week}, {a:mornings}.", "request times", conversation=NEW).available
    times = read("Try {a:the week after}.", "times", conversation=state("organizer offered", frame=mornings))
    assert shown(times.available) == on("08:00-12:00", 15, 16, 17, 18, 19)


def test_pulling_a_meeting_in_makes_it_sooner():
    assert shown(read("Pull it in {a:a day, same time}.", "move", conversation=BOOKED).available) == "Wed 10 @14:00"


@pytest.mark.parametrize(
    ("request_", "rule", "first"),
    [
        ("{r:Once in two weeks}, from {a:next week}.", "FREQ=WEEKLY;INTERVAL=2", "Mon 8..Fri 12"),
        ("{d:An hour} {r:a month}, from {a:next week}.", "FREQ=MONTHLY", "Mon 8..Fri 12"),
        ("{a:Every other week, beginning the week of March 15}.", "FREQ=WEEKLY;INTERVAL=2", "Mon 15..Fri 19"),
    ],
)
def test_a_series_has_its_rhythm_and_its_first_week(request_, rule, first):
    times = read(request_, "request times repeat", conversation=NEW)
    assert (times.rrule, shown(times.available)) == (rule, first)


def test_a_series_takes_its_length_from_its_hours():
    times = read("{a:Fridays 10:00-10:45}, first one {a:March 5}.", "book repeat", conversation=NEW)
    assert (shown(times.available), times.exact_minutes) == ("Fri 5 @10:00", 45)
