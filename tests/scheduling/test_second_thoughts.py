"""Later words that narrow, hold back or settle what was said before."""

import pytest


def test_hours_that_follow_a_guests_days_narrow_them(bob, options):
    bob.replies("{u:None of those}. {a:Thursday} or {a:Friday}?", acts="reject times")
    bob.replies("And {a:afternoons} only.", acts="times also")
    assert {(option.day in (11, 12), option.hour >= 12) for option in bob.last.options} == {(True, True)}


def test_an_hour_with_no_day_brings_options_and_no_booking(office, bob, options):
    bob.replies("{u:None of those}. Call me at {a:4pm}.", acts="reject times")
    assert (office.booking, [option.hour for option in bob.last.options]) == (None, [16] * 3)


def test_one_of_several_gaps_that_just_hold_the_meeting_is_booked(office, bob, options):
    bob.replies("I have {a:Wednesday 10-10:30} or {a:Thursday 3:30-4}.", acts="times")
    assert office.booking.start == bob.at("2027-03-11 15:30")


def test_an_organizer_who_wavers_is_asked_before_the_booking(office, ann, bob, options):
    ann.replies("Hold off, I must see my lawyer first.", acts="tentative", private=True)
    bob.replies("2")
    assert (office.booking, ann.last.options) == (None, [options[1]])
    ann.replies("Yes")
    assert office.booking.start == options[1]


def test_a_limit_put_to_the_assistant_sends_the_options_again(ann, bob, options):
    ann.replies("Sherlock, {u:March 19} is out too. Please resend.", acts="times also")
    assert (len(bob.inbox), bob.last.options) == (2, options)


def test_hours_that_span_midnight_go_along_to_a_guests_week(ann, bob):
    ann.sends("{a:Next week}, {a:before 11:30} or {a:after 11pm}.", to=[bob], subject="Plan")
    bob.replies("I am away {u:next week}. How about {a:the week of the 15th}?", acts="reject times")
    assert [option.hour < 12 for option in ann.last.options] == [True] * 3


def test_a_no_that_names_the_booked_day_turns_a_move_down(office, ann, bob, booked):
    bob.replies("Any way to do {a:Friday at 4}?", acts="move times")
    ann.replies(f"Not {{u:Friday}}. It has to be {{a:{booked.start:%A}}}.", acts="reject times")
    assert (office.booking, bob.last.options) == (booked, [])


def test_to_repeat_a_guests_days_grants_their_wish(ann, bob, booked):
    bob.replies("Could we do {a:Friday}?", acts="move times")
    ann.replies("Sherlock, give him some choices on {a:Friday}.", acts="times move:0.55")
    assert [option.day for option in bob.last.options] == [12] * 3


def test_a_faint_no_about_other_days_asks_for_no_move(ann, bob, booked):
    bob.replies("Can't, I'm in Chicago {u:Friday}. See you on the call.", acts="reject:0.7")
    assert "would like to move" not in ann.last.text


def test_the_meeting_goes_on_without_a_guest_who_bowed_out(office, ann, bob, cat):
    ann.sends("Find us a time {a:next week}.", to=[bob, cat], subject="Plan")
    bob.replies("3")
    cat.replies("Carry on without me.", acts="decline")
    ann.replies("Just Bob and me then, at his time.", acts="book")
    assert office.booking.attendees == [ann.email, bob.email]


def test_a_guest_leaves_their_place_to_a_fellow_guest(office, ann, bob, cat):
    ann.sends("Find us a time {a:next week}.", to=[bob, cat], subject="Plan")
    cat.replies("I'm out {u:next week}, so it'll have to be {sub:Bob}.", acts="people")
    bob.replies("1")
    assert office.booking.attendees == [ann.email, bob.email]


def test_a_nameless_companion_is_whoever_is_new_on_the_mail(office, bob, cat, options):
    bob.replies("{a:Any of them}, but {need:my wife} has to be there.", acts="accept people", add=[cat])
    assert office.booking is None
    cat.replies("2")
    assert cat.email in office.booking.attendees


def test_a_reported_yes_counts_for_someone_who_only_ruled_days_out(office, ann, bob, cat):
    ann.sends("Find us a time {a:next week}.", to=[bob, cat], subject="Plan")
    cat.replies("I'm out {u:Monday}.", acts="reject times")
    chosen = bob.last.options[1]
    bob.replies("{a:2} for me, and for {for:Cat} too.", acts="accept proxy")
    assert office.booking.start == chosen


@pytest.mark.parametrize(
    ("questions", "taken"),
    [
        (["Is the Tuesday one online?"], True),
        (["Is the second one online?"], True),
        (["Is option 2 online?"], True),
        (["Is the Tuesday one online? And the first?"], False),
        (["Is the Monday one online?", "And the Tuesday one?"], False),
        (["Is it in room 2?"], False),
        (["Can you send the agenda by Monday?"], False),
    ],
)
def test_a_bare_yes_takes_the_only_option_that_was_asked_about(office, ann, bob, options, questions, taken):
    for question in questions:
        asked = bob.replies(question, acts="question")
    answer = ann.replies("Certainly.", acts="chat", answering=asked)
    bob.replies("Then I'll take {a:that one}.", answering=answer)
    assert office.booking.start == options[1] if taken else "Which of the times" in bob.last.text


def test_a_maybe_stands_through_a_mail_that_names_no_time(office, bob, options):
    bob.replies("{t:2}, if my boss agrees.")
    bob.replies("Still nothing.", acts="tentative")
    bob.replies("Yes")
    assert office.booking.start == options[1]


def test_a_yes_under_another_letter_brings_the_question_again(office, ann, bob, options):
    bob.replies("{a:2}. Ann can ring me on 020 7946 0123.", acts="accept")
    ann.replies("Yes", private=True, answering=bob.last)
    assert (office.booking.location, "020 7946 0123" in ann.last.text) == ("", True)
    ann.replies("Yes")
    assert office.booking.location == "020 7946 0123"
