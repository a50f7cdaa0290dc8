"""The 18 kinds of fact: all that a reply may say. Each is a flat JSON object tagged by `kind`."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import MISSING, BaseModel, ConfigDict, Field

T = TypeVar("T")

# None in Python, and left out of the JSON.
Omittable = Annotated[T | None, Field(exclude_if=lambda value: value is None)]

CardKind = Literal["confirm_command", "select_target", "single_select", "boolean"]
HoldCause = Literal["not_understood", "user_limit", "earlier_act", "identity", "case_busy", "outcome_unknown"]
Progress = Literal["running", "done", "failed", "closed"]
Relevance = Literal["this_turn", "background"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class CaseRef(Frozen):
    """A record at the revision it was read at; 0 for one not yet created."""

    workflow: str
    case_id: str
    expected_revision: int


class OperationAvailable(Frozen):
    kind: Literal["operation_available"] = "operation_available"
    workflow: str
    operation: str
    summary: str


class Record(Frozen):
    kind: Literal["record"] = "record"
    case_ref: CaseRef
    label: Omittable[str] = None
    phase: Any = None
    outcome: Omittable[Any] = None


class StateValue(Frozen):
    kind: Literal["state_value"] = "state_value"
    case_ref: CaseRef
    field: str
    value: Any


class ProposedChange(Frozen):
    """`before` and `after` are `pydantic.MISSING` for an item added or removed, and None when cleared."""

    kind: Literal["proposed_change"] = "proposed_change"
    case_ref: CaseRef
    field: str
    before: Any = MISSING
    after: Any = MISSING


class OperationalOutcome(Frozen):
    kind: Literal["operational_outcome"] = "operational_outcome"
    receipt_id: str
    event_ids: list[str]
    status_code: str


class InteractionAvailable(Frozen):
    kind: Literal["interaction_available"] = "interaction_available"
    interaction_id: str
    interaction_kind: CardKind


class InstructionDeclined(Frozen):
    kind: Literal["instruction_declined"] = "instruction_declined"
    case_ref: Omittable[CaseRef] = None
    interaction_id: str
    option_id: str
    question: str
    option_label: str


class ActAwaitingConfirmation(Frozen):
    kind: Literal["act_awaiting_confirmation"] = "act_awaiting_confirmation"
    case_ref: Omittable[CaseRef] = None
    operation: str
    subject: Omittable[str] = None


class ActRefused(Frozen):
    kind: Literal["act_refused"] = "act_refused"
    case_ref: Omittable[CaseRef] = None
    code: str
    explanation: str = ""


class ActChangedNothing(Frozen):
    kind: Literal["act_changed_nothing"] = "act_changed_nothing"
    case_ref: Omittable[CaseRef] = None
    operation: Omittable[str] = None
    explanation: str = ""


class ValueNeeded(Frozen):
    kind: Literal["value_needed"] = "value_needed"
    case_ref: Omittable[CaseRef] = None
    operation: str
    arguments: list[str]
    reason: Omittable[str] = None


class NotUnderstood(Frozen):
    kind: Literal["not_understood"] = "not_understood"
    words: str


class ActHeld(Frozen):
    kind: Literal["act_held"] = "act_held"
    operation: str
    because: str
    cause: HoldCause = "not_understood"
    case_ref: Omittable[CaseRef] = None


class WorkflowUnavailable(Frozen):
    kind: Literal["workflow_unavailable"] = "workflow_unavailable"
    workflow: str
    reason: str


class InteractionAlreadyAnswered(Frozen):
    kind: Literal["interaction_already_answered"] = "interaction_already_answered"
    interaction_id: str
    option_id: Omittable[str] = None
    progress: Progress


class AttachmentNotShown(Frozen):
    kind: Literal["attachment_not_shown"] = "attachment_not_shown"
    attachment_id: str
    filename: Omittable[str] = None
    reason: str


class ObligationOpen(Frozen):
    kind: Literal["obligation_open"] = "obligation_open"
    case_ref: CaseRef
    obligation: Any
    sentence: Omittable[str] = None
    relevance: Relevance = "this_turn"


class Knowledge(Frozen):
    kind: Literal["knowledge"] = "knowledge"
    chunk_id: str
    source_id: str
    text: str


Fact = Annotated[
    OperationAvailable
    | Record
    | StateValue
    | ProposedChange
    | OperationalOutcome
    | InteractionAvailable
    | InstructionDeclined
    | ActAwaitingConfirmation
    | ActRefused
    | ActChangedNothing
    | ValueNeeded
    | NotUnderstood
    | ActHeld
    | WorkflowUnavailable
    | InteractionAlreadyAnswered
    | AttachmentNotShown
    | ObligationOpen
    | Knowledge,
    Field(discriminator="kind"),
]
