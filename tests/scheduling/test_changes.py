"""After the booking: moving, cancelling, stopping, and answers to the invitation."""

import pytest


def test_the_organizer_moves_the_meeting(office, ann, booked):
    ann.replies("Sherlock, move this to {a:Friday March 12 at 2pm}.", intent="move")
    assert (office.booking.start, office.booking.uid) == (ann.at("2027-03-12 14:00"), booked.uid)
    assert office.booking.sequence > booked.sequence


def test_a_move_by_an_hour_leans_on_the_booking(office, ann, booked):
    ann.replies("Sherlock, push it back {a:an hour}.", intent="move", quote=False)
    assert (office.booking.start - booked.start).total_seconds() == 3600


def test_the_event_stays_until_a_new_time_is_agreed(office, ann, bob, booked):
    ann.replies("Sherlock, we need to reschedule. Try {a:March 16}.", intent="move")
    assert office.booking == booked
    chosen = bob.last.options[0]
    bob.replies("1")
    assert (office.booking.start, chosen.day) == (chosen, 16)


def test_a_move_onto_a_busy_time_is_refused(office, ann, booked):
    ann.busy("2027-03-12 14:00", "2027-03-12 15:00")
    ann.replies("Sherlock, move this to {a:Friday March 12 at 2pm}.", intent="move")
    assert office.booking == booked
    assert "your calendar is busy" in ann.last.text
    ann.replies("Keep the original time then.", intent="none")
    assert office.constraints["status"] == "booked"


def test_the_organizer_cancels(office, ann, bob, booked):
    ann.replies("Sherlock, please cancel this.", intent="none")
    assert (bob.last.method, bob.last.event["UID"], bob.last.event.sequence) == ("CANCEL", booked.uid, 1)
    assert office.constraints["status"] == "cancelled"
    ann.sends("Sherlock, {a:March 9 at 11am} please.", to=[bob])
    assert bob.last.options == [booked.start]


def test_cancelling_before_the_booking_ends_the_reminders(office, ann, bob, options):
    ann.replies("We no longer need this meeting.", intent="cancel")
    office.wait(days=10)
    assert ["called off" in letter.text for letter in bob.inbox] == [False, True]


def test_stop(office, ann, bob, options):
    ann.replies("Sherlock, stop.", intent="cancel")
    bob.replies("2", answering=bob.last)
    office.wait(days=10)
    assert (len(bob.inbox), office.booking) == (1, None)


def test_stop_leaves_the_booking(office, ann, booked):
    ann.replies("Sherlock, stop.", intent="cancel")
    assert (office.booking, office.constraints["status"]) == (booked, "booked")


def test_a_guests_cancel_is_a_decline(office, ann, bob, booked):
    bob.replies("Sherlock, cancel this meeting.", intent="cancel")
    assert (office.booking, office.constraints["status"]) == (booked, "booked")
    assert "Bob has declined" in ann.last.text


@pytest.mark.parametrize(("answer", "moved"), [("Yes, fine.", True), ("No, sorry.", False)])
def test_a_guests_move_is_a_request(office, ann, bob, booked, answer, moved):
    bob.replies("Can we move it to {a:Friday March 12 at 2pm}?", intent="move")
    assert office.booking == booked
    ann.replies(answer, intent="fix" if moved else "cancel")
    assert office.booking.start == (ann.at("2027-03-12 14:00") if moved else booked.start)
    assert ("has moved" if moved else "stays on") in bob.last.text


def test_a_guest_who_corrects_their_pick_asks_for_a_move(office, ann, bob, booked):
    bob.replies("Sorry, I meant option 3.", answering=bob.inbox[0], intent="fix")
    assert "Bob asks to move “Budget” to Thursday, March 11 at 1:00 pm" in ann.last.text


def test_chat_after_the_booking_changes_nothing(office, ann, bob, booked):
    letters = len(office.letters)
    bob.replies("Thanks, see you {a:Tuesday at 11}!", intent="fix", review="Low confidence.")
    ann.replies("Great, thanks both.", intent="none")
    assert (len(office.letters), office.queue) == (letters, [])


def test_length_place_and_people_can_change(office, ann, cat, booked):
    ann.replies("Sherlock, make it {d:an hour}.")
    assert (office.booking.start, office.booking.minutes) == (booked.start, 60)
    ann.replies("Adding Cat. Let's meet in Room 4B.", add=[cat], intent="none")
    assert (cat.last.method, office.booking.location, office.booking.sequence) == ("REQUEST", "Room 4B", 2)
    ann.replies("Sherlock, please remove Cat.", private=True, intent="cancel")
    assert (cat.last.method, cat.email in office.booking.attendees) == ("CANCEL", False)


def test_a_follow_up_is_a_new_meeting(office, ann, bob, booked):
    ann.replies("Sherlock, also set up a follow-up on {a:March 18}.")
    bob.replies("1")
    assert office.meetings == 2
    assert office.booking.uid != booked.uid


def test_answers_to_the_invitation_are_recorded(office, ann, bob, booked):
    first = bob.last
    bob.rsvps("accepted", headers={"Auto-Submitted": "auto-replied"})
    assert office.constraints["participants"][1]["response"] == "accepted"
    ann.replies("Sherlock, move this to {a:Friday March 12 at 2pm}.", intent="move")
    bob.rsvps("declined", answering=first)
    assert office.constraints["participants"][1]["response"] is None
    bob.rsvps("declined")
    assert "Bob has declined" in ann.last.text


def test_two_threads_cannot_take_one_slot(office, bob, cat):
    dan = office.user("dan@acme.example", calendar=None)
    for guest in (bob, cat):
        dan.sends("Sherlock, {a:March 9 at 10am} please.", to=[guest])
    bob.replies("Yes", intent="fix")
    cat.replies("Yes", intent="fix")
    assert [letter.to for letter in office.letters if letter.method] == [[dan.email, bob.email]]
    assert "your calendar is busy" in dan.last.text


@pytest.mark.parametrize(
    ("to", "reply", "start"),
    [
        ("March 16", "{a:Same time} works", "2027-03-16 11:00"),
        ("March 18", "Yes, same time works", "2027-03-18 11:00"),
        ("the week of March 15", "{a:Same time} works", "2027-03-16 11:00"),
        ("the week of March 15", "{a:Same time Wednesday} works.", "2027-03-17 11:00"),
        ("the week of March 15", "Option 3, at the {a:same time}.", "2027-03-09 11:00"),
    ],
)
def test_the_same_time_during_a_move_is_the_old_hour(office, ann, bob, booked, to, reply, start):
    ann.busy("2027-03-16 09:00", "2027-03-16 10:00")
    ann.replies(f"Sherlock, we need to reschedule to {{a:{to}}}.", intent="move")
    bob.replies(reply, intent="fix")
    assert office.booking.start == ann.at(start)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Please don't cancel it.", "cancel"),
        ("Sherlock, cancel it, unless Bob has the figures.", "cancel"),
        ("Scrap that. I can't do {u:Friday}.", "propose"),
        ("Move it to {a:March 12 at 2pm} if Bob agrees.", "move"),
    ],
)
def test_words_that_are_no_order_leave_the_event(office, ann, booked, text, intent):
    ann.replies(text, intent=intent)
    assert office.booking == booked


def test_a_courteous_if_is_no_condition(office, ann, booked):
    ann.replies("Sherlock, cancel it. Bob, call me if you need anything.", intent="cancel")
    assert office.booking is None


@pytest.mark.parametrize(
    ("text", "status"), [("Cancel that, keep the original time.", "booked"), ("I can't keep the old time.", "proposed")]
)
def test_calling_off_a_move(office, ann, booked, text, status):
    ann.replies("Sherlock, reschedule to {a:March 16}.", intent="move")
    ann.replies(text, intent="none")
    assert (office.booking, office.constraints["status"]) == (booked, status)


def test_a_yes_to_a_guest_confirms_no_cancellation(office, ann, bob, booked):
    ann.replies("We may have to drop this.", intent="cancel", review="Unclear.")
    question, chat = ann.last, bob.replies("Shall I bring the figures?", intent="none")
    ann.replies("Sounds good.", intent="none", answering=chat)
    assert office.booking == booked
    ann.replies("Yes", intent="fix", answering=question)
    assert office.booking is None
