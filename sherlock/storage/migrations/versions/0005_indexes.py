"""Indexes for the built-in calendar's events by time, and for the search of the retry queue."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

START = {
    "postgresql": "CAST(event ->> 'start' AS timestamptz)",
    "sqlite": "datetime(json_extract(event, '$.start')) || '.000000'",
}


def upgrade() -> None:
    dialect = op.get_bind().dialect.name
    op.add_column("calendar_events", sa.Column("starts_at", sa.DateTime(timezone=True)))
    op.execute(f"UPDATE calendar_events SET starts_at = {START[dialect]} WHERE ends_at IS NOT NULL")
    op.create_index("ix_calendar_events_times", "calendar_events", ["owner", "ends_at", "starts_at"])
    if dialect == "sqlite":
        op.execute(
            "CREATE INDEX ix_jobs_stuck_words ON jobs (id, state, meeting_id, reason, words) "
            "WHERE (state IN ('retrying', 'failed', 'held')) IS TRUE"
        )
