"""What an effect's outcome does to its reservation: commit it, free it, or leave it held."""

from dataclasses import replace
from typing import Any

from onrecord.turn import acts, deeds
from onrecord.turn.attempt import Attempt
from onrecord.turn.deeds import Failed, Outcome, Succeeded
from onrecord.turn.desk import Desk
from onrecord.turn.reads import Unread
from onrecord.turn.state import Deed, Reservation
from onrecord.turn.steering import events


def record(desk: Desk, reservation: Reservation, outcome: Outcome) -> None:
    state, deed = desk.state, reservation.deed
    state.running = [each for each in state.running if each.key != reservation.key]
    if isinstance(outcome, Succeeded):
        desk.writes.settled.append(reservation)
        deeds.commit(desk, _with_result(desk, deed, outcome))
        if any(each.name == deed.request.operation for each in desk.registry.with_role("hand_off")):
            _step_back(desk)
    elif isinstance(outcome, Failed):
        desk.writes.settled.append(reservation)
        _fail(desk, reservation, outcome)
    else:
        state.running.append(replace(reservation, progress=None))
        deeds.report_unknown(desk, deed)


def given_to_effect(desk: Desk, reservation: Reservation) -> dict[str, Any]:
    """What the effect was called with, for its `reconcile`."""
    attempt = _rebuild(desk, reservation.deed)
    given, operation = attempt.given(), attempt.signature.operation
    if operation.creates and operation.workflow:
        given[operation.new_record_name] = operation.workflow.parse(reservation.deed.drafts[0].data or "")
    return {"key": reservation.key} | given


def _step_back(desk: Desk) -> None:
    """A person has the conversation now, and has been told what was waiting."""
    desk.state.status, desk.state.held_questions = "handed_off", []
    for request in desk.state.waiting:
        desk.drop(request.id)


def _rebuild(desk: Desk, deed: Deed) -> Attempt:
    """The attempt behind a reservation, with its cases as they were before the act."""
    attempt, given = acts.attempt_for(desk, deed.request), deed.request.arguments
    acts.find_targets(attempt)
    for name, argument in attempt.signature.arguments.items():
        attempt.values[name] = (
            argument.parse(given[name], desk.wording) if name in given else argument.default
        )
    return attempt


def _with_result(desk: Desk, deed: Deed, outcome: Succeeded) -> Deed:
    if outcome.state_writes:
        deed = replace(deed, state_writes=deed.state_writes | outcome.state_writes)
    signature = desk.registry.signatures.get(deed.request.operation)
    if outcome.result is None or signature is None or "reads" not in signature.operation.hooks.sentences:
        return deed
    try:
        text = _rebuild(desk, deed).sentence("reads", result=outcome.result)
    except Unread:
        raise
    except Exception as error:
        # The effect has happened, so a bug in its wording must not stop the receipt.
        desk.fault(f"reads= of {signature.name}", error)
        return deed
    return replace(deed, receipt=deed.receipt.model_copy(update={"text": f"{deed.receipt.text} {text}"}))


def _fail(desk: Desk, reservation: Reservation, outcome: Failed) -> None:
    deed, refusal = reservation.deed, outcome.refusal
    deeds.release(desk, deed)
    events.failed(desk, deed.request.operation)
    if refusal is None:
        deeds.keep_key_for_retry(desk, reservation)
        deeds.report_failure(desk, deed, desk.refusal("effect_failed"))
    elif refusal.argument or refusal.instead:
        attempt = _rebuild(desk, deed)
        # The user confirmed this one, so it may get an offer even if it was one.
        attempt.request.countered = False
        acts.answer_refusal(attempt, acts.as_refusal(attempt, refusal))
    else:
        deeds.report_failure(desk, deed, refusal)
