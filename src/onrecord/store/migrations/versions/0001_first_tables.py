"""Conversations, turns, cases, closed cards, events and reservations."""

from typing import Any

from alembic import op
from sqlalchemy import Column, Integer, Text, text

revision = "0001"
down_revision = None


def _keys(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, primary_key=True) for name in names]


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "onrecord_conversations",
        *_keys("id"),
        Column("opened_by", Text),
        *_required(Integer, "revision"),
        *_required(Text, "state"),
    )
    op.create_table(
        "onrecord_turns",
        *_keys("conversation_id", "id"),
        *_required(Integer, "position"),
        *_required(Text, "at", "fingerprint", "input", "body"),
    )
    op.create_table(
        "onrecord_cases",
        *_keys("workflow", "id"),
        *_required(Integer, "revision"),
        *_required(Text, "data"),
        Column("held_by", Text),
        *_required(Text, "owner", "label", "id_key", "label_key"),
        *_required(Integer, "finished", "owing", "sole"),
    )
    owned = ["workflow", "owner"]
    op.create_index("onrecord_cases_of_owner", "onrecord_cases", [*owned, "finished", "id"])
    op.create_index("onrecord_cases_by_id_key", "onrecord_cases", [*owned, "id_key"])
    op.create_index("onrecord_cases_by_label_key", "onrecord_cases", [*owned, "label_key"])
    op.create_index("onrecord_cases_owing", "onrecord_cases", [*owned, "id"], sqlite_where=text("owing = 1"))
    op.create_index(
        "onrecord_cases_sole", "onrecord_cases", owned, unique=True, sqlite_where=text("sole = 1")
    )
    op.create_table(
        "onrecord_cards", *_keys("conversation_id", "id"), *_required(Text, "body"), sqlite_with_rowid=False
    )
    op.create_table(
        "onrecord_events",
        *_keys("workflow", "case_id"),
        Column("revision", Integer, primary_key=True),
        *_keys("id"),
        *_required(Text, "conversation_id", "body"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "onrecord_reservations",
        *_keys("hold"),
        *_required(Text, "key", "conversation_id"),
        sqlite_with_rowid=False,
    )
