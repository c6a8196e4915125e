"""The times that agreed meetings take from registered users, so that no two threads take the same one."""

from sqlalchemy import Column, Index, Table, Text

from sherlock.storage.tables.base import Instant, metadata
from sherlock.storage.tables.meetings import meeting_column

claims = Table(
    "claims",
    metadata,
    meeting_column(index=True),
    Column("email", Text, nullable=False),
    Column("starts_at", Instant, nullable=False),
    Column("ends_at", Instant, nullable=False),
    Index(None, "email", "ends_at"),
)
