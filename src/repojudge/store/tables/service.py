"""Registered repositories, and the outbox."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from repojudge.store.tables.base import Label, Moment, metadata
from repojudge.store.tables.core import evaluations, model_calls

repositories = Table(
    "repositories",
    metadata,
    Column("tenant", Label, primary_key=True),
    Column("name", Label, primary_key=True),
    Column("source", Label, nullable=False),
    # The same for every spelling of the source; webhooks are matched by it.
    Column("address", Label, nullable=False, index=True),
    Column("branch", Label),
    Column("cron", Label),
    Column("timezone", Label, nullable=False),
    Column("options", JSON, nullable=False),
    Column("allow_forks", Boolean, nullable=False),
    Column("new_findings_only", Boolean, nullable=False),
    Column("commit_status", Text),
    Column("notify_url", Label),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Label, primary_key=True),
    Column("tenant", Label, nullable=False),
    Column("evaluation_id", Label, ForeignKey("evaluations.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    # Of the entries with one subject, only the newest is worth sending.
    Column("subject", Label, index=True),
    Column("payload", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    # When to try next. While an entry is being sent, this is the end of the sender's lease.
    Column("due_at", Moment, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("last_error", Label),
    # For a start, the ID of the flow run.
    Column("receipt", Text),
    Index(None, "state", "due_at"),
)

# With these, a scrape of the metrics reads only what has happened since the one before.
Index(None, evaluations.c.finished_at)
Index(None, model_calls.c.created_at)
