"""Small pieces of state: connectors' sync marks, one-time tokens and counters."""

from sqlalchemy import BigInteger, Column, Table, Text

from sherlock.storage.tables.base import Document, Instant, metadata

connector_state = Table(
    "connector_state",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Document),
)

replay_tokens = Table(
    "replay_tokens",
    metadata,
    Column("token", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("expires_at", Instant, nullable=False, index=True),
)

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
    Column("expires_at", Instant, index=True),
)
