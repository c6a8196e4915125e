from zoneinfo import ZoneInfo

import pytest

from tests.support.office import Office

REQUEST = "Sherlock, find us {d:30 minutes} {a:next week}."


def test_the_first_letter(office, ann, bob, options):
    assert bob.last.text == (
        "Hi Bob,\n\nAnn has asked me to find 30 minutes for “Budget”. Would one of these work?\n\n"
        "1. Monday, March 8 at 9:00 am EST\n2. Tuesday, March 9 at 11:00 am EST\n"
        "3. Thursday, March 11 at 1:00 pm EST\n\n"
        "Just reply with the one you'd like, or tell me what would suit you better. "
        "If you're in another time zone, let me know.\n\nSherlock\n"
    )
    assert (bob.last.to, bob.last.cc, bob.last.subject) == ([bob.email], [ann.email], "Re: Budget")
    assert bob.last.message["In-Reply-To"] == office.mails[0]["Message-ID"]
    assert office.constraints["status"] == "proposed"


@pytest.mark.parametrize(
    ("reply", "index"),
    [
        ("2", 1),
        ("{a:The last one}, please.", 2),
        ("{a:Tuesday} works", 1),
        ("{a:Any of those}", 0),
        ("{a:Any of those} except {u:Monday}.", 1),
        ("{a:1pm} is good", 2),
        ("I can only do {a:Thursday}.", 2),
    ],
)
def test_a_pick_books(office, ann, bob, options, reply, index):
    bob.replies(reply, acts="accept reject" if "{u:" in reply else "accept")
    assert office.booking.start == options[index]
    assert office.booking.attendees == [ann.email, bob.email]
    assert office.constraints["status"] == "booked"


def test_a_refusal_brings_other_options(office, bob, options):
    bob.replies("{u:None of those} work, sorry.")
    assert len(bob.last.options) == 3
    assert not set(bob.last.options) & set(options)
    assert not office.booking


def test_a_counter_proposal_that_the_calendar_allows_is_booked(office, bob, options):
    bob.replies("{u:None of those}. How about {a:Friday March 12 at 3pm}?", acts="reject times")
    assert office.booking.start == bob.at("2027-03-12 15:00")


@pytest.mark.parametrize("wanted", ["Friday March 12 at 3pm", "Wednesday March 10 at 3pm"])
def test_a_counter_proposal_that_cannot_be_had_brings_options(office, ann, bob, options, wanted):
    ann.busy("2027-03-12 14:00", "2027-03-12 16:00", "Dentist")
    bob.replies(f"How about {{a:{wanted}}}?")
    assert "isn't available" in bob.last.text
    assert "Dentist" not in office.transcript
    chosen = bob.last.options[0]
    bob.replies("1")
    assert office.booking.start == chosen


def test_a_counter_proposal_outside_the_request_goes_to_the_organizer(office, ann, bob, options):
    bob.replies("How about {a:March 16 at 2pm}?")
    assert "check with Ann" in bob.last.text
    assert "Bob would like to meet outside the times you gave" in ann.last.text
    assert ann.last.options == [ann.at("2027-03-16 14:00")]
    ann.replies("1")
    assert office.booking.start == ann.at("2027-03-16 14:00")


def test_the_organizers_hours_go_along_to_the_days_that_a_guest_suggests(ann, bob):
    ann.sends("Sherlock, find us a time {a:next week}, {a:after 1}.", to=[bob])
    bob.replies("What about {a:March 15} or {a:March 16}?")
    assert [(time.day in (15, 16), time.hour >= 13) for time in ann.last.options] == [(True, True)] * 3


def test_the_one_start_that_is_excepted_from_an_absence_has_room_for_the_whole_meeting(office, ann, bob):
    ann.sends("Sherlock, find us {d:an hour} {a:next week}.", to=[bob])
    bob.replies("I'm in court {u:all next week}, except {a:Friday March 12 at 10:45am}.", acts="reject times")
    assert office.booking.start == ann.at("2027-03-12 10:45")


def test_a_new_constraint_brings_options_within_it(office, bob, options):
    bob.replies("I can only do {a:Friday March 12 in the afternoon}.")
    assert [(time.day, time.hour >= 12) for time in bob.last.options] == [(12, True)] * 3


def test_everyone_must_accept(office, ann, bob, cat):
    ann.sends(REQUEST, to=[bob, cat])
    letter = bob.last
    bob.replies("{a:2} or {a:3}")
    assert not office.booking
    assert len(office.letters) == 1
    cat.replies("{a:1} or {a:3}", answering=letter)
    assert office.booking.start == letter.options[2]


def test_different_picks_are_reconciled(office, ann, bob, cat):
    ann.sends(REQUEST, to=[bob, cat])
    first = bob.last.options
    bob.replies("1")
    cat.replies("2")
    assert set(first[:2]) <= set(bob.last.options)
    bob.replies(f"{{a:{bob.last.options.index(first[1]) + 1}}} works too", acts="accept also")
    assert office.booking.start == first[1]


def test_guests_with_no_day_in_common_go_to_the_organizer(office, ann, bob, cat):
    ann.sends(REQUEST, to=[bob, cat])
    letter = bob.last
    bob.replies("I can only do {a:Monday}.")
    cat.replies("I can only do {a:Tuesday}.", answering=letter)
    assert "both the times Bob gave and the times Cat gave" in ann.last.text
    assert (len(bob.inbox), office.constraints["state"]) == (1, "conflict")


def test_a_number_means_the_list_that_was_answered(office, ann, bob, cat):
    ann.sends(REQUEST, to=[bob, cat])
    letter = cat.last
    bob.replies("I'm out {u:Monday}.")
    assert bob.last.options[1] != letter.options[1]
    cat.replies("2", answering=letter)
    assert office.constraints["participants"][2]["available"][0]["start"] == letter.options[1].isoformat()


def test_a_bare_yes_to_several_options_is_asked_about(office, bob, options):
    bob.replies("Sounds good!", acts="accept")
    assert "Which of the times" in bob.last.text
    bob.replies("3")
    assert office.booking.start == options[2]
    assert not office.queue


def test_putting_off_the_answer_accepts_nothing(office, bob, options):
    bob.replies("All good, I'll check my diary and get back to you.", acts="tentative")
    assert (office.booking, len(bob.inbox), office.queue) == (None, 1, [])


def test_an_organizer_without_a_calendar_is_asked(office, bob):
    dan = office.user("Dan Wu <dan@acme.example>", calendar=None)
    dan.sends(REQUEST, to=[bob])
    letter = dan.last
    assert set(letter.to) == {dan.email, bob.email}
    bob.replies("2")
    assert not office.booking
    dan.replies("Works for me", acts="accept")
    assert office.booking.start == letter.options[1]


def test_each_reader_sees_their_own_zone(office, ann):
    eve = office.user("Eve Hart <eve@acme.example>", "Europe/London")
    ann.sends(REQUEST, to=[eve])
    assert "at 14:00 GMT" in eve.last.text
    assert "at 9:00 am EST" in ann.last.text
    assert eve.last.options == ann.last.options


def test_a_guests_zone_is_taken_from_their_words(office, ann):
    fay = office.guest("fay@example.org", "Europe/Berlin")
    ann.sends(REQUEST, to=[fay])
    fay.replies("I'm based in {z:Berlin}. {u:None of those}, I'm afraid.")
    assert "CET" in fay.last.text
    assert [time.astimezone(ZoneInfo("Europe/Berlin")).hour < 17 for time in fay.last.options] == [True] * 3


def test_no_fit_tells_the_organizer_and_an_alternative_goes_on(office, ann, bob):
    ann.busy("2027-03-09 08:00", "2027-03-09 18:00", "Interview at Globex")
    ann.sends("Sherlock, find us time on {a:March 9}.", to=[bob])
    assert not bob.inbox
    assert "your calendar" in ann.last.text
    assert "Globex" not in ann.last.text
    chosen = ann.last.options[0]
    assert [time.day for time in ann.last.options] == [8, 10, 11]
    ann.replies("1")
    assert bob.last.options == [chosen]
    bob.replies("Yes, that works.", acts="accept")
    assert office.booking.start == chosen


def test_the_organizer_can_put_a_time_to_a_guest_whose_offer_does_not_fit(office, ann, bob, options):
    bob.replies("I can only do {a:Wednesday March 10}.")
    assert "the times Bob gave" in ann.last.text
    chosen = ann.last.options[0]
    ann.replies("{a:Option 1}")
    assert bob.last.options == [chosen]


@pytest.mark.parametrize(("words", "day", "hours"), [("Thursday at 7pm", 4, {19}), ("Saturday", 6, set(range(9, 17)))])
def test_a_named_time_beats_working_hours(ann, bob, words, day, hours):
    ann.sends(f"Sherlock, set us up for {{a:{words}}}.", to=[bob])
    assert bob.last.options
    assert all(time.day == day and time.hour in hours for time in bob.last.options)


def test_a_guest_cannot_book_the_organizers_night(office, ann, bob, options):
    bob.replies("How about {a:March 9 at 3am}?")
    assert not office.booking
    assert ann.last.to == [ann.email]


def test_a_time_taken_meanwhile_is_not_booked(office, ann, bob, options):
    ann.busy("2027-03-09 11:00", "2027-03-09 12:00")
    bob.replies("2")
    assert not office.booking
    assert options[1] not in bob.last.options


def test_a_time_that_has_passed_is_not_booked(tmp_path):
    with Office(tmp_path, marked=True, delivers=False) as office:
        ann, bob = office.user("ann@acme.example"), office.guest("bob@example.org")
        ann.sends(REQUEST, to=[bob])
        office.wait(days=7)
        assert len(office.letters) == 1  # Mail that was only left in a folder starts no reminders.
        bob.replies("1")
        assert "passed" in bob.last.text
        assert min(bob.last.options) > office.now


def test_two_reminders_and_then_the_organizer_is_told(office, ann, bob, cat):
    ann.sends("Sherlock, find us time {a:in April}.", to=[bob, cat])
    cat.replies("{a:Any of those}")
    office.wait(days=20)
    assert ["reminder" in letter.text for letter in bob.inbox] == [False, True, True]
    assert len(cat.inbox) == 1
    assert "no answer from Bob" in ann.last.text
    ann.replies("Go ahead without {optional:Bob}.")
    assert office.booking.optional == [bob.email]


def test_the_organizer_can_insist(office, ann, options):
    ann.replies("Sherlock, just book it.", acts="book")
    assert office.booking.start == options[0]


def test_mail_is_capped(office, ann, bob, options):
    for day in range(1, 24):
        bob.replies(f"I'm out {{u:April {day}}}.", answering=bob.last)
    assert (len(office.letters), office.letters[-1].to) == (20, [ann.email])
    chosen = bob.last.options[0]
    bob.replies("1", answering=bob.last)
    assert office.booking.start == chosen


def test_an_unclear_request_is_asked_about_and_not_published(office, ann, bob):
    ann.sends("Sherlock, {d:an hour} on {a:Tuesday March 10} please.", to=[bob])
    assert (office.meetings, bob.inbox, [entry.cause for entry in office.queue]) == (0, [], ["review"])
    assert "?" in ann.last.text
    ann.replies("Sorry, {a:Tuesday March 9}.")
    assert {time.day for time in bob.last.options} == {9}
    assert (office.constraints["duration_minutes"], office.queue) == (60, [])


@pytest.mark.parametrize("settle", [lambda office, ann: ann.replies("Yes"), lambda office, _: office.release()])
def test_the_sender_or_an_admin_confirms_a_guess(office, ann, bob, settle):
    ann.sends(REQUEST, to=[bob], review="I'm not sure of this reading.")
    office.retry()
    assert len(ann.inbox) == 1
    assert "Monday, March 8 to Friday, March 12" in ann.last.text
    settle(office, ann)
    assert (len(bob.last.options), office.meetings, office.queue) == (3, 1, [])


def test_user_defaults(office, bob):
    link = "https://meet.example.com/dan"
    dan = office.user("dan@acme.example", work_start="13:00", duration_minutes=45, buffer_minutes=15, video_link=link)
    dan.busy("2027-03-08 13:00", "2027-03-08 14:00")
    dan.sends("Sherlock, find us time on {a:March 8}.", to=[bob])
    assert min(bob.last.options) >= dan.at("2027-03-08 14:15")
    bob.replies("1")
    assert (office.booking.minutes, office.booking.location) == (45, link)


def test_a_series_avoids_a_clash_in_a_later_week(office, ann, bob):
    ann.busy("2027-03-23 09:00", "2027-03-23 15:00")
    ann.sends("Sherlock, set up {d:30 minutes} {a:every Tuesday}.", to=[bob])
    assert [time.hour >= 15 for time in bob.last.options] == [True] * 3
    assert len({time.date() for time in bob.last.options}) == 1
    bob.replies("1")
    assert "FREQ=WEEKLY" in office.booking.rrule
    ann.replies("Sherlock, cancel {p:next week}'s.", acts="cancel once")
    assert office.booking
    ann.replies("Cancel the series.", acts="cancel")
    assert not office.booking


def test_a_gap_that_just_holds_the_meeting_is_booked(office, ann, bob):
    ann.sends("Sherlock, find us {d:30 minutes} {a:next week}.", to=[bob])
    bob.replies("I have a gap on {a:Thursday, 11:30 to 12}.")
    assert office.booking.start == ann.at("2027-03-11 11:30")


@pytest.mark.parametrize("limit", ["Nothing {u:before 1pm}, please.", "Only {a:afternoons}, please."])
def test_a_guests_daily_hours_hold_when_they_name_a_day(ann, bob, limit):
    ann.sends("Sherlock, find us {d:30 minutes} {a:next week}.", to=[bob])
    bob.replies(limit, acts="reject times")
    bob.replies("None of those. What about {a:Friday}?", acts="reject times")
    assert [(option.day, option.hour >= 12) for option in bob.last.options] == [(12, True)] * 3
