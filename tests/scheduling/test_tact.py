"""What a good human assistant would do without being told."""

from datetime import timedelta

import pytest

REQUEST = "Sherlock, find us {d:30 minutes} {a:next week}."


def test_a_corrected_day_keeps_the_hour(office, bob, options):
    bob.replies("How about {a:Thursday the 12th at 3}?")
    assert not office.booking
    bob.replies("Sorry, {a:Thursday}.")
    assert office.booking.start == bob.at("2027-03-11 15:00")


def test_a_question_about_hours_brings_options_and_books_nothing(office, bob, options):
    bob.replies("Is there anything {a:before noon}?")
    assert not office.booking
    assert [option.hour < 12 for option in bob.last.options] == [True] * 3


def test_the_organizer_takes_a_guests_suggestion_with_a_yes(office, ann, bob):
    ann.sends("Sherlock, book us {a:tomorrow at 2pm}.", to=[bob])
    bob.replies("Can we do {a:2:30}?")
    assert ann.last.options == [ann.at("2027-03-03 14:30")]
    ann.replies("Yes")
    assert office.booking.start == ann.at("2027-03-03 14:30")


def test_a_yes_to_another_week_lets_the_guest_choose(office, ann, bob, options):
    bob.replies("Could we do {a:the week of March 15}?")
    ann.replies("Sure", acts="accept")
    assert {option.day for option in bob.last.options} == {15, 16, 17}
    assert not office.queue
    bob.replies("How about {a:March 18 at 2pm}?")
    assert office.booking.start == bob.at("2027-03-18 14:00")


@pytest.mark.parametrize(
    ("answer", "acts", "day", "lead"),
    [("Yes", "accept:0.4", 15, "checked with Ann. Would"), ("No", "reject", 8, "I'm afraid that won't work")],
)
def test_a_bare_yes_or_no_settles_another_week(ann, bob, options, answer, acts, day, lead):
    bob.replies("Could we do {a:the week of March 15}?")
    assert "May I offer Bob these?" in ann.last.text
    ann.replies(answer, acts=acts)
    assert (bob.last.options[0].day, lead in bob.last.text) == (day, True)


def test_another_week_is_offered_at_once_where_the_organizer_named_none(ann, bob):
    ann.sends("Sherlock, find us {d:30 minutes}.", to=[bob])
    bob.replies("Could we do {a:the week of March 22}?")
    assert bob.last.options[0].day == 22


def test_working_hours_that_never_meet_bring_alternatives_this_week(office, ann):
    dev = office.user("Dev Rao <dev@acme.example>", "Asia/Kolkata")
    ann.sends("Sherlock, find us {d:an hour}.", to=[dev])
    assert "working hours don't overlap" in ann.last.text
    first = ann.last.options[0]
    assert first < office.now + timedelta(days=7)
    ann.replies("1")
    dev.replies("OK", acts="accept")
    assert office.booking.start == first


def test_alternatives_to_another_day_are_not_in_two_hours(ann, bob):
    ann.busy("2027-03-03 09:00", "2027-03-03 17:00")
    ann.sends("Sherlock, get us {d:15 minutes} {a:tomorrow}.", to=[bob])
    assert [option.day for option in ann.last.options] == [4, 5, 8]


@pytest.mark.parametrize(("words", "later"), [("find another time", True), ("move it {a:earlier}", False)])
def test_a_move_with_no_time_goes_later_unless_told_otherwise(ann, bob, booked, words, later):
    ann.replies(f"Sherlock, please {words}.", acts="move")
    assert [option > booked.start for option in bob.last.options] == [later] * 3


def test_a_series_at_a_set_time_is_one_option(ann, bob):
    ann.sends("Sherlock, set up a call {a:every Thursday at 3pm}.", to=[bob])
    assert bob.last.options == [ann.at("2027-03-04 15:00")]


@pytest.mark.parametrize("words", ["Bob's in {tz:London}.", "He is on {tz:London time}."])
def test_the_organizer_names_a_guests_zone(office, ann, words):
    bob = office.guest("Bob Ray <bob@example.org>", "Europe/London")
    ann.sends(f"{REQUEST} {words}", to=[bob])
    assert "GMT" in bob.last.text
    assert [option.hour < 17 for option in bob.last.options] == [True] * 3


def test_a_guest_who_names_only_their_zone_is_asked_again_in_it(office, ann):
    bob = office.guest("Bob Ray <bob@example.org>", "Europe/Berlin")
    ann.sends(REQUEST, to=[bob])
    bob.replies("I'm in {z:Berlin}, by the way.")
    assert "CET" in bob.last.text


def test_the_organizers_thanks_get_no_question(office, ann, options):
    sent = len(office.letters)
    ann.replies("Great, thanks Sherlock!", acts="accept")
    assert len(office.letters) == sent
    assert not office.queue


def test_only_the_organizer_is_told_who_has_not_answered(ann, bob, cat):
    ann.sends(REQUEST, to=[bob, cat], subject="Budget")
    bob.replies("1")
    ann.replies("Sherlock, any update?", acts="details")
    assert "waiting to hear from Cat" in ann.last.text
    bob.replies("Sherlock, is this booked?", acts="details")
    assert "once the time is settled" in bob.last.text
    assert "waiting" not in bob.last.text


def test_a_guests_request_to_move_is_acknowledged(bob, booked):
    bob.replies("Can we move it to {a:Friday}?", acts="move")
    assert "check with Ann" in bob.last.text


def test_a_plain_no_to_a_booking_goes_to_the_organizer(office, ann, bob, booked):
    bob.replies("That doesn't work for me.", acts="reject")
    assert "Shall I look for a new time" in ann.last.text
    assert not office.queue


def test_a_guests_wish_for_more_time_reaches_the_organizer(office, ann, bob, options):
    bob.replies("Can we make it {d:an hour}?")
    assert "an hour instead of 30 minutes?" in ann.last.text
    ann.replies("Make it {d:1 hour}.")
    bob.replies("1", answering=bob.last)
    assert office.booking.minutes == 60


def test_a_refusal_of_every_option_brings_days_not_yet_tried(bob, options):
    bob.replies("{u:None of those} work.")
    assert 12 in [option.day for option in bob.last.options]


def test_a_guest_who_refused_a_move_hears_that_it_is_off(ann, bob, booked):
    ann.replies("Sherlock, move it to {a:Thursday}.", acts="move")
    bob.replies("{u:Thursday} is no good.")
    ann.replies("OK, keep the original time.", acts="keep")
    assert "stays on Tuesday" in bob.last.text


def test_an_outright_order_to_move_gets_no_question(office, ann, booked):
    ann.replies("Sherlock, move it to {a:2pm}.", acts="move")
    assert office.booking.start == ann.at("2027-03-09 14:00")


def test_a_question_to_the_assistant_moves_nothing(office, ann, booked):
    ann.replies("Sherlock, when is this again?", acts="details move:0.3")
    assert "is booked for Tuesday" in ann.last.text
    assert office.constraints["status"] == "booked"


def test_giving_up_the_booked_day_is_a_move(ann, bob, booked):
    ann.replies("Sorry, {p:Tuesday} has fallen through.", acts="move")
    assert bob.last.options


def test_a_guest_who_is_free_only_after_work_is_still_reminded(office, ann, bob, cat):
    ann.sends("Sherlock, find us {d:30 minutes}.", to=[bob, cat])
    bob.replies("I can only do {a:after 5pm}.")
    office.wait(days=2)
    assert "reminder" in cat.last.text


@pytest.mark.parametrize(
    ("reply", "asked"),
    [
        ("Je suis disponible mardi, merci beaucoup et à bientôt, nous en parlerons.", "only read English"),
        ("How about {a:Thursday at 9am your time}?", "the time with its zone"),
    ],
)
def test_a_question_says_what_would_help(ann, bob, reply, asked):
    ann.sends(reply, to=[bob])
    assert asked in ann.last.text


def test_a_first_request_that_reads_like_a_move_gets_options(ann, bob):
    ann.sends(f"{REQUEST} Sorry for the short notice.", to=[bob], acts="move request:0.4 times")
    assert len(bob.last.options) == 3


@pytest.mark.parametrize(
    ("subject", "text", "minutes"),
    [
        ("Hello", "Sherlock, find us lunch {a:next week}.", 60),
        ("Dinner", "Sherlock, {a:March 9 at 7pm} please.", 90),
        ("Lunch", "Sherlock, {d:45 minutes} {a:next week}.", 45),
        ("Budget", "Sherlock, {a:March 9 after lunch}.", 30),
    ],
)
def test_a_meal_takes_longer(office, ann, bob, subject, text, minutes):
    ann.sends(text, to=[bob], subject=subject)
    bob.replies("1")
    assert office.booking.minutes == minutes


def test_an_order_not_to_book_books_nothing(office, ann, options):
    ann.replies("Sherlock, don't just book something.", acts="book:0.6")
    assert office.booking is None


def test_a_maybe_is_reported_to_the_organizer_and_brings_the_guest_no_letter(ann, bob, options):
    bob.replies("Perhaps {t:the first}, but not {u:Friday}.")
    assert "Bob can't confirm Monday, March 8 at 9:00 am EST" in ann.last.text
    assert len(bob.inbox) == 1


def test_a_guest_who_is_only_quoted_is_not_thanked(ann, bob):
    bob.sends("Only {a:the week of March 15} suits.", to=[ann], unseen=True, acts="times")
    ann.replies("Sherlock, find us time {a:next week}.")
    assert (len(ann.inbox), bob.inbox) == (1, [])


@pytest.mark.parametrize(
    ("words", "acts"),
    [
        ("I'm in {z:Tokyo} this week, but {a:the second one} works.", "accept zone"),
        ("I'm in {z:Tokyo} {u:until Wednesday the 10th}.", "times zone"),
    ],
)
def test_the_zone_of_a_trip_is_not_kept_for_afterwards(bob, options, words, acts):
    bob.replies(words, acts=acts)
    assert (len(bob.inbox), "EST" in bob.last.text, "Tokyo" in bob.last.text) == (2, True, False)


def test_the_question_about_a_move_names_the_days_in_its_sentence(ann, bob, booked):
    bob.replies("Can we move it to {a:Thursday}?", acts="move times")
    assert "Shall I try Thursday, March 11 for “Budget” instead?" in ann.last.text


@pytest.mark.parametrize(
    ("wish", "back"), [("March 9 at 3pm", False), ("March 12 at 3pm", True)], ids=["that day", "another day"]
)
def test_a_yes_takes_back_a_wish_to_move_only_if_it_is_plainly_to_the_booked_time(ann, bob, booked, wish, back):
    bob.replies(f"Can we do {{a:{wish}}}?", acts="move times")
    bob.replies("Yes")
    bob.replies("Yes, {a:Tuesday}.", acts="accept")
    assert any("after all" in letter.text for letter in ann.inbox) == back


@pytest.mark.parametrize("answer", ["2", None])
def test_a_restored_meeting_is_said_to_be_back_on(ann, bob, options, answer):
    if answer:
        bob.replies(answer)
    ann.replies("Cancel it.", acts="cancel")
    ann.replies("Put it back.", acts="keep")
    assert "“Budget” is back on" in bob.last.text


@pytest.mark.parametrize(
    ("order", "news"), [("Make it {d:an hour}.", "is now longer"), ("Add {add:cat@example.net}.", "now includes Cat")]
)
def test_an_update_says_what_is_new(ann, bob, booked, order, news):
    ann.replies(order)
    assert news in bob.last.text


@pytest.mark.parametrize(
    ("place", "line"), [("your office", "Where: Bob's office"), ("phone", "The meeting is by phone.")]
)
def test_a_place_is_put_as_every_reader_should_see_it(ann, bob, place, line):
    ann.sends(f"{REQUEST} {{l:{place}}}", to=[bob])
    assert line in bob.last.text


def test_a_guest_who_has_seen_no_request_is_told_who_asks(ann, bob):
    ann.sends("Find me time with {add:bob@example.org}.")
    assert "I look after the calendar of Ann Lee" in bob.last.text


@pytest.mark.parametrize("contact", ["415-555-0134", "+44 20 7946 0958", "https://meet.google.com/abc-defg-hij"])
def test_a_guests_number_or_link_is_offered_for_the_invitation(office, ann, bob, booked, contact):
    bob.replies(f"You can reach me on {contact}.", private=True, acts="chat")
    assert not office.booking.location
    ann.replies("Yes")
    assert office.booking.location == contact


def test_a_number_in_a_signature_is_no_place(office, bob, booked):
    sent = len(office.letters)
    bob.replies("See you then.\nBob Ray, 415-555-0134\nP.S. It's in my diary for 2027-03-09.", acts="chat")
    assert len(office.letters) == sent
