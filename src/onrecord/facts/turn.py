"""What a turn returns. `Turn.model_dump(mode="json")` is the wire form everywhere."""

from datetime import datetime
from typing import Any, Literal

from pydantic import MISSING

from onrecord.facts.kinds import CardKind, CaseRef, Fact, Frozen, Omittable

Claim = Literal[
    "creation",
    "update",
    "submission",
    "completion",
    "deletion",
    "acceptance",
    "delivery",
    "future_notification",
]
Status = Literal["active", "handed_off", "ended"]


class Change(Frozen):
    """One field's old and new value, as JSON and as people read them. An absent side has no text."""

    case_ref: CaseRef
    field: str
    before: Any = MISSING
    after: Any = MISSING
    subject: str
    label: str
    before_text: Omittable[str] = None
    after_text: Omittable[str] = None


class Option(Frozen):
    id: str
    label: str


class Card(Frozen):
    """A stored question. A client shows it and sends back only its id and an option's id.

    `details` is what a reply says before the question: the changes and disclosures, in sentences.
    """

    id: str
    kind: CardKind
    question: str
    options: tuple[Option, ...]
    operation: str
    case_ref: Omittable[CaseRef] = None
    changes: tuple[Change, ...] = ()
    disclosures: tuple[str, ...] = ()
    details: str = ""
    expires_at: datetime


class Receipt(Frozen):
    """The proof of a committed act. Its `case_ref` has the revision that the act produced."""

    id: str
    event_ids: list[str]
    status_code: str
    case_ref: Omittable[CaseRef] = None
    changes: tuple[Change, ...] = ()
    claims: tuple[Claim, ...] = ()
    text: str


class Narration(Frozen):
    """What became of a narrator's prose. `blocked` has the reason for each passage that kept its template."""

    template: str
    reworded: int
    blocked: tuple[str, ...] = ()


class Turn(Frozen):
    """The answer to one message, click or batch of acts. `text` says only what `facts` hold.

    `asked` has the ids of the cards that the reply ends by asking about: a worded answer is about those.
    """

    id: str
    text: str
    facts: tuple[Fact, ...] = ()
    cards: tuple[Card, ...] = ()
    asked: tuple[str, ...] = ()
    receipts: tuple[Receipt, ...] = ()
    model_calls: int = 0
    status: Status = "active"
    narration: Omittable[Narration] = None
