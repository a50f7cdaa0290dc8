"""The two ways into the core: a new turn, and the outcome of an effect. Both only put the steps in order.

Each returns a desk whose writes must be committed together. It has an answer, or an effect to dispatch,
after which `settle` goes on with the same turn.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, assert_never

from onrecord.facts import AttachmentNotShown, Receipt
from onrecord.records.registry import Registry
from onrecord.turn import acts, amendments, answers, ask, deeds, intake, moves, questions, queue
from onrecord.turn.ask import Answer
from onrecord.turn.attempt import Attempt
from onrecord.turn.deeds import Failed, Outcome, Succeeded
from onrecord.turn.desk import Desk
from onrecord.turn.reads import CaseById, Unread
from onrecord.turn.state import Confirming, Deed, Note, Request, Reservation, Retracted, State, Task

MAX_MESSAGE_LENGTH = 4000
MAX_MOVES = 50


def begin(
    desk: Desk,
    message: Sequence[moves.Move],
    *,
    text: str | None = None,
    attachments: Sequence[moves.Attachment] = (),
) -> Answer | None:
    state, progress = desk.state, desk.progress
    if state.untold:
        progress.remarks.append("late")
        progress.results += state.untold
        progress.receipts += state.untold_receipts
        state.untold, state.untold_receipts = [], []
    queue.forget_old(desk)
    if text and len(text) > MAX_MESSAGE_LENGTH:
        desk.refuse(desk.refusal("message_too_long", limit=f"{MAX_MESSAGE_LENGTH:,}"))
    elif not message and not attachments:
        desk.refuse(desk.refusal("empty_message"))
    if len(message) > MAX_MOVES:
        desk.refuse(desk.refusal("too_many_requests", limit=MAX_MOVES))
    else:
        intake.plan(progress, message)
    reason = desk.say("attachment.no_model")
    for file in attachments:
        progress.asides.append(
            Note(AttachmentNotShown(attachment_id=file.id, filename=file.filename, reason=reason))
        )
    return _go_on(desk)


def settle(desk: Desk, reservation: Reservation, outcome: Outcome) -> Answer | None:
    """The desk starts from the reservation's progress. With none, its turn is over, and the next one tells."""
    state, deed = desk.state, reservation.deed
    state.running = [each for each in state.running if each.key != reservation.key]
    if isinstance(outcome, Succeeded):
        desk.writes.settled.append(reservation)
        deeds.commit(desk, _with_result(desk, deed, outcome))
    elif isinstance(outcome, Failed):
        desk.writes.settled.append(reservation)
        _fail(desk, reservation, outcome)
    else:
        state.running.append(replace(reservation, progress=None))
        deeds.report_unknown(desk, deed)
    if reservation.progress is not None:
        return _go_on(desk)
    _keep_for_next_turn(state, desk.progress.results, desk.progress.receipts)
    return None


def left_unseen(state: State, answer: Answer) -> None:
    """Nobody got this reply, so the next one tells its results, and a yes cannot be about its cards."""
    _keep_for_next_turn(state, answer.notes, answer.receipts)
    state.asked, state.answered, state.open = [], [], None


def _keep_for_next_turn(state: State, notes: Sequence[Note], receipts: Sequence[Receipt]) -> None:
    results = ("operational_outcome", "act_refused", "act_held", "act_changed_nothing", "knowledge")
    state.untold += [note for note in notes if note.fact.kind in results]
    state.untold_receipts += receipts


def likely_reads(registry: Registry, state: State, message: Sequence[moves.Move]) -> Iterator[CaseById]:
    """The cases that these moves will ask for. Fetching them first saves deciding twice."""
    for move in message:
        if isinstance(move, moves.Act) and isinstance(move.target, str):
            signature = registry.signatures.get(move.operation)
            if signature and signature.targets:
                yield CaseById(signature.targets[0].workflow.name, move.target)
        elif isinstance(move, moves.Click | moves.Assent):
            wait = state.waiting[-1].wait if state.waiting else None
            if isinstance(wait, Confirming):
                yield from (
                    CaseById(*covered[:2]) for covered in wait.revisions if covered[0] in registry.workflows
                )


def given_to_effect(desk: Desk, reservation: Reservation) -> dict[str, Any]:
    """What the effect was called with, for its `reconcile`."""
    attempt = _rebuild(desk, reservation.deed)
    given, operation = attempt.given(), attempt.signature.operation
    if operation.creates and operation.workflow:
        given[operation.new_record_name] = operation.workflow.parse(reservation.deed.drafts[0].data or "")
    return {"key": reservation.key} | given


def _rebuild(desk: Desk, deed: Deed) -> Attempt:
    """The attempt behind a reservation, with its cases as they were before the act."""
    attempt = acts.attempt_for(desk, deed.request)
    acts.find_targets(attempt)
    for name, argument in attempt.signature.arguments.items():
        given = deed.request.arguments
        attempt.values[name] = (
            argument.parse(given[name], desk.wording) if name in given else argument.default
        )
    return attempt


def _with_result(desk: Desk, deed: Deed, outcome: Succeeded) -> Deed:
    deed = (
        replace(deed, state_writes=deed.state_writes | outcome.state_writes) if outcome.state_writes else deed
    )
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


def _go_on(desk: Desk) -> Answer | None:
    progress = desk.progress
    while desk.dispatch is None:
        if awake := queue.next_awake(desk):
            acts.decide(desk, replace(awake, at=desk.now))
        elif progress.agenda:
            _perform(desk, progress.agenda.pop(0))
        else:
            progress.results += progress.asides
            for question in progress.questions:
                questions.answer(desk, question)
            return ask.conclude(desk)
    reservation = desk.dispatch[0]
    reservation.progress = progress
    desk.state.running.append(reservation)
    return None


def _perform(desk: Desk, task: Task) -> None:
    match task:
        case moves.Act():
            amendments.start(desk, task)
        case moves.Click():
            answers.click(desk, task)
        case moves.Assent():
            answers.assent(desk, task)
        case Request():
            acts.decide(desk, replace(task, at=desk.now))
        case moves.Correction():
            amendments.correct(desk, task)
        case moves.Revert():
            amendments.revert(desk)
        case moves.Withdrawal():
            amendments.withdraw(desk, task)
        case Retracted():
            amendments.retract(desk, task.act)
        case moves.Condition():
            amendments.hold_waiting(desk, task)
        case moves.Ambiguous():
            amendments.offer_choice(desk, task)
        case _:
            assert_never(task)
