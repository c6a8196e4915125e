"""The table of who may do what, by how sure the reader is, and the questions that it leads to."""

import pytest

from sherlock.scheduling.policy import TABLE

LINK = "https://meet.example/board-7"


def sent_to(office, since):
    return sorted({email.partition("@")[0] for letter in office.letters[since:] for email in letter.to + letter.cc})


def test_no_two_rows_decide_the_same_case():
    cases = [(row.writer, stage, effect) for row in TABLE for stage in row.stages for effect in row.effects]
    assert len(cases) == len(set(cases))


@pytest.fixture
def three(office, ann, bob, cat):
    """Ann, Bob and Cat meet for an hour on Tuesday, March 9 at 11."""
    ann.sends("Sherlock, we agreed {a:March 9 at 11} for {d:an hour}.", to=[bob, cat], acts="book length")
    return office.booking


CHANGES = [
    ("Cancel it.", "cancel", "cancel “Catch-up: Ann, Bob and Cat” for everyone?"),
    ("Move it to {a:March 12 at 2pm}.", "move", "to Friday, March 12 at 2:00 pm EST?"),
    ("Make it {d:20 minutes}.", "length", "20 minutes instead of an hour?"),
    ("Take {drop:Cat} off.", "people", "without Cat?"),
    ("Make it {r:weekly}.", "repeat", "repeat every week?"),
]


@pytest.mark.parametrize(("text", "kind", "question"), CHANGES)
@pytest.mark.parametrize("doubt", [":0.55", " tentative"])
def test_a_doubtful_or_hedged_change_waits_for_a_yes_in_private(office, ann, three, text, kind, question, doubt):
    ann.replies(text, acts=kind + doubt)
    assert (office.booking, sent_to(office, 1), question in ann.last.text) == (three, ["ann"], True)
    ann.replies("Yes")
    assert (office.booking != three, office.queue) == (True, [])


@pytest.mark.parametrize(("text", "kind", "_"), CHANGES)
def test_a_no_or_an_unlikely_change_leaves_the_event(office, ann, three, text, kind, _):
    ann.replies(text, acts=f"{kind}:0.25")
    assert sent_to(office, 1) == []
    ann.replies(f"Hmm. {text}", acts=f"{kind}:0.55")
    ann.replies("No")
    ann.replies("Yes")
    assert (office.booking, sent_to(office, 1), office.queue) == (three, ["ann"], [])


@pytest.mark.parametrize(
    ("text", "acts"),
    [*((text, kind) for text, kind, _ in CHANGES), ("It's in {l:Room 4}.", "place"), ("Go without me.", "absent")],
)
def test_a_sure_change_is_made_and_can_be_put_back(office, ann, bob, cat, three, text, acts):
    def terms():
        event = office.booking
        return event and (event.start, event.minutes, event.attendees, event.location, event.rrule, event.uid)

    first, invitation = terms(), bob.last
    ann.replies(text, acts=acts)
    assert terms() != first
    for _ in range(2):  # Said again, it doesn't undo the undoing.
        ann.replies("Put it back.", acts="keep", answering=invitation)
        assert (terms(), cat.last.method, office.constraints["status"]) == (first, "REQUEST", "booked")


def test_a_change_is_not_put_back_after_a_week_nor_against_the_words(office, ann, three):
    ann.replies("Move it to {a:March 19 at 2pm}.", acts="move")
    moved = office.booking
    ann.replies("Let's keep it on {a:March 19}.", acts="keep times")
    office.wait(days=8)
    ann.replies("Sherlock, put it back.", acts="keep")
    assert (office.booking, "I haven't changed anything" in ann.last.text) == (moved, True)


def test_putting_back_a_move_leaves_whom_a_guest_has_brought_in_since(office, ann, bob, three):
    pat = office.guest("Pat Kim <pat@example.org>")
    ann.replies("Move it to {a:March 12 at 2pm}.", acts="move")
    bob.replies("{add:Pat} will join.", add=[pat])
    ann.replies("Put it back.", acts="keep")
    assert (office.booking.start, pat.email in office.booking.attendees) == (three.start, True)


@pytest.mark.parametrize(("text", "acts"), [("Cancel it.", "cancel"), ("Stop.", "stop"), ("Drop {drop:Cat}.", None)])
def test_a_change_is_put_back_while_a_time_is_sought(office, ann, bob, cat, text, acts):
    ann.sends("Sherlock, find us time {a:next week}.", to=[bob, cat])
    ann.replies(text, acts=acts)
    ann.replies("Put it back.", acts="keep", private=True)
    for guest in (bob, cat):
        assert not office.booking
        guest.replies("1", answering=guest.last)
    assert len(office.booking.attendees) == 3


def test_keep_is_asked_about_where_it_may_mean_the_old_time_or_the_new(office, ann, bob, three):
    ann.replies("Move it to {a:March 12 at 2pm}.", acts="move")
    bob.replies("I can't do {u:March 12}.", acts="reject")
    ann.replies("Then put it back.", acts="keep")
    assert "back on Tuesday, March 9 at 11:00 am EST? Unless" in ann.last.text
    ann.replies("Yes")
    assert office.booking.start == three.start


@pytest.mark.parametrize(
    ("acts", "booked", "asked"),
    [
        ("accept", True, False),
        ("accept:0.5", False, True),
        ("accept tentative:0.45", False, True),
        ("accept:0.5 tentative", False, False),
    ],
)
def test_a_guests_yes_must_be_plain(office, bob, options, acts, booked, asked):
    bob.replies("{a:Tuesday} might do.", acts=acts)
    assert (bool(office.booking), "does Tuesday, March 9 at 11:00 am EST work" in bob.last.text) == (booked, asked)
    if asked:
        bob.replies("Yes")
        assert office.booking.start == options[1]


def test_a_reply_that_may_be_an_answer_goes_to_the_organizer(office, ann, bob, options):
    bob.replies("The usual, I suppose.", acts="accept:0.25")
    assert (office.booking, ann.last.to, "> The usual, I suppose." in ann.last.text) == (None, [ann.email], True)


def test_cancelling_something_on_another_day_is_asked_about(office, ann, three):
    ann.replies("Cancel {p:March 11}.", acts="cancel")
    assert (office.booking, "Shall I cancel" in ann.last.text) == (three, True)
    ann.replies("Yes")
    assert office.booking is None


def test_a_doubtful_move_and_booking_make_one_question(ann, three):
    ann.replies("Hmm, {a:March 12 at 2pm}.", acts="move:0.5 book:0.5")
    assert ann.last.text.count("March 12") == 1


@pytest.mark.parametrize(("acts", "booked"), [("book", True), ("book:0.5", False), ("book tentative", False)])
def test_a_first_mail_books_only_on_a_plain_order(office, ann, bob, acts, booked):
    ann.sends("Bob and I said {a:March 9 at 11}.", to=[bob], acts=acts)
    assert (bool(office.booking), bob.last.options) == (booked, [] if booked else [ann.at("2027-03-09 11:00")])


@pytest.mark.parametrize("acts", ["book:0.6", "book tentative"])
def test_a_no_to_booking_unasked_leaves_the_choice_with_the_guest(office, ann, bob, options, acts):
    ann.replies("Maybe just take {a:the first}.", acts=acts)
    assert "without waiting for answers?" in ann.last.text
    ann.replies("No")
    ann.replies("Try {a:March 12 at 2pm}.")
    assert (office.booking, bob.last.options) == (None, [ann.at("2027-03-12 14:00")])


@pytest.mark.parametrize(
    ("acts", "declined"), [("decline", True), ("decline:0.5", False), ("decline tentative", False)]
)
def test_a_refusal_to_meet_reaches_the_organizer_however_sure(office, ann, bob, options, acts, declined):
    bob.replies("I'd rather not meet.", acts=acts)
    assert ("> I'd rather not meet." in ann.last.text, ann.last.to) == (True, [ann.email])
    assert office.constraints["participants"][1]["declined"] == declined


@pytest.mark.parametrize(("chance", "shown", "asked"), [(0.9, True, False), (0.7, False, True), (0.4, False, False)])
def test_a_link_from_private_mail_reaches_guests_only_when_plainly_meant(
    office, ann, bob, options, chance, shown, asked
):
    ann.replies(f"For the board call afterwards, private: {{l:{LINK}}}", private=True, acts=f"place:{chance}")
    assert (LINK in ann.last.text) == asked
    ann.replies("And try {a:March 12} instead.")
    bob.replies("1", answering=bob.last)
    assert any(LINK in letter.message.as_string() for letter in bob.inbox) == shown
    assert office.booking.start.day == 12


def test_a_yes_does_only_what_its_question_names(office, ann, three):
    ann.replies(f"Hmm, {{a:March 12 at 2pm}}? {{l:{LINK}}}", private=True, acts="move:0.6 cancel:0.6 place:0.55")
    named = ["move " in ann.last.text, "cancel " in ann.last.text, LINK in ann.last.text]
    ann.replies("Yes")
    event = office.booking
    assert named == [bool(event) and event.start != three.start, not event, bool(event) and event.location == LINK]


def test_a_yes_to_a_time_confirms_no_earlier_cancellation(office, ann, bob, options):
    ann.replies("We may have to drop this.", acts="cancel tentative", private=True)
    bob.replies("How about {a:March 16 at 2pm}?", answering=bob.last)
    ann.replies("Yes")
    assert office.booking.start == ann.at("2027-03-16 14:00")


def test_an_open_question_about_cancelling_holds_up_no_booking(office, ann, bob, options):
    ann.replies("We may have to drop this.", acts="cancel tentative", private=True)
    bob.replies("2")
    assert office.booking.start == options[1]


def test_each_of_two_open_questions_gets_its_own_answer(office, ann, bob, cat, three):
    bob.replies("Could we make it {d:90 minutes}?", private=True)
    longer = ann.last
    cat.replies("I won't be coming.", acts="decline", private=True)
    without = ann.last
    ann.replies("No", answering=without)
    ann.replies("Yes", answering=longer)
    assert (office.booking.minutes, office.booking.attendees) == (90, three.attendees)


@pytest.mark.parametrize(("text", "acts"), [("Could it be {d:2 hours}?", None), ("I won't be coming.", "decline")])
def test_other_times_from_the_organizer_grant_no_guests_wish(office, ann, bob, cat, text, acts):
    ann.sends("Sherlock, find us time {a:next week}.", to=[bob, cat])
    bob.replies(text, acts=acts)
    ann.replies("Try {a:March 16}.")
    assert (office.constraints["duration_minutes"], bob.last.options[0].day) == (30, 16)


def test_the_organizer_who_cannot_make_it_is_asked_and_can_answer(ann, bob, booked):
    ann.replies("I can't do {u:March 9} any more.")
    assert "Shall I look for a new time" in ann.last.text
    ann.replies("Yes")
    assert [option.day != 9 for option in bob.last.options] == [True] * 3


def test_a_guest_who_comes_back_ends_the_question(office, ann, bob, booked):
    bob.rsvps("declined")
    question = ann.last
    bob.rsvps("accepted")
    assert "Bob can make “Budget” after all" in ann.last.text
    ann.replies("Yes", answering=question)
    assert office.booking == booked


def test_a_new_time_after_a_clash_is_not_forced_but_the_same_one_can_be(office, ann, bob):
    ann.busy("2027-03-09 09:00", "2027-03-09 17:00")
    ann.sends("Sherlock, send the invitation for {a:March 9 at 11}.", to=[bob], acts="book")
    ann.replies("Book {a:March 9 at 3pm} then.", acts="book")
    assert not office.booking
    ann.replies("Book it anyway.", acts="book")
    assert office.booking.start == ann.at("2027-03-09 15:00")


def test_a_second_order_to_move_is_carried_out_too(office, ann, booked):
    ann.busy("2027-03-12 14:00", "2027-03-12 15:00")
    for hour in (2, 4):
        ann.replies(f"Move it to {{a:March 12 at {hour}pm}}.", acts="move")
    assert office.booking.start == ann.at("2027-03-12 16:00")


@pytest.mark.parametrize(
    ("text", "acts", "day"), [("Cancel it.", "cancel", None), ("Make it {a:March 12 at 2pm}.", "move", 12)]
)
def test_orders_count_after_a_stop(office, ann, booked, text, acts, day):
    ann.replies("Sherlock, stop.", acts="stop")
    ann.replies(text, acts=acts)
    assert (office.booking and office.booking.start.day) == day


def test_a_request_that_is_in_doubt_can_be_dropped(office, ann, bob):
    ann.sends("Sherlock, {a:Tuesday March 10} please.", to=[bob])
    assert "Did you mean" in ann.last.text
    ann.replies("Never mind.", acts="cancel")
    assert ("I've dropped" in ann.last.text, bob.inbox, office.queue) == (True, [], [])


@pytest.mark.parametrize("text", ["Let's say {a:45?}", "How about {a:Thursday the 12th at 3}?", "{a:Blursday} then"])
def test_a_question_shows_no_diagnostic(office, bob, options, text):
    bob.replies(text, acts="times")
    assert bob.last.text.startswith("Hi Bob,\n\nI'd like to be sure I have the time right. ")
    assert "“" not in bob.last.text


def test_an_order_to_book_is_no_yes_to_cancelling(office, ann, options):
    ann.replies("We may have to drop this.", acts="cancel tentative", private=True)
    ann.replies("Actually, just book it.", acts="book")
    assert office.booking.start == options[0]


def test_a_refusal_of_every_option_answers_the_question_which(bob, options):
    bob.replies("Sounds good!", acts="accept")
    bob.replies("Oh, {u:none of those}, sorry.")
    assert (len(bob.last.options), set(bob.last.options) & set(options)) == (3, set())


@pytest.mark.parametrize("kind", ["book", "move"])
def test_a_doubtful_order_to_book_what_was_cancelled_says_that_nothing_stands(office, ann, three, kind):
    ann.replies("Cancel it.", acts="cancel")
    ann.replies("Put it on {a:March 12 at 2pm}.", acts=f"{kind}:0.55")
    assert "book it for Friday, March 12 at 2:00 pm EST? Unless you say yes, it stays cancelled." in ann.last.text
    ann.replies("Yes")
    assert office.booking.start == ann.at("2027-03-12 14:00")
