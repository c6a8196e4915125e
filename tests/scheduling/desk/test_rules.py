"""Rules, blocks and trips that a user sets by mail."""

from zoneinfo import ZoneInfo

import pytest

from sherlock.service.erasure.steps import erase
from sherlock.storage import users
from sherlock.storage.calendars import BuiltinCalendar, feed
from sherlock.storage.tables.state import connector_state


def stored(office, person):
    with office.service.read() as db:
        return users.get(db, office.service.vault, person.email).preferences


def listed(ann):
    ann.sends("What are my rules?", acts="rules")
    return [line[2:] for line in ann.last.text.splitlines() if line.startswith("- ")]


@pytest.mark.parametrize(
    ("text", "acts", "line"),
    [
        ("Never book me {u:before 11}.", "rule times", "No meetings before 11:00 am"),
        ("No meetings on {u:Fridays}.", "rule times", "No meetings on Fridays"),
        ("Block {u:every Thursday morning}.", "block", "No meetings on Thursdays before 12:00 pm"),
        ("Always keep {u:12 to 1} free.", "rule times", "No meetings from 12:00 pm to 1:00 pm"),
        ("My hours are {a:8 to 4:30}.", "rule times", "Working hours: Monday to Friday, 8:00 am to 4:30 pm"),
        ("Only {a:Tuesday to Thursday}.", "rule times", "Working hours: Tuesday to Thursday, 9:00 am to 5:00 pm"),
        ("{a:Mornings} only, always.", "rule times", "Working hours: Monday to Friday, 9:00 am to 12:00 pm"),
        ("You can go {a:up to 7pm}.", "rule times", "Working hours: Monday to Friday, 9:00 am to 7:00 pm"),
        ("On {a:Fridays until 1} only.", "rule times", "No meetings on Fridays after 1:00 pm"),
        ("{a:Saturday mornings} are fine.", "rule times", "Meetings are fine on Saturdays from 8:00 am to 12:00 pm"),
        ("No meetings {u:tomorrow}.", "rule times", "Kept clear: Wednesday, March 3"),
        ("Default to {d:25 minutes}.", "rule length", "Usual length: 25 minutes"),
        ("Always use {l:https://zoom.example/j/1}", "rule place", "Video link: https://zoom.example/j/1"),
        ("The usual place is {l:my office}.", "rule place", "Usual place: Ann's office"),
        ("Leave {d:10} between meetings.", "rule buffer", "A gap of 10 minutes between meetings"),
        ("No more back-to-backs.", "rule buffer", "A gap of 15 minutes between meetings"),
        ("Allow {d:an hour} to travel.", "rule commute", "Travel time of an hour before and after a meeting in person"),
        ("At most {n:three} a day.", "rule cap", "At most 3 meetings a day"),
        ("Never over five in any one day.", "rule cap", "At most 5 meetings a day"),
        ("It's {a:10 to 3} now.", "unrule:0.5 rule:0.3", "Working hours: Monday to Friday, 10:00 am to 3:00 pm"),
        ("Holds on.", "rule holds", "Times on offer show in your calendar as tentative holds"),
        ("{about:Dentist} {u:Friday at 9}.", "block", "Kept clear: Friday, March 5 from 9:00 am to 10:00 am (Dentist)"),
        ("In {z:Tokyo} {a:tomorrow}.", "travel", "Your hours are in Tokyo time on Wednesday, March 3"),
    ],
)
def test_a_rule_is_stated_back_listed_and_undone(office, ann, text, acts, line):
    before = listed(ann)
    ann.sends(text, acts=acts)
    answer = ann.last
    assert (f"- {line}\n" in answer.text, line in listed(ann)) == (True, True)
    ann.replies("Undo", acts="keep", answering=answer)
    assert (listed(ann), office.meetings) == (before, 0)


@pytest.mark.parametrize(
    ("rule", "acts", "text", "taking_back"),
    [
        ("Nothing {u:before 11}.", "rule times", "Forget {u:before 10}.", "unrule times"),
        ("No {u:Fridays}.", "rule times", "{u:Fridays} are OK again.", "unrule times"),
        ("No {u:Fridays}.", "rule times", "{a:Fridays} are fine from now on.", "rule times"),
        ("Only {a:mornings}.", "rule times", "Drop the {a:mornings} rule.", "unrule times"),
        ("Only {a:Tuesday to Thursday}.", "rule times", "Reset my hours.", "unrule times"),
        ("At most {n:3} a day.", "rule cap", "Lift the cap.", "unrule cap"),
        ("At most {n:3} a day.", "rule cap", "Drop that last rule.", "unrule"),
        ("{n:3} a day, {d:5 minutes} apart.", "rule cap buffer", "Clear all my rules.", "unrule every"),
        ("Block {u:Friday} for {about:marking}.", "block", "Remove the {about:marking} block.", "unrule block"),
        ("Block {u:Friday afternoon}.", "block", "Unblock {u:Friday}.", "unrule block"),
        ("Block {u:Friday}.", "block", "Release {p:Friday}.", "block:0.8 unrule:0.3"),
        ("In {z:Tokyo} {a:next week}.", "travel", "The {z:Tokyo} trip is off.", "unrule travel"),
    ],
)
def test_a_rule_is_taken_back_from_another_thread(ann, rule, acts, text, taking_back):
    before = listed(ann)
    ann.sends(rule, acts=acts)
    assert listed(ann) != before
    ann.sends(text, acts=taking_back)
    assert listed(ann) == before


def test_several_lengths_go_each_to_its_rule(office, ann):
    ann.sends("{d:45 minutes} to travel, and {d:10 minutes} between calls.", acts="rule commute buffer")
    assert [stored(office, ann)[f"{name}_minutes"] for name in ("buffer", "travel", "duration")] == [10, 45, 30]


def test_a_later_limit_replaces_an_earlier_one_and_undo_spares_later_rules(ann):
    ann.sends("Never {u:before 11}.", acts="rule times")
    ann.sends("Never {u:before 10}.", acts="rule times")
    answer = ann.last
    ann.sends("No {u:Fridays}.", acts="rule times")
    assert listed(ann)[2:] == ["No meetings before 10:00 am", "No meetings on Fridays"]
    ann.replies("Undo", acts="keep", answering=answer)
    assert listed(ann)[2:] == ["No meetings on Fridays", "No meetings before 11:00 am"]


def test_offers_keep_to_the_rules(ann, offered):
    ann.sends("Never {u:before 2pm}, and no {u:Mondays}.", acts="rule times")
    ann.sends("Keep {u:next Tuesday} clear.", acts="block")
    assert [(option.day, option.hour >= 14) for option in offered()] == [(10, True), (11, True), (12, True)]


def test_a_guests_own_time_against_a_rule_is_not_booked_unasked(office, ann, bob, offered):
    ann.sends("Never {u:before 11}.", acts="rule times")
    offered()
    bob.replies("How about {a:March 9 at 9am}?")
    assert office.booking is None


def test_a_day_at_the_cap_is_not_offered_but_the_user_may_name_it(ann, cat, offered, book):
    ann.sends("At most {n:2} a day.", acts="rule cap")
    ann.busy("2027-03-08 15:00", "2027-03-08 16:00")
    book(cat, "Audit", "March 8 at 4pm")
    assert 8 not in [option.day for option in offered()]
    book(cat, "Hiring", "March 8 at 1pm")


def test_hours_follow_a_trip_for_its_dates_only(ann, bob, offered):
    ann.sends("I'm working from {z:London} {a:next week}.", acts="travel")
    assert all(9 <= option.astimezone(ZoneInfo("Europe/London")).hour < 17 for option in offered())
    assert "London time" in bob.last.text
    assert all(option.hour >= 13 for option in offered("March 16 after 1pm"))


def test_on_a_trip_the_users_times_are_local(office, ann, bob, book):
    ann.sends("I'm in {z:London} {a:this week}.", acts="travel")
    book(bob, "Plan", "Thursday at 3pm")
    assert office.booking.start == ann.at("2027-03-04 10:00")


def test_a_block_shows_in_the_calendar_and_part_of_it_can_be_freed(office, ann):
    calendar = BuiltinCalendar(office.service.database, ann.email, ann.zone)
    ann.sends("Block {u:March 8 to March 10}.", acts="block")
    ann.sends("Unblock {u:March 9}.", acts="unrule block")
    busy = calendar.schedule(ann.at("2027-03-01"), ann.at("2027-04-01")).busy
    assert [(window.start, window.end.day) for window in busy] == [
        (ann.at("2027-03-08"), 9),
        (ann.at("2027-03-10"), 11),
    ]


def test_holds_that_are_turned_on_show_for_meetings_under_way(office, ann, options):
    ann.sends("Holds on.", acts="rule holds")
    with office.service.read() as db:
        assert feed(db, ann.email).count(b"Hold: Budget") == 3


def test_a_block_names_what_is_booked_in_it_and_cancels_nothing(office, ann, bob, book):
    book(bob, "Plan", "Friday at 2pm")
    ann.sends("Block {u:Friday}.", acts="block")
    assert ("“Plan”, with Bob Ray" in ann.last.text, len(bob.inbox)) == (True, 1)


@pytest.mark.parametrize(
    ("text", "acts", "answer", "its_acts", "line"),
    [
        ("Allow for travel.", "rule commute", "{d:20 minutes}", "length", "Travel time of 20 minutes"),
        ("Block some time.", "block", "{a:Friday}", "times", "Kept clear: Friday, March 5"),
        ("I'll be in {z:Paris}.", "travel", "{a:Next week}", "times", "Paris time from Monday, March 8"),
        ("People come to {l:Room 2}.", "place", "Yes", "accept", "Usual place: Room 2"),
        ("Cap my days.", "rule cap", "{n:4}", "cap", "At most 4"),
        ("Block {u:Thursday}.", "block", "No, I meant {u:Friday}.", "reject times", "Kept clear: Friday, March 5"),
    ],
)
def test_a_reply_completes_or_corrects_a_rule(ann, text, acts, answer, its_acts, line):
    ann.sends(text, acts=acts)
    ann.replies(answer, acts=its_acts)
    assert [line in found for found in listed(ann)[2:]] == [True]


@pytest.mark.parametrize(
    ("text", "acts", "words"),
    [
        ("Never on {u:weekdays}.", "rule times", "no time for any meeting"),
        ("Leave {d:9 hours} between meetings.", "rule buffer", "up to 4 hours"),
        ("Never {u:every other Friday}.", "rule times", "hold every week"),
        ("Drop that rule.", "unrule", "couldn't tell what to take back"),
        ("Do I have a buffer?", "rules buffer", "Here is what I go by"),
        ("{a:Next week}, maybe.", "times", "wasn't sure"),
    ],
)
def test_what_cannot_be_stored_is_answered_and_changes_nothing(office, ann, text, acts, words):
    before = stored(office, ann)
    ann.sends(text, acts=acts)
    assert (words in ann.last.text, stored(office, ann), office.meetings) == (True, before, 0)


def test_a_rule_in_a_meetings_thread_leaves_the_meeting_alone(ann, bob, booked):
    ann.replies("Default to {d:an hour} from now on.", acts="rule length", private=True)
    ann.replies("Undo", acts="keep")
    assert (len(bob.inbox), listed(ann)[1]) == (2, "Usual length: 30 minutes")


def test_a_rule_and_a_request_in_one_mail_both_count(ann, bob):
    ann.sends(
        "At most {n:3} a day from now on. And find {a:next week} with {add:bob@example.org}.",
        acts="rule cap request people times",
    )
    assert (len(bob.last.options), "At most 3 meetings a day" in listed(ann)) == (3, True)


@pytest.mark.parametrize("manner", ["unverified", "copied", "guest"])
def test_only_the_users_verified_private_mail_sets_a_rule(office, ann, bob, options, manner):
    before, text = stored(office, ann), "No {u:Fridays}, ever."
    if manner == "guest":
        bob.replies(text, acts="rule times", private=True)
    else:
        ann.sends(text, acts="rule times", **({"dmarc": "none"} if manner == "unverified" else {"to": [bob]}))
    assert stored(office, ann) == before


def test_erasing_a_user_forgets_their_exchanges(office, ann):
    ann.sends("Block {u:Friday} for {about:the clinic}.", acts="block")
    erase(office.service, ann.email, "admin")
    with office.service.read() as db:
        assert "clinic" not in str(db.execute(connector_state.select()).all())


@pytest.mark.parametrize(
    ("words", "when"),
    [
        ("They've moved it to {a:3 to 4}.", "Thursday, March 4 from 3:00 pm to 4:00 pm"),
        ("It's now at {a:10am}.", "Thursday, March 4 from 10:00 am to 12:00 pm"),
        ("Move it to {a:Monday}.", "Monday, March 8 from 2:00 pm to 4:00 pm"),
    ],
)
def test_a_block_is_moved_by_reply(office, ann, words, when):
    ann.sends("Block {u:Thursday 2 to 4} for {about:the dentist}.", acts="block")
    ann.replies(words, acts="move times")
    assert f"noted:\n\n- Kept clear: {when} (the dentist)\n\nThat replaces" in ann.last.text


def test_a_block_is_cancelled_by_name(ann):
    ann.sends("Block {u:Thursday 2 to 4} for {about:the dentist}.", acts="block")
    ann.sends("The {about:dentist} has cancelled.", acts="cancel")
    assert "no longer applies:\n\n- Kept clear: Thursday" in ann.last.text


def test_a_rule_names_the_meetings_that_break_it(ann, bob, book):
    book(bob, "Plan", "Friday at 10am")
    ann.sends("Nothing {u:after 3}.", acts="rule times")
    assert "Plan" not in ann.last.text
    ann.sends("No {u:Fridays}.", acts="rule times")
    assert "“Plan”" in ann.last.text
