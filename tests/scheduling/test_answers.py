"""Every mail that is owed an answer gets one, and no machine gets them for good."""

import pytest

from sherlock.scheduling.letters.addressing import MOST_ANSWERS
from tests.support.office import Office
from tests.support.service import outside_scheduler

REQUEST = "Sherlock, find us {d:30 minutes} {a:next week}."
HOURS = "Thanks for writing. I'm away {u:March 8}. Our desk is open {a:Monday to Friday, 9am to 5pm}."


def test_what_the_assistant_knows_is_answered(office, ann, bob):
    ann.sends("Sherlock, find us {d:45 minutes} {a:next week} in {l:Room 4}.", to=[bob])
    bob.replies("How long is it, and where?", acts="details")
    assert ("45 minutes, with Ann" in bob.last.text, "Where: Room 4" in bob.last.text) == (True, True)
    assert not office.booking


@pytest.mark.parametrize(
    ("text", "acts"), [("Will legal attend {a:Tuesday}?", "question"), ("Pick from https://cal.example/bob", "link")]
)
def test_anything_else_goes_to_the_organizer_and_books_nothing(office, ann, bob, options, text, acts):
    mail = bob.replies(text, acts=acts, private=True)
    assert f"> {mail.get_content().splitlines()[0]}" in ann.last.text
    assert (office.booking, "passed that on to Ann" in bob.last.text) == (None, True)


def test_a_question_beside_a_yes_is_passed_on_with_the_booking(office, ann, bob, options):
    bob.replies("{a:The second one}. Is there parking?", acts="accept question")
    assert (office.booking.start, "Is there parking?" in ann.inbox[-2].text) == (options[1], True)


def test_a_guest_who_only_asks_for_other_options_gets_them(bob, options):
    bob.replies("Could you send some others?", acts="reject")
    assert (len(bob.last.options), set(bob.last.options) & set(options)) == (3, set())


def test_a_guests_times_count_while_the_request_is_in_doubt(ann, bob):
    request = ann.sends(REQUEST, to=[bob], review="Unclear.")
    question = ann.last
    bob.replies("Not {u:March 8}, please.", answering=request)
    ann.replies("Yes", answering=question)
    assert bob.last.options[0].day == 9


@pytest.mark.parametrize(
    ("text", "acts", "words"),
    [
        ("What can you do?", "help", "I find, book, move and cancel meetings."),
        ("Order me a taxi.", "question", "that isn't something I can do"),
        ("Cancel it.", "cancel", "no meeting on record"),
        ("Some notes to self.", "chat", "wasn't sure what you'd like"),
    ],
)
def test_a_users_mail_to_the_assistant_is_answered_and_invents_no_meeting(office, ann, text, acts, words):
    ann.sends(text, acts=acts)
    ann.replies("Thanks!", acts="chat")
    assert ([words in letter.text for letter in office.letters], office.meetings, office.queue) == ([True], 0, [])


@pytest.mark.parametrize("last", ["chat", "stop", "cancel"])
@pytest.mark.parametrize("acts", ["chat", "question", "details", "nudge", "cancel", "keep", "stop", "place"])
def test_private_mail_about_a_meeting_is_always_answered(office, ann, booked, last, acts):
    ann.replies("First this.", acts=last)
    mail = ann.replies("And now this.", acts=acts, private=True)
    assert ann.last.message["In-Reply-To"] == mail["Message-ID"]


def test_the_organizer_is_answered_past_the_cap(office, ann, bob, options):
    for day in range(1, 24):
        bob.replies(f"I'm out {{u:April {day}}}.", answering=bob.last)
    ann.replies("Any news?", acts="details", private=True)
    assert "waiting to hear from Bob" in ann.last.text


def test_with_an_outside_scheduler_such_a_request_is_held_with_its_reason(tmp_path):
    with outside_scheduler() as scheduler, Office(tmp_path, marked=True, **scheduler.settings) as office:
        office.user("ann@acme.example").sends("What can you do?", acts="help")
        assert (["sends no answer" in entry.reason for entry in office.queue], office.letters) == ([True], [])


@pytest.mark.parametrize("marks", [{"acts": "auto times"}, {"headers": {"Auto-Submitted": "auto-replied"}}])
@pytest.mark.parametrize("review", [None, "Unclear."])
def test_an_auto_replys_absence_counts_but_not_its_hours_and_it_gets_no_answer(office, bob, options, marks, review):
    bob.replies(HOURS, private=True, review=review, **marks)
    theirs = office.constraints["participants"][1]
    assert (theirs["available"], [window["start"][:10] for window in theirs["unavailable"]]) == ([], ["2027-03-08"])
    assert (len(office.letters), office.booking, office.queue) == (1, None, [])


def test_an_absence_that_leaves_no_option_brings_others_once(office, ann, bob):
    ann.sends("Sherlock, find us time.", to=[bob])
    for _ in range(2):
        bob.replies("I'm away {u:until March 12}.", acts="auto", private=True)
    assert (len(bob.inbox), min(bob.last.options) >= bob.at("2027-03-12")) == (2, True)


def answer_every_letter(person, write):
    for count in range(30):
        before = len(person.inbox)
        write(count)
        if len(person.inbox) == before:
            return


@pytest.mark.parametrize("acts", ["chat", "question", "details", "times", "accept", "decline:0.5", "link", "stop"])
def test_an_auto_responder_that_nothing_marks_soon_gets_no_more_mail(office, bob, options, acts):
    text = "We have your mail. Closed on {u:April 2}." if acts == "times" else "We have your mail."
    answer_every_letter(bob, lambda _: bob.replies(text, acts=acts, private=True, answering=bob.last))
    assert len(office.letters) <= 6


@pytest.mark.parametrize("acts", ["chat", "question", "details", "accept"])
def test_so_does_one_whose_words_change(bob, options, acts):
    answer_every_letter(bob, lambda n: bob.replies(f"Ticket {n}x.", acts=acts, private=True, answering=bob.last))
    assert len(bob.inbox) <= 1 + MOST_ANSWERS


@pytest.mark.parametrize("in_a_meeting", [False, True])
def test_and_so_does_a_users_own(request, office, ann, in_a_meeting):
    request.getfixturevalue("booked") if in_a_meeting else ann.sends("Help?", acts="help")
    before = len(office.letters)
    answer_every_letter(ann, lambda _: ann.replies("We have your mail.", acts="question", private=True))
    assert len(office.letters) - before == 2


def test_another_sherlock_on_the_thread_is_no_guest(office, ann, bob):
    other = office.guest("Sherlock <sherlock@example.org>")
    request = ann.sends(REQUEST, to=[bob], cc=[other])
    letter = bob.last
    other.replies("How about {a:March 12 at 3pm}?", answering=request, headers={"Auto-Submitted": "auto-replied"})
    bob.replies("2", answering=letter, add=[other])
    assert (office.booking.start, office.booking.attendees) == (letter.options[1], [ann.email, bob.email])
    assert (other.inbox, len(office.letters), office.queue) == ([], 2, [])


def test_the_organizer_hears_of_a_reply_that_cannot_be_read_and_its_writer_is_not_chased(office, ann, bob, options):
    mail = bob.replies("2", unseen=True)
    mail.replace_header("Content-Type", 'application/pkcs7-mime; smime-type="enveloped-data"')
    office.post(mail)
    assert f"from {bob.email}, because I couldn't read it" in ann.last.text
    office.wait(days=4)
    assert len(bob.inbox) == 1


def test_a_reply_with_more_times_than_can_be_worked_out_is_refused_and_reported(office, ann, bob, options, monkeypatch):
    monkeypatch.setattr("sherlock.reading.compose.resolving.hours.MOST_WINDOWS", 100)
    bob.replies("Never {u:at 3pm on weekdays}, nor {u:at 4pm on weekdays}.")
    (refused,) = office.queue
    assert (refused.cause, "100 stretches of time" in refused.reason) == ("unreadable", True)
    assert f"from {bob.email}, because I couldn't read it" in ann.last.text
    office.wait(days=3)
    assert len(bob.inbox) == 1


@pytest.mark.parametrize("acts", ["question:0.25", "cancel:0.25 keep", "move:0.25 times"])
@pytest.mark.parametrize("copied", [True, False])
def test_a_faint_wish_about_a_booking_is_shown_to_an_organizer_who_missed_it(office, ann, bob, booked, acts, copied):
    sent = len(ann.inbox)
    bob.replies("I assume {a:Tuesday} is all we need?", acts=acts, private=not copied)
    assert ["> I assume" in letter.text for letter in ann.inbox[sent:]] == [True] * (not copied)
    assert office.booking == booked


def test_thanks_for_a_booking_are_not_passed_on(ann, bob, booked):
    sent = len(ann.inbox)
    bob.replies("Great, see you {a:Tuesday}!", acts="accept question:0.25", private=True)
    assert len(ann.inbox) == sent
