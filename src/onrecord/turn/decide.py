"""The two ways into the core: a new turn, and the outcome of an effect. Both only put the steps in order.

Each returns a desk whose writes must be committed together. It has an answer, or an effect to dispatch,
after which `settle` goes on with the same turn.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from onrecord.facts import Receipt
from onrecord.records.refuse import EngineRefusal
from onrecord.records.registry import Registry
from onrecord.turn import (
    acts,
    amendments,
    answers,
    ask,
    identity,
    intake,
    moves,
    questions,
    queue,
    repair,
    settlement,
)
from onrecord.turn.ask import Answer
from onrecord.turn.deeds import Outcome
from onrecord.turn.desk import Desk
from onrecord.turn.files import Files, report
from onrecord.turn.reads import CaseById
from onrecord.turn.state import Confirming, Note, Request, Reservation, Retracted, State, Task
from onrecord.turn.steering import hearing, leading

MAX_MESSAGE_LENGTH = 4000
MAX_MOVES = 50


def begin(
    desk: Desk,
    message: Sequence[moves.Move],
    *,
    text: str | None = None,
    files: Files,
) -> Answer | None:
    state, progress = desk.state, desk.progress
    if state.status == "handed_off":
        intake.plan(progress, message[:MAX_MOVES])
        return _go_on(desk, silent=True)
    if state.untold:
        progress.remarks.append("late")
        progress.results += state.untold
        progress.receipts += state.untold_receipts
        state.untold, state.untold_receipts = [], []
    progress.follows_commit, state.just_done = state.just_done is not None, None
    queue.forget_old(desk)
    if text and len(text) > MAX_MESSAGE_LENGTH:
        desk.refuse(desk.refusal("message_too_long", limit=desk.wording.scalar(float(MAX_MESSAGE_LENGTH))))
    elif not message and not files.sent:
        desk.refuse(desk.refusal("empty_message"))
    if len(message) > MAX_MOVES:
        desk.refuse(desk.refusal("too_many_requests", limit=MAX_MOVES))
    else:
        message = hearing.translate(desk, message)
        intake.plan(progress, message)
        hearing.hear(desk, message)
    report(desk, files)
    return _go_on(desk)


def settle(desk: Desk, reservation: Reservation, outcome: Outcome) -> Answer | None:
    """The desk starts from the reservation's progress. With none, its turn is over, and the next one tells."""
    settlement.record(desk, reservation, outcome)
    if reservation.progress is not None:
        return _go_on(desk)
    _keep_for_next_turn(desk.state, desk.progress.results, desk.progress.receipts)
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


def _go_on(desk: Desk, *, silent: bool = False) -> Answer | None:
    progress = desk.progress
    while desk.dispatch is None:
        if awake := queue.next_awake(desk):
            acts.decide(desk, replace(awake, at=desk.now))
        elif progress.agenda:
            _perform(desk, progress.agenda.pop(0))
        elif desk.state.status == "handed_off":
            return _answer(desk, silent=silent)
        else:
            progress.questions = [each for each in progress.questions if not identity.holds(desk, each)]
            if not (identity.lead(desk) or leading.lead(desk) or repair.lead(desk)):
                return _answer(desk)
    reservation = desk.dispatch[0]
    reservation.progress = progress
    desk.state.running.append(reservation)
    return None


def _answer(desk: Desk, *, silent: bool = False) -> Answer:
    desk.progress.results += desk.progress.asides
    for question in desk.progress.questions:
        if silent or desk.state.status == "ended":
            desk.refuse(
                desk.refusal("handed_off") if silent else EngineRefusal("not_allowed", desk.say("flow.ended"))
            )
            continue
        with desk.logging_faults("Answering a question", refuses=True):
            questions.answer(desk, question)
    return ask.conclude(desk, silent=silent)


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
        case moves.Remark():
            repair.respond(desk, task)
        case moves.Inform():
            hearing.inform(desk, task)
        case _:
            assert_never(task)
