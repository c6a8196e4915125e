"""The built-in calendar."""

from sqlalchemy import Column, Index, Table, Text

from sherlock.storage.tables.base import Document, Instant, metadata

calendar_events = Table(
    "calendar_events",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("uid", Text, primary_key=True),
    Column("starts_at", Instant),
    Column("ends_at", Instant),  # Both are null for a series.
    Column("changed_at", Instant, nullable=False),
    Column("event", Document, nullable=False),
    Index("ix_calendar_events_times", "owner", "ends_at", "starts_at"),
)

calendar_feeds = Table(
    "calendar_feeds",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("token_digest", Text, nullable=False, unique=True),
    Column("sealed_token", Text, nullable=False),
)
