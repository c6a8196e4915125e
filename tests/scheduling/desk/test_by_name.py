"""Meetings that a user names by person, topic or day."""

import pytest


@pytest.fixture
def three(ann, bob, cat, book):
    book(bob, "Budget review", "March 9 at 10am")
    book(bob, "Hiring plan", "March 11 at 2pm")
    book(cat, "Design review", "March 9 at 3pm")


def cancelled(office):
    return sorted({str(letter.event["SUMMARY"]) for letter in office.letters if letter.method == "CANCEL"})


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("my meeting with {who:Cat}", "Design review"),
        ("the {about:hiring} call", "Hiring plan"),
        ("{p:March 11}", "Hiring plan"),
        ("{who:Bob} on {p:Tuesday}", "Budget review"),
        ("{who:Mr Ray} on {p:Thursday}", "Hiring plan"),
        ("{p:Tuesday's 3pm}", "Design review"),
    ],
)
def test_a_meeting_that_is_plainly_named_is_cancelled(office, ann, three, words, title):
    ann.sends(f"Cancel {words}.", acts="cancel")
    assert cancelled(office) == [title]


@pytest.mark.parametrize(
    ("words", "acts"),
    [
        ("{who:Cat Stevens}", "cancel"),
        ("my {about:interview} with {who:Cat}", "cancel"),
        ("{who:Cat} on {p:Friday}", "cancel"),
        ("{who:Cat}", "cancel:0.6"),
        ("Cat", "cancel"),
        ("{drop:Cat}", "people"),
        ("{who:Cat}, perhaps", "cancel tentative"),
    ],
)
def test_an_unsure_cancellation_waits_for_a_yes(office, ann, three, words, acts):
    ann.sends(f"Cancel {words}.", acts=acts)
    assert (cancelled(office), "Shall I cancel" in ann.last.text) == ([], True)
    ann.replies("Yes")
    assert cancelled(office) == ["Design review"]


@pytest.mark.parametrize("words", ["{who:Zed}", "{p:Friday}", "the {about:offsite}"])
def test_a_name_that_fits_nothing_changes_nothing(office, ann, three, words):
    ann.sends(f"Cancel {words}.", acts="cancel")
    assert (cancelled(office), "no meeting on record" in ann.last.text, office.meetings) == ([], True, 3)


@pytest.mark.parametrize(
    ("answer", "acts", "titles"),
    [
        ("The {about:hiring} one.", "accept", ["Hiring plan"]),
        ("The hiring one.", "accept", ["Hiring plan"]),
        ("{a:Thursday's}.", "accept", ["Hiring plan"]),
        ("{a:The first one}.", "accept", ["Budget review"]),
        ("Cancel the {p:Tuesday} one.", "cancel", ["Budget review"]),
        ("{a:Both}.", "accept every", ["Budget review", "Hiring plan"]),
        ("Not the {about:hiring} one.", "reject", []),
        ("Yes", "accept", []),
        ("Neither.", "reject", []),
    ],
)
def test_of_several_it_asks_which(office, ann, three, answer, acts, titles):
    ann.sends("Cancel my meeting with {who:Bob}.", acts="cancel")
    assert (cancelled(office), ann.last.options, "Which one" in ann.last.text) == ([], [], True)
    mail = ann.replies(answer, acts=acts)
    assert cancelled(office) == titles
    assert any(letter.message["In-Reply-To"] == mail["Message-ID"] for letter in ann.inbox)


@pytest.mark.parametrize(
    ("when", "start"),
    [
        ("to {a:Friday the 19th at 2}", "2027-03-19 14:00"),
        ("to {a:4pm}", "2027-03-09 16:00"),
        ("{a:an hour later}", "2027-03-09 16:00"),
        ("to {a:March 10, same time}", "2027-03-10 15:00"),
    ],
)
def test_a_move_is_counted_from_the_named_meeting(office, ann, three, when, start):
    ann.sends(f"Move {{who:Cat}} {when}.", acts="move times")
    assert (office.booking.start, "cat@example.net" in office.booking.attendees) == (ann.at(start), True)


def test_a_move_keeps_its_time_through_the_question(office, ann, three):
    ann.sends("Move {who:Bob} to {a:4pm}.", acts="move times")
    ann.replies("The {about:hiring} one.", acts="accept")
    assert office.booking.start == ann.at("2027-03-11 16:00")


def test_terms_and_people_change_by_name(office, ann, three):
    ann.sends("Make the {about:design} one {d:an hour}, in {l:Room 4}.", acts="length place")
    ann.sends("Add {add:dan@example.org} to the {about:design review}.", acts="people")
    assert (office.booking.minutes, office.booking.location, len(office.booking.attendees)) == (60, "Room 4", 3)


def test_another_meeting_is_named_from_this_ones_thread(office, ann, three):
    thread = ann.last
    ann.replies("Cancel the {about:hiring} call.", acts="cancel", private=True, answering=thread)
    ann.replies("Cancel {who:Zed} too.", acts="cancel", private=True, answering=thread)
    assert cancelled(office) == ["Hiring plan"]
    ann.replies("Cancel {who:Cat}.", acts="cancel", private=True, answering=thread)
    assert cancelled(office) == ["Design review", "Hiring plan"]


def test_an_unmarked_name_keeps_the_threads_own_meeting_from_being_cancelled(office, ann, three):
    ann.replies("Cancel the hiring plan.", acts="cancel", private=True)
    assert (cancelled(office), "Which one" in ann.last.text) == ([], True)


def test_a_new_time_for_a_known_meeting_invents_no_other(office, ann, three):
    ann.sends("The hiring plan: {a:March 12 at 10am}.", acts="book:0.55")
    ann.replies("Yes")
    assert (office.meetings, office.booking.start) == (3, ann.at("2027-03-12 10:00"))


def test_a_time_alone_names_a_meeting(office, ann, cat, three, book):
    ann.sends("Make {p:March 11} {d:an hour}.", acts="length")
    assert (office.booking.start.day, office.booking.minutes) == (11, 60)
    book(cat, "Audit", "today at 4pm")
    ann.sends("Cancel the {p:4pm}.", acts="cancel")
    assert cancelled(office) == ["Audit"]


@pytest.mark.parametrize(
    ("text", "acts"), [("Cancel {p:March 19}.", "cancel"), ("Cancel all with {who:Acme}.", "cancel every")]
)
def test_words_that_do_not_fit_the_threads_meeting_cancel_nothing(office, ann, booked, text, acts):
    ann.replies(text, acts=acts, private=True)
    assert cancelled(office) == []


def test_everything_on_a_day_does_not_end_the_threads_series(office, ann, bob, book):
    book(bob, "Weekly sync", "every Tuesday at 10am", "book repeat")
    ann.replies("Cancel everything on {p:March 16}.", acts="cancel every", private=True)
    assert (len(bob.inbox), "only this date" in ann.last.text) == (1, True)


def test_a_cancellation_by_name_is_undone_by_a_reply(office, ann, three):
    ann.sends("Cancel {who:Cat}.", acts="cancel")
    ann.replies("Undo", acts="keep", private=True)
    assert office.booking.start == ann.at("2027-03-09 15:00")


def test_a_whole_day_is_listed_first_and_can_be_put_back(office, ann, bob, cat, three):
    ann.sends("Cancel everything on {p:Tuesday}.", acts="cancel every")
    question = ann.last
    assert (cancelled(office), question.text.count("\n- "), question.options) == ([], 2, [])
    ann.replies("Yes")
    assert cancelled(office) == ["Budget review", "Design review"]
    ann.replies("Undo", acts="keep", answering=next(letter for letter in ann.inbox if "“undo”" in letter.text))
    assert (bob.last.method, cat.last.method) == ("REQUEST", "REQUEST")
    ann.replies("Yes", answering=question)
    assert (bob.last.method, cat.last.method) == ("REQUEST", "REQUEST")


@pytest.mark.parametrize(
    ("answer", "acts", "manner"),
    [
        ("No", "reject", {}),
        ("Maybe.", "tentative", {}),
        ("Yes, except {who:Cat}.", "accept cancel", {}),
        ("Yes", "accept:0.55", {}),
        ("Yes", "accept", {"dmarc": "none"}),
    ],
)
def test_nothing_but_a_plain_verified_yes_cancels_a_day(office, ann, three, answer, acts, manner):
    ann.sends("Cancel everything on {p:Tuesday}.", acts="cancel every")
    letters = len(ann.inbox)
    ann.replies(answer, acts=acts, **manner)
    assert (cancelled(office), len(ann.inbox)) == ([], letters + 1)


def test_an_exception_shortens_the_list(office, ann, three):
    ann.sends("Cancel everything on {p:Tuesday}.", acts="cancel every")
    ann.replies("All but {who:Cat}.", acts="accept keep")
    ann.replies("Yes")
    assert cancelled(office) == ["Budget review"]


def test_a_meeting_that_moved_since_the_question_is_spared(office, ann, three):
    ann.sends("Cancel everything on {p:Tuesday}.", acts="cancel every")
    question = ann.last
    ann.sends("Move {who:Cat} to {a:March 12 at 3pm}.", acts="move times")
    ann.replies("Yes", answering=question)
    assert cancelled(office) == ["Budget review"]


def test_a_day_is_moved_to_other_days(ann, bob, cat, three):
    ann.sends("Move everything on {p:Tuesday}.", acts="move every")
    ann.replies("Yes")
    assert [(len(guest.last.options), 9 in [o.day for o in guest.last.options]) for guest in (bob, cat)] == [
        (3, False)
    ] * 2


@pytest.mark.parametrize("acts", ["cancel every", "cancel"])
def test_a_day_takes_only_its_date_from_a_series(office, ann, bob, book, acts):
    book(bob, "Weekly sync", "every Tuesday at 10am", "book repeat")
    ann.sends("Cancel {p:March 16}.", acts=acts)
    ann.replies("Yes")
    assert (cancelled(office), "off on Tuesday, March 16" in bob.last.text) == ([], True)


def test_nobody_names_anothers_meeting(office, ann, bob, three):
    dan = office.user("Dan Fox <dan@acme.example>")
    dan.sends("Cancel {who:Cat}.", acts="cancel")
    bob.sends("Cancel the {about:design review}.", acts="cancel")
    bob.replies("Cancel the {about:design review}.", acts="cancel", private=True, answering=bob.last)
    assert (cancelled(office), "Design" in dan.last.text) == ([], False)


@pytest.mark.parametrize(
    ("words", "sent"),
    [
        ("Tell Bob that I'll be late.\n\nHe won't like it.", "> I'll be late.\n\nSherlock"),
        ("Can you ask Bob to bring his laptop?", "> Please bring your laptop\n"),
    ],
)
@pytest.mark.parametrize("in_thread", [True, False])
def test_a_message_reaches_a_guest_only_after_a_yes_to_its_words(ann, bob, book, words, sent, in_thread):
    book(bob, "Plan", "Friday at 2pm")
    ann.replies(words, private=True, acts="question") if in_thread else ann.sends(words, acts="question")
    assert (sent in ann.last.text, len(bob.inbox)) == (True, 1)
    ann.replies("Yes")
    assert (sent in bob.last.text, bob.last.subject) == (True, "Re: Plan")


def test_a_message_that_is_refused_or_for_no_guest_is_not_sent(ann, bob, book):
    book(bob, "Plan", "Friday at 2pm")
    ann.replies("Tell Bob he is wrong.", private=True, acts="question")
    ann.replies("No")
    ann.replies("Tell Zoe that Bob is wrong.", acts="question")
    ann.replies("Yes")
    assert len(bob.inbox) == 1


def test_an_order_by_name_keeps_what_its_time_only_implies(ann, bob, book):
    book(bob, "Plan", "Friday at 10am")
    ann.sends("Move my call with {who:Bob} to {a:Thursday}, class lets out at {a>:2}.", acts="move times")
    assert [option.hour >= 14 for option in bob.last.options] == [True] * 3
