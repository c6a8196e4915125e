import json
import logging
import os
import time

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from sherlock.service.intake import accept
from sherlock.service.logs import DiscreetFormatter
from sherlock.service.sweep import purge
from sherlock.storage import lists, queue, users
from sherlock.storage.tables import metadata
from sherlock.storage.tables.jobs import WORDS_INDEX
from sherlock.storage.tables.meetings import GRAMS_INDEX
from tests.support.service import GUEST, ORGANIZER, mail, work
from tests.support.stored import everything_stored


def converse(service):
    accept(service, mail(Message_ID="<1@x>", to=f"Bob Quill <{GUEST}>"), "test")
    work(service)
    accept(service, mail("I can't do Monday afternoon.", sender=f"{GUEST}", to=ORGANIZER, In_Reply_To="<1@x>"), "test")
    work(service)


def test_the_migrations_build_the_tables_that_the_code_uses(service):
    with service.read() as db:
        described = {"include_name": lambda name, *_: not (name or "").startswith((GRAMS_INDEX, WORDS_INDEX))}
        assert compare_metadata(MigrationContext.configure(db, opts=described), metadata) == []


def test_retention_deletes_finished_mail_and_keeps_what_is_queued(make_service):
    service = make_service(retention_days=0)
    finished = mail(X_Note="finished-marker")
    for raw in (finished, mail(dmarc="fail", X_Note="held-marker")):
        accept(service, raw, "test")
    work(service)
    purge(make_service(retention_days=1))
    assert b"finished-marker" in everything_stored(service)
    purge(service)
    stored = everything_stored(service)
    assert (b"finished-marker" in stored, b"held-marker" in stored) == (False, True)
    accept(service, b"Received: by backup\n" + finished, "test")
    work(service)
    with service.read() as db:
        assert (len(lists.meetings(db, limit=9)), len(queue.listed(db))) == (1, 1)


def test_the_outbox_folder_follows_the_retention(make_service):
    service = make_service(scheduler_url=None)
    converse(service)
    old, *recent = (service.settings.data_dir / "outbox").iterdir()
    os.utime(old, (0, time.time() - 31 * 86_400))
    purge(service)
    assert set(old.parent.iterdir()) == set(recent) != set()


def test_a_calendars_password_is_stored_encrypted(service):
    user = users.User(
        "cy@example.com", "UTC", aliases=("c@example.com",), calendar="https://cy:hunter2@example.com/dav"
    )
    with service.write() as db:
        users.save(db, service.vault, user)
        assert users.get(db, service.vault, "C+tag@Example.com") == user
    assert b"hunter2" not in everything_stored(service)


def test_a_logged_exception_leaves_out_its_text():
    error = ValueError("words from a mail")
    record = logging.makeLogRecord(
        {"name": "sherlock", "msg": "failed", "job": 3, "exc_info": (ValueError, error, None)}
    )
    line = DiscreetFormatter([]).format(record)
    assert "words from a mail" not in line
    assert json.loads(line).items() >= {"job": 3, "error": "ValueError"}.items()
