"""Whom guests bring in, who speaks for whom, and what the organizer's quotes are worth."""

import pytest

from sherlock.scheduling.apply.people import MOST_BROUGHT

REQUEST = "Sherlock, find us {d:30 minutes} {a:next week}."


@pytest.fixture
def pat(office):
    return office.guest("Pat Kim <pat@example.org>")


def test_an_agreed_time_is_booked_with_its_length_and_rhythm(office, ann, bob):
    ann.sends("As agreed, {a:every Tuesday 2-3pm}. Sherlock, send the invite.", to=[bob], acts="book repeat")
    assert (office.booking.start, office.booking.minutes) == (ann.at("2027-03-09 14:00"), 60)
    assert ("FREQ=WEEKLY" in office.booking.rrule, len(office.letters)) == (True, 1)


def test_the_limits_in_quoted_mail_count(ann, bob):
    bob.sends("I could do {d:an hour} {a:next week}, but not {u:Monday}.", to=[ann], unseen=True)
    ann.replies("Sherlock will find us a time.")
    assert ([option.day for option in bob.last.options], "an hour" in bob.last.text) == ([9, 10, 11], True)


def test_a_forward_gives_the_guest_and_the_agreed_time(office, ann, bob):
    ann.sends("Does {a:March 9 at 11} work?", to=[bob], unseen=True)
    bob.replies("Yes, {a:March 9 at 11} is fine.", acts="accept", unseen=True)
    ann.forwards("Book this. He's hopeless with calendars.", acts="book")
    assert (office.booking.start, office.booking.attendees) == (ann.at("2027-03-09 11:00"), [ann.email, bob.email])
    assert "hopeless" not in bob.last.message.as_string()


@pytest.mark.parametrize(
    ("words", "acts", "days"),
    [
        ("Could we meet on {a:March 9}?", "request times", {9}),
        ("Your parcel comes on March 9.", "chat", set()),
        ("Let's call off our meeting.", "cancel", set()),
    ],
)
@pytest.mark.parametrize("guess", ["chat", "book"])
def test_a_forward_with_no_words_asks_for_what_its_mail_does(office, ann, bob, words, acts, days, guess):
    bob.sends(words, to=[ann], unseen=True, acts=acts)
    ann.forwards("", acts=guess)
    assert {option.day for letter in bob.inbox for option in letter.options} == days
    assert (office.meetings, office.booking, len(ann.inbox)) == (len(days), None, 1)


def test_quotes_outlast_a_question_about_the_request(ann, bob):
    bob.sends("Any day but {u:March 8}.", to=[ann], unseen=True)
    ann.replies("Sherlock, find us time {a:next week}.", review="Unclear.")
    ann.replies("Yes")
    assert bob.last.options[0].day == 9


def test_a_typed_address_is_the_guest_and_a_missing_one_is_asked_for(ann, bob):
    ann.sends("Find me time with {add:Bob} {a:next week}.", subject="Firing Bob")
    assert "I have no address for Bob" in ann.last.text
    ann.replies(f"It's {{add:{bob.email}}}")
    assert (len(bob.last.options), "Firing" in bob.last.message.as_string()) == (3, False)


def test_a_link_in_someone_elses_forwarded_mail_reaches_no_guest(office, ann, bob):
    office.guest("boss@acme.example").sends("Our own call is at {l:https://x.example/9}", to=[ann], unseen=True)
    ann.forwards(f"Before that, find me time with {{add:{bob.email}}} {{a:next week}}.")
    assert (len(bob.last.options), "x.example" in bob.last.text) == (3, False)


@pytest.mark.parametrize(
    ("text", "acts"),
    [("Cancel it.", "cancel"), ("Move it to {a:March 12 at 2pm}.", "move"), ("{drop:Bob} is out.", None)],
)
def test_a_quote_gives_no_order(office, ann, bob, booked, text, acts):
    ann.replies(text, acts=acts, unseen=True)
    bob.replies("See below, Sherlock.")
    ann.replies("For the record, Sherlock.", answering=office.mails[-2])
    assert office.booking == booked


def test_a_guests_quote_proves_nothing(office, ann, bob, cat):
    ann.sends(REQUEST, to=[bob, cat])
    cat.replies("{a:The second one}.", unseen=True)
    bob.replies("{a:The second one}, then.")
    assert not office.booking


def test_a_colleague_is_invited_but_not_waited_for(office, ann, bob, pat, options):
    bob.replies("{a:2}, and {add:Pat} will join us.", add=[pat])
    assert (office.booking.start, office.booking.optional) == (options[1], [pat.email])
    assert any("Bob has brought in Pat Kim (pat@example.org)" in letter.text for letter in ann.inbox)


def test_an_aide_answers_for_the_guest_and_does_not_attend(office, ann, bob, pat, options):
    bob.replies("My assistant {aide:Pat} will pick.", add=[pat])
    pat.replies("{a:2} works for Bob.")
    assert (office.booking.start, office.booking.attendees) == (options[1], [ann.email, bob.email])


def test_a_stand_in_is_not_bound_by_the_guests_absence(office, ann, bob, pat, options):
    bob.replies("I'm out {u:next week}, so {sub:Pat} will go instead.", add=[pat], acts="reject times people")
    assert pat.last.options == options
    pat.replies("2")
    assert office.booking.attendees == [ann.email, pat.email]


def test_a_stand_in_takes_over_a_booking_as_it_stands(office, ann, bob, pat, booked):
    bob.replies("I can't make {u:Tuesday}. {sub:Pat} will go instead.", add=[pat], acts="reject people")
    assert (office.booking.start, office.booking.attendees) == (booked.start, [ann.email, pat.email])
    assert not any("Shall I" in letter.text for letter in ann.inbox)


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("Cancel it.", "cancel"),
        ("Move it to {a:March 12 at 2pm}.", "move book"),
        ("{drop:Bob} is out.", None),
        ("{d:5 minutes} in {l:Room 9}.", None),
    ],
)
def test_whoever_is_brought_in_has_only_a_guests_rights(office, bob, pat, booked, text, acts):
    bob.replies("{add:Pat} will join us.", add=[pat])
    joined = office.booking
    pat.replies(text, acts=acts)
    assert office.booking == joined


def test_bringing_in_takes_a_believed_mail_with_the_person_on_it_and_is_capped(office, bob, pat, booked):
    invitation, crowd = bob.last, [office.guest(f"friend{number}@example.org") for number in range(9)]
    bob.replies("{add:Pat} will join us.", add=[pat], dmarc="fail")
    bob.replies(f"{{add:{pat.email}}} will join us.", answering=invitation)
    assert office.booking == booked
    bob.replies("Also " + ", ".join(f"{{add:{person.email}}}" for person in crowd), add=crowd, answering=invitation)
    assert len(office.booking.optional) == MOST_BROUGHT


def test_the_calendar_of_someone_brought_in_is_never_read(office, bob, options):
    dan = office.user("Dan Wu <dan@acme.example>")
    dan.busy("2027-03-08 00:00", "2027-03-13 00:00")
    bob.replies("{sub:Dan} will go instead.", add=[dan])
    assert dan.last.options == options


def test_someone_who_was_taken_off_stays_off_and_learns_nothing(office, ann, bob, pat, booked):
    bob.replies("{add:Pat} will join us.", add=[pat])
    ann.replies("Take {drop:Pat} off. We'll be in {l:Room 4}.", private=True)
    bob.replies("{add:Pat} should really come.", add=[pat], answering=bob.last)
    pat.replies("Where is it now?", acts="details", private=True, answering=pat.last)
    assert (pat.email in office.booking.attendees, any("Room 4" in letter.text for letter in pat.inbox)) == (
        False,
        False,
    )


def test_the_only_guest_can_be_replaced(office, ann, bob, cat, booked):
    ann.replies(f"Not {{drop:Bob}} after all, but rather, as we said this morning, {{add:{cat.email}}}", private=True)
    assert office.booking.attendees == [ann.email, cat.email]


@pytest.mark.parametrize(("text", "acts"), [("Same here.", "second"), ("{like:Cat}'s first choice is fine.", None)])
def test_a_guest_goes_along_with_another(office, ann, bob, cat, text, acts):
    ann.sends(REQUEST, to=[bob, cat])
    options = bob.last.options
    cat.replies("{a:The third}.")
    bob.replies(text, acts=acts)
    assert office.booking.start == options[2]


@pytest.mark.parametrize(("name", "answered"), [("Cat", [False, True]), ("Ann", [False, False])])
def test_someone_elses_time_is_not_the_writers(office, ann, bob, cat, name, answered):
    ann.sends(REQUEST, to=[bob, cat])
    bob.replies(f"{{for:{name}}} says {{a:2}} is fine.", acts="proxy")
    assert [bool(person["available"]) for person in office.constraints["participants"][1:]] == answered


def test_a_guests_our_office_is_theirs(office, ann, bob, booked):
    bob.replies("Shall we meet at {l:our office}?")
    assert office.booking == booked
    ann.replies("Yes")
    assert office.booking.location == "Bob's office"


def test_both_zones_are_shown_where_they_differ(office, ann):
    fay = office.guest("Fay Ruiz <fay@example.org>", "Europe/Madrid")
    ann.sends(f"{REQUEST} She's in {{tz:Madrid}}.", to=[fay])
    assert "at 15:00 CET (09:00 New York time)" in fay.last.text
    fay.replies("1")
    assert "at 15:00 CET (09:00 New York time)" in fay.last.text


def test_one_guest_is_always_waited_for(office, ann, bob, cat):
    ann.sends(REQUEST + " {optional:Bob} and {optional:Cat} are optional.", to=[bob, cat])
    assert (office.booking, len(bob.last.options)) == (None, 3)


def test_a_guest_who_makes_themselves_optional_is_not_waited_for(office, ann, bob, cat):
    ann.sends(REQUEST, to=[bob, cat])
    bob.replies("Treat {optional:me} as optional.")
    cat.replies("{a:The second one}.")
    assert office.booking.optional == [bob.email]


def test_a_colleague_who_is_needed_is_waited_for(office, bob, pat, options):
    bob.replies("{a:2}, but it has to suit {need:Pat} too.", add=[pat])
    assert not office.booking
    pat.replies("Yes")
    assert office.booking.start == options[1]


def test_a_yes_that_is_reported_for_a_stand_in_is_theirs(office, ann, bob, cat, pat):
    ann.sends(REQUEST, to=[bob, cat])
    cat.replies("2")
    bob.replies("{sub:Pat} will go instead, and says that {a:2} is fine.", add=[pat], acts="people proxy")
    assert office.booking.attendees == [ann.email, cat.email, pat.email]


@pytest.mark.parametrize(("writer", "words"), [("bob", "Moving {drop:Cat} to Bcc."), ("cat", "Do drop {drop:me}.")])
def test_a_guest_is_taken_off_at_a_guests_wish_once_the_organizer_agrees(request, office, ann, bob, cat, writer, words):
    ann.sends(REQUEST, to=[bob, cat])
    bob.replies("2")
    request.getfixturevalue(writer).replies(words, acts="people")
    assert (office.booking, "without Cat?" in ann.last.text) == (None, True)
    ann.replies("Yes", private=True)
    assert office.booking.attendees == [ann.email, bob.email]
