"""Who a turn is for, when it happens and how it is worded: the facts of a turn that are not in the store."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from onrecord.facts.wording import Wording
from onrecord.records.hooks import Hook
from onrecord.records.registry import Registry

if TYPE_CHECKING:
    from onrecord.turn.steering.binding import BoundFlow


@dataclass(frozen=True, slots=True)
class Occasion:
    registry: Registry
    conversation_id: str
    now: datetime
    wording: Wording
    actor: str | None = None
    deps: Any = None
    retriever: Hook | None = None
    flow: "BoundFlow | None" = None
