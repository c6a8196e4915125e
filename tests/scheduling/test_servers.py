"""A whole conversation through real Dovecot, SMTP and Radicale on loopback, with and without crashes."""

import os
from contextlib import contextmanager
from datetime import date, timedelta
from unittest import mock
from uuid import uuid4

import icalendar
import pytest
import requests
from sqlalchemy import update

from sherlock.connectors.factory import open_mailbox, open_remote_calendar
from sherlock.service import listening
from sherlock.service.context import Service
from sherlock.storage.tables.jobs import jobs
from tests.support.hosted_caldav import hosted_caldav
from tests.support.mailservers import dovecot_server, smtp_server
from tests.support.office import Letter, Office
from tests.support.service import ASSISTANT, work

MONDAY = date.today() + timedelta(days=14 - date.today().weekday())


def day(offset):
    moment = MONDAY + timedelta(days=offset)
    return f"{moment:%B} {moment.day}"


class Crash(BaseException):
    """No handler catches it, as none would run after SIGKILL."""


class RealOffice(Office):
    """Mail goes by SMTP into Dovecot, from where the assistant fetches its own by IMAP.

    With `crashing`, every job dies once: "before" its final commit, when its outside effect has happened, or "after".
    """

    def __init__(self, folder, crashing=None):
        super().__init__(folder, start=None, marked=True)
        self.crashing, self.crashed = crashing, {}

    def connect(self):
        self.dovecot = self.exits.enter_context(dovecot_server())
        self.smtp = self.exits.enter_context(smtp_server(self.dovecot))
        self.exits.enter_context(mock.patch.dict(os.environ, self.dovecot.environment() | self.smtp.environment()))
        self.exits.enter_context(mock.patch.object(Service, "finishing", self._dying(Service.finishing)))

    def _dying(self, finishing):
        def die(job, moment):
            if self.crashing == moment and job.id not in self.crashed:
                self.crashed[job.id] = job.stage
                raise Crash

        @contextmanager
        def wrapper(service, job):
            with finishing(service, job) as db:
                yield db
                die(job, "before")
            die(job, "after")

        return wrapper

    def post(self, message):
        del message["Authentication-Results"]
        mailbox = open_mailbox(self.service.settings)
        listening.begin(self.service, mailbox)
        self.smtp.submit(message.as_bytes())
        listening.catch_up(self.service, mailbox)
        mailbox.close()
        self.settle()

    def settle(self):
        while True:
            try:
                work(self.service)
                break
            except Crash:
                with self.service.write() as db:
                    db.execute(update(jobs).where(jobs.c.state == "running").values(state="waiting", due_at=self.now))
        known = {mail["Message-ID"] for mail in self.mails}
        for person in self.people.values():
            for mail in self.dovecot.inbox(person.email):
                if ASSISTANT in mail["From"] and mail["Message-ID"] not in known:
                    known.add(mail["Message-ID"])  # A mail that is sent again after a crash keeps its Message-ID.
                    self.mails.append(mail)
                    self.letters.append(Letter(mail, ["America/New_York"]))

    def look_at_calendars(self):
        with self.service.write() as db:
            db.execute(update(jobs).where(jobs.c.state == "waiting").values(due_at=self.now))
        self.settle()


def block(start, end):
    calendar = icalendar.Calendar.new()
    calendar.add_component(icalendar.Event.new(uid=uuid4().hex, start=start, end=end, summary="Busy"))
    calendar.add_missing_timezones()
    return calendar.to_ical()


@pytest.mark.parametrize("crashing", [None, "before", "after"])
def test_request_options_counter_proposal_booking_move_and_cancellation(tmp_path, radicale, crashing):
    url = radicale.new_calendar()

    def meetings():
        return [(event.start, event.sequence) for event in radicale.events(url) if event["SUMMARY"] == "Budget"]

    with RealOffice(tmp_path, crashing) as office:
        ann, bob = office.user("ann@acme.example", calendar=url, holidays="none"), office.guest("bob@example.org")
        radicale.add(url, block(ann.at(f"{MONDAY} 08:00"), ann.at(f"{MONDAY} 15:00")))

        ann.sends(f"Sherlock, find us {{d:an hour}} {{a:{day(0)} to {day(4)}}}.", to=[bob], subject="Budget")
        assert (bob.last.options[0], meetings()) == (ann.at(f"{MONDAY} 15:00"), [])

        bob.replies(f"{{u:None of those}}. How about {{a:{day(3)} at 3pm}}?", acts="reject times")
        thursday = ann.at(f"{MONDAY + timedelta(days=3)} 15:00")
        assert (office.booking.start, meetings()) == (thursday, [(thursday, 0)])

        ann.replies(f"Sherlock, move it to {{a:{day(4)} at 10am}}.", acts="move")
        friday = ann.at(f"{MONDAY + timedelta(days=4)} 10:00")
        assert (office.booking.start, meetings()) == (friday, [(friday, 1)])

        ann.replies("Sherlock, cancel it.", acts="cancel")
        assert meetings() == []
        assert [letter.method for letter in bob.inbox if letter.method] == ["REQUEST", "REQUEST", "CANCEL"]
        assert [letter.method for letter in ann.inbox] == [None] * 4  # Her calendar has the event already.
        assert (office.meetings, office.queue) == (1, [])
        assert set(office.crashed.values()) == ({"decide", "advance", "send"} if crashing else set())


@pytest.fixture
def meeting(tmp_path, radicale):
    """An office in which Bob has options, and the URL of the organizer's calendar."""
    with RealOffice(tmp_path) as office:
        url = radicale.new_calendar()
        ann, bob = office.user("ann@acme.example", calendar=url, holidays="none"), office.guest("bob@example.org")
        ann.sends(f"Sherlock, find us time on {{a:{day(1)}}}.", to=[bob])
        yield office, bob, url


def test_an_event_moved_and_then_deleted_in_the_calendar_is_noticed(meeting, radicale):
    office, bob, url = meeting
    bob.replies("1")
    with radicale.editing(url) as calendar:
        event, later = calendar.events[0], office.booking.start + timedelta(hours=3)
        event.end, event.start = later + timedelta(hours=1), later
        event["SUMMARY"] = "Renamed by its owner"
    office.look_at_calendars()
    assert (office.booking.start, office.booking.minutes, office.booking.sequence) == (later, 60, 1)
    assert radicale.events(url)[0]["SUMMARY"] == "Renamed by its owner"

    open_remote_calendar(url, "ann@acme.example", "UTC").cancel(office.booking.uid)
    office.look_at_calendars()
    assert (bob.last.method, office.constraints["status"]) == ("CANCEL", "cancelled")


def test_sherlock_invites_whom_the_server_missed_and_hears_answers_given_to_the_server(tmp_path, radicale):
    with RealOffice(tmp_path) as office, hosted_caldav(radicale, "ann@acme.example") as server:
        server.mails_outsiders, url = False, server.calendar("personal")
        ann = office.user("ann@acme.example", calendar=url, holidays="none")
        bob, cat = office.guest("bob@example.org"), office.guest("cat@acme.example")
        ann.sends(f"Sherlock, find us time on {{a:{day(1)}}}.", to=[bob, cat])
        bob.replies("1")
        cat.replies("1")
        assert [person.last.method for person in (ann, bob, cat)] == [None, "REQUEST", None]
        with radicale.editing(url) as calendar:
            calendar.events[0].attendees[1].params["PARTSTAT"] = "DECLINED"
        for _ in range(2):
            office.look_at_calendars()
        assert ["Cat won't be able to join" in letter.text for letter in ann.inbox].count(True) == 1
        ann.replies("Sherlock, cancel it.", acts="cancel")
        assert [person.last.method for person in (bob, cat)] == ["CANCEL", None]


def test_free_busy_is_checked_again_just_before_writing(meeting, radicale):
    office, bob, url = meeting
    first, finishing = bob.last.options[0], Service.finishing

    def someone_is_quicker(service, job):
        if job.stage == "advance" and not radicale.events(url):
            radicale.add(url, block(first, first + timedelta(hours=1)))
        return finishing(service, job)

    with mock.patch.object(Service, "finishing", someone_is_quicker):
        bob.replies("1")
    assert (office.booking, len(radicale.events(url))) == (None, 1)
    assert "isn't available" in bob.last.text
    assert first not in bob.last.options


def test_a_calendar_that_cannot_be_reached_is_not_free(meeting):
    office, bob, url = meeting
    requests.delete(url, timeout=30).raise_for_status()
    bob.replies("1")
    assert (office.booking, [entry.stage for entry in office.queue]) == (None, ["advance"])
