"""Times the admin and API lists over a million stored mails: `python -m benchmarks.lists [--postgres]`."""

import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click
from flask.testing import FlaskClient
from sqlalchemy import bindparam, text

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


def measure(client: FlaskClient, path: str) -> str:
    """The 95th percentile of wall time and of this process's CPU time, after one request to warm up."""
    times = []
    for _ in range(RUNS + 1):
        wall, cpu = time.perf_counter(), time.process_time()
        assert client.get(path).status_code == 200
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (1000 * sorted(column)[int(0.95 * RUNS) - 1] for column in zip(*times[1:], strict=True))
    return f"{path:48} p95 {wall:6.1f} ms, {cpu:6.1f} CPU ms"


@click.command()
@click.option("--mails", default=1_000_000, show_default=True, help="One in 100 of them is in the retry queue.")
@click.option("--postgres", is_flag=True, help="Use a private PostgreSQL server in place of SQLite.")
def main(mails: int, postgres: bool) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(Postgres()).new_database() if postgres else None
        service = open_service(Settings(data_dir=folder, database_url=url))
        fill(service, mails)
        client = signed_in(service)
        for path in PATHS:
            click.echo(measure(client, path))


if __name__ == "__main__":
    main()
