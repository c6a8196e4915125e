"""The built-in calendar."""

from sqlalchemy import Column, Table, Text

from sherlock.storage.tables.base import Document, Instant, metadata

calendar_events = Table(
    "calendar_events",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("uid", Text, primary_key=True),
    Column("ends_at", Instant),  # Null for a series.
    Column("changed_at", Instant, nullable=False),
    Column("event", Document, nullable=False),
)

calendar_feeds = Table(
    "calendar_feeds",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("token_digest", Text, nullable=False, unique=True),
    Column("sealed_token", Text, nullable=False),
)
