"""The schema. Names carry a prefix, because the database may be the app's own.

A turn should touch few b-trees, so small rows live in their primary key and whatever only the engine
reads is one JSON column.
"""

from sqlalchemy import Column, Index, Integer, MetaData, Table, Text, text

# The newest migration. Comparing it with the stored one spares a current database from loading Alembic.
REVISION = "0001"
VERSION_TABLE = "onrecord_version"

metadata = MetaData()

conversations = Table(
    "onrecord_conversations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("opened_by", Text),
    Column("revision", Integer, nullable=False),
    Column("state", Text, nullable=False),
)

turns = Table(
    "onrecord_turns",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("at", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("input", Text, nullable=False),
    Column("body", Text, nullable=False),
)

# A shared record's owner is "". The columns after `held_by` are derived from the record, for finding it.
cases = Table(
    "onrecord_cases",
    metadata,
    Column("workflow", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("data", Text, nullable=False),
    Column("held_by", Text),
    Column("owner", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("id_key", Text, nullable=False),
    Column("label_key", Text, nullable=False),
    Column("finished", Integer, nullable=False),
    Column("owing", Integer, nullable=False),
    Column("sole", Integer, nullable=False),
    Index("onrecord_cases_of_owner", "workflow", "owner", "finished", "id"),
    Index("onrecord_cases_by_id_key", "workflow", "owner", "id_key"),
    Index("onrecord_cases_by_label_key", "workflow", "owner", "label_key"),
    Index("onrecord_cases_owing", "workflow", "owner", "id", sqlite_where=text("owing = 1")),
    Index("onrecord_cases_sole", "workflow", "owner", unique=True, sqlite_where=text("sole = 1")),
)

# Open cards are part of their conversation's state; these are the ones that have been closed.
cards = Table(
    "onrecord_cards",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("body", Text, nullable=False),
    sqlite_with_rowid=False,
)

# A tool's event has "" for its workflow and case.
events = Table(
    "onrecord_events",
    metadata,
    Column("workflow", Text, primary_key=True),
    Column("case_id", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("conversation_id", Text, nullable=False),
    Column("body", Text, nullable=False),
    sqlite_with_rowid=False,
)

# One row for each unsettled effect. A tool's `hold` names the tool and its user, so two cannot be out at once.
reservations = Table(
    "onrecord_reservations",
    metadata,
    Column("hold", Text, primary_key=True),
    Column("key", Text, nullable=False),
    Column("conversation_id", Text, nullable=False),
    sqlite_with_rowid=False,
)
