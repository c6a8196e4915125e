"""Times the admin and API lists over many stored mails, of which one in 100 is in the retry queue."""

import re
import tempfile
from functools import partial
from pathlib import Path

from flask.testing import FlaskClient
from sqlalchemy import bindparam, text

from benchmarks.timing import Rows, Setup, cost, percentile
from sherlock.service.context import Service, open_service
from sherlock.settings import Settings
from sherlock.storage import admins
from sherlock.storage.database import now
from sherlock.storage.tables.base import Instant
from tests.support.backends import Postgres
from webhook.app import create_app

RUNS, USERS, PASSWORD = 40, 5_000, "a password"
_USER = f"'user' || (n % {USERS}) || '@example.com'"
_HELD = "CASE WHEN n % 100 = 0 THEN {} ELSE {} END"
# Each table's share of the mails, its columns, and their values for row number n.
TABLES = {
    "messages": (
        1,
        "id, digest, message_id, thread_key, sender, subject, source, received_at",
        f"n, 'd' || n, '<' || n || '@example.com>', 'k' || n, {_USER}, 'Subject ' || n, 'mime', :now",
    ),
    "jobs": (
        1,
        "id, message, stage, due_at, created_at, state, finished_at, cause, reason",
        "n, n, 'decide', :now, :now, "
        + ", ".join(
            _HELD.format(*pair)
            for pair in [
                ("'held'", "'done'"),
                ("NULL", ":now"),
                ("CASE WHEN n % 10000 = 0 THEN 'review' ELSE 'unverified' END", "NULL"),
                ("'The sender is not verified: the mail has no valid DKIM signature.'", "NULL"),
            ]
        ),
    ),
    "meetings": (
        0.25,
        "id, key, organizer, subject, status, revision, version, created_at, updated_at, state",
        f"'m' || (1000000000 + n), 'k' || n, {_USER}, 'Subject ' || n, 'booked', 1, 1, :now, :now, '{{}}'",
    ),
    "audit": (0.1, "at, actor, action, target", ":now, 'root', 'retry', 'job ' || n"),
    "users": (
        0.005,
        "email, name, timezone, aliases, preferences",
        "'user' || n || '@example.com', '', 'Europe/London', '[]', '{}'",
    ),
}
PATHS = (
    "/admin",
    "/admin/queue",
    "/admin/queue?after=20000",
    "/admin/queue?state=failed",
    "/admin/queue?search=user100@",
    "/admin/queue?search=nowhere",
    "/admin/review",
    "/admin/meetings",
    "/admin/meetings?after=m1000001000",
    "/admin/meetings?status=failed",
    "/admin/meetings?organizer=user7@example.com",
    "/admin/users",
    "/admin/audit?after=1000",
    "/v1/meetings",
    "/v1/queue",
)


def fill(service: Service, mails: int) -> None:
    with service.write() as db:
        for table, (share, columns, values) in TABLES.items():
            count = round(share * mails)
            rows = f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})"
            statement = text(f"{rows} INSERT INTO {table} ({columns}) SELECT {values} FROM numbers")
            db.execute(statement.bindparams(bindparam("now", now(), Instant)) if ":now" in values else statement)
        admins.save(db, "root", PASSWORD)
        if not service.database.embedded:
            db.exec_driver_sql("ANALYZE")  # As autovacuum would have.


def signed_in(service: Service) -> FlaskClient:
    client = create_app(service).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {service.vault.current('api_token')}"
    [token] = re.findall(r'name="csrf_token" value="(.*?)"', client.get("/admin/login").text)
    client.post("/admin/login", data={"username": "root", "password": PASSWORD, "csrf_token": token})
    return client


def _get(client: FlaskClient, path: str) -> None:
    assert client.get(path).status_code == 200


def _lists(mails: int, database_url: str | None) -> Rows:
    """The 95th percentile of each page's time, after one request to warm up."""
    with tempfile.TemporaryDirectory() as folder:
        service = open_service(Settings(data_dir=Path(folder), database_url=database_url))
        fill(service, mails)
        client = signed_in(service)
        for path in PATHS:
            _, *seconds = (cost(partial(_get, client, path)).wall for _ in range(RUNS + 1))
            yield path, f"p95 {percentile(seconds, 95):.0f} ms"


def on_sqlite(setup: Setup) -> Rows:
    return _lists(setup.stored, None)


def on_postgres(setup: Setup) -> Rows:
    with Postgres() as postgres:
        yield from _lists(setup.stored, postgres.new_database())
