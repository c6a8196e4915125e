"""Jobs and their error history."""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from sherlock.storage.tables.base import Document, Instant, Serial, metadata, partial_index

OPEN = "state IN ('waiting', 'running', 'retrying')"
RUNNING = "state = 'running'"
# A bare IN would tempt SQLite to search the index on state, and then to sort the whole queue for one page.
STUCK = "(state IN ('retrying', 'failed', 'held')) IS TRUE"
DISCARDED = "state = 'discarded'"
RESUMED = "resumed_at IS NOT NULL AND state IN ('waiting', 'running')"

NO_TURN = "turn"  # The cause of a job that waits for its turn at a slow server.
LONGEST_REASON = 600
# Holds all that the queue's search reads. The migration makes it on SQLite alone, since PostgreSQL limits a key's size.
WORDS_INDEX = "ix_jobs_stuck_words"

jobs = Table(
    "jobs",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("stage", Text, nullable=False),
    Column("state", Text, nullable=False),  # waiting, running, retrying, done, held, failed or discarded
    Column("key", Text),  # Jobs that share a key run one at a time, in order of id.
    Column("message", Serial, ForeignKey("messages.id", ondelete="CASCADE"), index=True),
    Column("meeting_id", Text),
    Column("payload", Document),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("crashes", Integer, nullable=False, server_default="0"),
    Column("lease", Text),  # Names the claim under which the job is running.
    Column("due_at", Instant, nullable=False),  # When it may start; while running, when its lease ends.
    Column("cause", Text),
    Column("reason", Text),
    Column("created_at", Instant, nullable=False),  # For one that is planned ahead, when it first falls due.
    Column("finished_at", Instant),
    Column("words", Text),  # What its mail is found by, once it has been in the retry queue.
    Column("resumed_at", Instant),  # When it was last started over.
    Column("discarded_from", Text),  # The state to which it can be restored.
    Index(None, "meeting_id"),
    partial_index("ix_jobs_open", "stage", "due_at", where=OPEN),
    partial_index("ix_jobs_order", "key", "id", where=OPEN),
    partial_index("ix_jobs_running", "due_at", where=RUNNING),
    partial_index("ix_jobs_stuck", "id", where=STUCK),
    partial_index("ix_jobs_stuck_state", "state", "id", where=STUCK),
    partial_index("ix_jobs_stuck_cause", "cause", "id", where=STUCK),
    partial_index("ix_jobs_stuck_stage", "stage", "id", "state", where=STUCK),
    partial_index("ix_jobs_discarded", "id", where=DISCARDED),
    partial_index("ix_jobs_resumed", "id", where=RESUMED),
    partial_index("ix_jobs_finished", "finished_at", where="finished_at IS NOT NULL"),
    sqlite_autoincrement=True,
)

job_errors = Table(
    "job_errors",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("job", Serial, ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("at", Instant, nullable=False),
    Column("stage", Text, nullable=False),
    Column("reason", Text, nullable=False),
)
