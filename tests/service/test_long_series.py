"""A series is followed for as long as it lasts."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from sherlock.connectors.factory import open_remote_calendar
from sherlock.service.stages import advance
from sherlock.storage import claims
from sherlock.storage.tables.jobs import jobs
from sherlock.windows import Window
from tests.support.office import Office


@pytest.fixture
def office(tmp_path, monkeypatch):
    for name in ("SOONEST_LOOK", "LATEST_LOOK", "CLAIMS_RENEWED"):
        monkeypatch.setattr(advance, name, timedelta(weeks=4))
    with Office(tmp_path, marked=True) as office:
        yield office


def book(ann, bob, words="every Tuesday at 11am"):
    ann.sends(f"Sherlock, book {{a:{words}}}.", to=[bob], acts="book repeat")
    assert bob.last.method == "REQUEST"


def test_a_deletion_in_the_calendar_is_noticed_after_half_a_year(radicale, office, bob):
    url = radicale.new_calendar()
    book(office.user("ann@acme.example", calendar=url), bob)
    office.wait(weeks=26)
    open_remote_calendar(url, "ann@acme.example", "UTC").cancel(office.booking.uid)
    office.wait(weeks=5)
    assert office.constraints["status"] == "cancelled"


def test_its_time_stays_claimed(office, ann, bob):
    book(ann, bob)
    office.wait(weeks=26)
    with office.service.read() as db:
        taken = claims.taken(db, [ann.email], Window(office.now, office.now + timedelta(weeks=3)), "another")
    assert len(taken[ann.email]) == 3


def test_it_is_left_alone_once_it_is_over(office, ann, bob):
    book(ann, bob, "every Tuesday at 11am until April 30")
    office.wait(weeks=26)
    with office.service.read() as db:
        assert set(db.scalars(select(jobs.c.state))) == {"done"}
