import re

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import column, insert, table, text

from sherlock.errors import InputError
from sherlock.scheduling.meeting import Parent, Person
from sherlock.service.context import open_service
from sherlock.service.erasure import erase
from sherlock.service.intake import accept
from sherlock.service.meeting_store import new_meeting, store_meeting
from sherlock.settings import Settings
from sherlock.storage import admins, audit, lists, queue
from sherlock.storage.database import now
from sherlock.storage.search import LONGEST_SEARCH
from sherlock.storage.tables import metadata
from sherlock.storage.users import User
from tests.support.service import ORGANIZER, mail, work
from tests.support.stored import everything_stored

MEETINGS = {
    "Équipe Q3 launch": ("Dana Whitfield", "dana+work@example.org"),
    "100% done_": ("Jürgen Groß", "jg@example.net"),
    "予算の会議について": ("Пётр", "p@example.net"),
    "Launch party": ("Bob Ray", "bob@example.org"),
}
TEAM, DONE, BUDGET, PARTY = MEETINGS
SEARCHES = {
    "LAUNCH": [PARTY, TEAM],
    "aunc": [PARTY, TEAM],
    "équipe": [TEAM],
    "EQUIPE": [TEAM],
    "q3": [TEAM],
    "hitfie launch": [TEAM],
    '"Ray, Bob" <bob@example.org>': [PARTY],
    "a+work@": [TEAM],
    "gross": [DONE],
    "会議": [BUDGET],
    "ПЁТР": [BUDGET],
    "%": [DONE],
    "_": [DONE],
    "ann lee": [PARTY, BUDGET, DONE, TEAM],
    " \0": [PARTY, BUDGET, DONE, TEAM],
    "launch groß": [],
    "launchy": [],
    "' OR \"*": [],
}


def drafted(service, title):
    loaded = new_meeting(service, User(ORGANIZER, "UTC", "Ann Lee"), title, Parent(""))
    name, email = MEETINGS[title]
    loaded.meeting.people.append(Person(email, name))
    loaded.row.version = 1
    return loaded


def found(service, search, limit=10, **filters):
    with service.read() as db:
        return [row.subject for row in lists.meetings(db, search=search, limit=limit, **filters)]


@pytest.fixture(params=[0, 2, 2000], ids=["index", "both", "scan"])
def stored(request, service, monkeypatch):
    monkeypatch.setattr(lists, "RECENT", request.param)
    meetings = [drafted(service, title) for title in MEETINGS]
    with service.write() as db:
        for loaded in meetings:
            store_meeting(service, db, loaded)
    return meetings


def test_any_part_finds_a_meeting_and_pages_follow_each_other(service, stored):
    assert {search: found(service, search) for search in SEARCHES} == SEARCHES
    assert found(service, "launch", 1) + found(service, "launch", 1, before=stored[-1].row.id) == [PARTY, TEAM]
    assert found(service, "launch", status="booked") == []
    with pytest.raises(InputError, match="A search can have"):
        found(service, "x" * (LONGEST_SEARCH + 1))


def test_the_search_follows_changes_and_erasure(service, stored):
    stored[0].meeting.people.append(Person("zoe@example.com"))
    with service.write() as db:
        store_meeting(service, db, stored[0])
    erase(service, "bob@example.org", "test")
    assert (found(service, "zoe"), found(service, "ray"), found(service, "party")) == ([TEAM], [], [PARTY])
    erase(service, ORGANIZER, "test")
    assert found(service, "launch") == []


def test_each_word_may_be_in_any_part_of_an_audit_line(service):
    with service.write() as db:
        admins.record(db, "Root", "retry", "Job 7: 100% from Bob@example.org")
        admins.record(db, "root", "discard", "job 8")
        wanted = {"ROOT": ["discard", "retry"], "bob@ RETR oo": ["retry"], "%": ["retry"], "discard bob": []}
        assert {words: [line.action for line in audit.listed(db, words, limit=9)] for words in wanted} == wanted


def test_erasure_leaves_nothing_of_what_the_queue_is_searched_by(service):
    accept(service, mail(sender="quillon@example.org", dmarc="fail", Subject="Zanzibar"), "test")
    work(service)
    with service.read() as db:
        assert len(queue.matching(db, search="zanzibar")) == 1
    erase(service, "quillon@example.org", "test")
    assert not re.search(b"quillon|zanzibar", everything_stored(service).lower())


def test_data_of_the_first_format_is_found_and_restored_after_the_migration(database, monkeypatch):
    service = open_service(Settings(**database), migrate=False)
    config, moment = Config(), now()
    config.set_main_option("script_location", "sherlock.storage:migrations")
    loaded = drafted(service, TEAM)
    meeting = {"id": "m1", "key": "k", "organizer": ORGANIZER, "subject": TEAM, "status": "collecting", "revision": 1}
    message = {
        "id": 1,
        "digest": "d",
        "thread_key": "k",
        "sender": "dw@example.org",
        "subject": "Über",
        "source": "mime",
    }
    job = {"id": 1, "stage": "decide", "state": "discarded", "cause": "unregistered", "message": 1, "due_at": moment}
    rows = {
        "meetings": meeting
        | {"version": 1, "created_at": moment, "updated_at": moment, "state": loaded.meeting.to_json()},
        "messages": message | {"received_at": moment},
        "raw_mail": {"message": 1, "raw": mail(From="Dana Whitfield <dw@example.org>")},
        "jobs": job | {"created_at": moment},
        "calendar_feeds": {"owner": "removed@example.com", "token_digest": "d", "sealed_token": "s"},
    }
    with service.write() as db:
        config.attributes["connection"] = db
        command.upgrade(config, "0001")
        for name, row in rows.items():
            db.execute(insert(table(name, *(column(key, metadata.tables[name].c[key].type) for key in row))), row)
    service.database.migrate()
    with service.write() as db:
        assert queue.restore(db, [1], "test") == [1]
        for search in ("whitfield", "uber"):
            assert [(e.state, e.sender_name) for e in queue.listed(db, search=search)] == [("held", "Dana Whitfield")]
        assert db.scalars(text("SELECT owner FROM calendar_feeds")).all() == []
    monkeypatch.setattr(lists, "RECENT", 0)
    assert found(service, "whitfield q3") == [TEAM]
    service.database.engine.dispose()
