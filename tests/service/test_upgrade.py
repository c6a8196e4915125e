"""Meetings that were in flight in a database of format 0001 go on after the upgrade.

The rows beside this file were written by commit 95dd483, without its finished jobs and sent mail. Each domain is one
meeting about "Budget" between Ann and Bob, who was offered March 8 at 9, March 9 at 11 and March 10 at 1.
"""

import json
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from sherlock import storage
from sherlock.service import readings
from sherlock.service.meeting_store import load_meeting
from sherlock.storage.calendars import BuiltinCalendar
from sherlock.storage.database import Database
from sherlock.storage.tables.mail import messages
from sherlock.windows import Window
from tests.support.office import Office
from tests.support.service import ASSISTANT

ROWS = defaultdict(list)
for line in Path(__file__).with_name("in_flight_0001.jsonl").read_text().splitlines():
    [(name, row)] = json.loads(line).items()
    ROWS[name].append(row)
[LAST_LETTERS] = ROWS.pop("last letters")


def restore(folder, url):
    folder.mkdir(mode=0o700)
    (folder / "secret_key").write_text("A" * 43 + "=")
    database, config, schema = Database(url or f"sqlite:///{folder}/sherlock.db"), Config(), sa.MetaData()
    config.set_main_option("script_location", str(Path(storage.__file__).with_name("migrations")))
    with database.write() as db:
        config.attributes["connection"] = db
        command.upgrade(config, "0001")
        schema.reflect(db)
        for name, rows in ROWS.items():
            table = schema.tables[name]
            db.execute(table.insert(), [{c.name: _value(c, row[c.name]) for c in table.columns} for row in rows])
            if url and "id" in table.c and table.c.id.type.python_type is int:
                db.exec_driver_sql(f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), 1000)")
    database.engine.dispose()


def _value(column, stored):
    if isinstance(column.type, sa.JSON):
        return sa.null() if stored is None else stored
    if stored is None:
        return None
    readers = {datetime: lambda text: datetime.fromisoformat(text).replace(tzinfo=UTC), bytes: str.encode, bool: bool}
    return readers.get(column.type.python_type, lambda same: same)(stored)


class Upgraded(Office):
    def meeting(self, name):
        [row] = [row for row in ROWS["meetings"] if row["organizer"] == f"ann@{name}.example"]
        with self.service.read() as db:
            return load_meeting(db, row["id"]).meeting

    def answers(self, address, text, **options):
        """A reply to the last letter that they had before the upgrade."""
        letter = EmailMessage()
        letter["From"], letter["Subject"], letter["Message-ID"] = ASSISTANT, "Re: Budget", LAST_LETTERS[address]
        self.guest(address).replies(text, answering=letter, quote=False, **options)

    def start_of(self, name):
        meeting = self.meeting(name)
        return meeting.phase == "booked" and f"{meeting.booked.start.astimezone(meeting.zone(meeting.organizer)):%d %H}"


def test_every_meeting_opens_whole_and_goes_on(tmp_path, database):
    restore(tmp_path / "data", database.get("database_url"))
    with Upgraded(tmp_path, start="2027-03-02T14:30Z", marked=True, **database) as office:
        for row in ROWS["meetings"]:
            old, meeting = row["state"], office.meeting(row["organizer"][4:-8]).to_json()
            changed = {name for name in old if meeting.get(name) != old[name]}
            assert changed <= {
                "secret",
                "skip_asked",
                "people",
                *(("title", "thread") * ("private" in row["organizer"])),
            }
            for before, person in zip(old["people"], meeting["people"], strict=True):
                assert _without(before, "doubt", "summary").items() <= _without(person, "rivals").items()
        with office.service.read() as db:
            assert all(readings.load(db, number).mail.text for number in db.scalars(sa.select(messages.c.id)).all())

        office.reader.expect(ROWS["messages"][-1]["message_id"], "2")
        office.guest("bob@released.example")
        office.settle()
        assert office.start_of("waiting") == "09 11"
        assert [option.day for option in office.guest("bob@released.example").last.options] == [8, 9, 10]

        for name, writer, text, start in [
            ("options", "bob", "2", "09 11"),
            ("which", "bob", "3", "10 13"),
            ("wish", "ann", "Yes", "12 14"),
            ("moving", "bob", "1", "16 09"),
            ("stuck", "ann", "Yes", "16 14"),
        ]:
            office.answers(f"{writer}@{name}.example", text)
            assert office.start_of(name) == start, name
        for address in ("ann@cancel.example", "ann@skip.example", "bob@decline.example"):
            office.answers(address, "Yes")
        assert (office.meeting("cancel").phase, office.guest("bob@cancel.example").last.method) == (
            "cancelled",
            "CANCEL",
        )
        assert ([day.day for day in office.meeting("skip").skipped], office.start_of("skip")) == ([16], "09 11")
        assert office.meeting("decline").guests[0].declined

        office.answers("ann@unclear.example", "Sorry, {a:March 9}.")
        letter = office.guest("bob@unclear.example").last
        assert ({option.day for option in letter.options}, "an hour" in letter.text) == ({9}, True)

        office.answers("ann@private.example", "It's with {add:bob@private.example}")
        assert "Dismissal" not in office.guest("bob@private.example").last.message.as_string()

        assert len(office.queue) == 1
        office.release()
        assert (len(office.guest("bob@held.example").last.options), office.queue) == (3, [])


def test_events_in_the_built_in_calendar_stay_busy(tmp_path, database, monkeypatch):
    old = ROWS["calendar_events"][0]
    local = {"start": "2027-03-10T01:00:00+09:00", "end": "2027-03-10T01:30:00+09:00"}
    rows = [old, old | {"owner": "ken@example.com", "event": old["event"] | local}]
    monkeypatch.setitem(ROWS, "calendar_events", rows)
    restore(tmp_path / "data", database.get("database_url"))
    stored = Database(database.get("database_url") or f"sqlite:///{tmp_path}/data/sherlock.db")
    stored.migrate()
    start, minute = datetime(2027, 3, 9, 16, tzinfo=UTC), timedelta(minutes=1)
    for row in rows:
        calendar = BuiltinCalendar(stored, row["owner"], "UTC")
        assert calendar.schedule(start - minute, start + minute).busy == (Window(start, start + minute),)
    stored.engine.dispose()


def _without(value, *names):
    """Stored state without the fields of those names, at any depth."""
    if isinstance(value, dict):
        return {name: _without(inner, *names) for name, inner in value.items() if name not in names}
    return [_without(inner, *names) for inner in value] if isinstance(value, list) else value
