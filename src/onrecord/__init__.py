"""Assistants that act on real records: a model may propose, code decides, and the reply says what is on record."""

from onrecord.errors import (
    CaseBusy,
    DefinitionError,
    EncoderUnavailable,
    ForeignConversation,
    InvalidInput,
    OnRecordError,
    StoreError,
    TurnIdReused,
    UnknownCase,
)
from onrecord.facts import Card, Fact, Option, Receipt, Turn
from onrecord.records.context import Context
from onrecord.records.marks import Currency, Implied, Internal, Loaded
from onrecord.records.operation import Operation
from onrecord.records.refuse import Refuse
from onrecord.records.workflow import Workflow
from onrecord.runtime.app import App
from onrecord.runtime.blocking import Blocking
from onrecord.runtime.conversation import Conversation
from onrecord.runtime.handoff import Handoff
from onrecord.text.money import Money
from onrecord.turn.knowledge import Chunk
from onrecord.turn.moves import (
    Act,
    Ambiguous,
    Attachment,
    Condition,
    Correction,
    Described,
    Inform,
    Question,
    Remark,
    Revert,
    Unclear,
    Withdrawal,
)

__all__ = [
    "Act",
    "Ambiguous",
    "App",
    "Attachment",
    "Blocking",
    "Card",
    "CaseBusy",
    "Chunk",
    "Condition",
    "Context",
    "Conversation",
    "Correction",
    "Currency",
    "DefinitionError",
    "Described",
    "EncoderUnavailable",
    "Fact",
    "ForeignConversation",
    "Handoff",
    "Implied",
    "Inform",
    "Internal",
    "InvalidInput",
    "Loaded",
    "Money",
    "OnRecordError",
    "Operation",
    "Option",
    "Question",
    "Receipt",
    "Refuse",
    "Remark",
    "Revert",
    "StoreError",
    "Turn",
    "TurnIdReused",
    "Unclear",
    "UnknownCase",
    "Withdrawal",
    "Workflow",
]
