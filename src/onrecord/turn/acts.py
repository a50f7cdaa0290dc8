"""The checks that every act goes through, in order. The first that fails gives the act's one result."""

from dataclasses import replace
from typing import Any

from onrecord.errors import DefinitionError
from onrecord.facts import Knowledge
from onrecord.records.fields import show
from onrecord.records.refuse import Refuse
from onrecord.text.money import CurrencyMismatch
from onrecord.text.names import capitalize, end_sentence
from onrecord.turn import arguments, cards, deeds, drafts, intake, queue, targets
from onrecord.turn.attempt import Attempt, Missing, Stopped
from onrecord.turn.desk import Desk, key_of
from onrecord.turn.reads import Unread
from onrecord.turn.state import ClosedCard, Confirming, Pointer, Queued, Request


def attempt_for(desk: Desk, request: Request) -> Attempt:
    own = Request(
        request.id,
        request.operation,
        request.at,
        dict(request.targets),
        dict(request.arguments),
        request.rejected,
        request.wants_card,
        request.countered,
    )
    return Attempt(desk, own, desk.registry.signatures[request.operation])


def decide(desk: Desk, request: Request, confirmed: Confirming | None = None) -> None:
    """With `confirmed`, the user has said yes to that card, and the act runs if it still means the same."""
    if request.operation not in desk.registry.signatures:
        desk.drop(request.id)
        desk.refuse(desk.refusal("unknown_operation"))
        return
    if request.id not in desk.progress.touched:
        desk.progress.touched.append(request.id)
    attempt = attempt_for(desk, request)
    try:
        _pass_checks(attempt, confirmed)
    except Unread:
        raise
    except Missing as missing:
        cards.ask_for(desk, attempt.request, missing, attempt.ref, attempt.action(with_values=False))
    except Stopped as stopped:
        _stop(attempt, stopped, confirmed)
    except Exception as error:
        if confirmed:
            desk.close(
                ClosedCard(confirmed.card.id, "failed", request.id, key_of(attempt.ref), cards.CONFIRM)
            )
        answer_refusal(attempt, as_refusal(attempt, error))


def as_refusal(attempt: Attempt, error: Exception) -> Refuse:
    desk, signature = attempt.desk, attempt.signature
    if isinstance(error, CurrencyMismatch):
        return desk.refusal("wrong_currency", one=error.currencies[0], other=error.currencies[1])
    if not isinstance(error, Refuse):
        return desk.fault(signature.name, error)
    parameters = signature.operation.parameters
    if unknown := {*filter(None, [error.argument]), *(error.instead or ())} - parameters.keys():
        problem = f"Refuse names {min(unknown)!r}, but {signature.name} takes: {', '.join(parameters)}."
        return desk.fault(signature.name, DefinitionError(problem))
    return error


def answer_refusal(attempt: Attempt, refusal: Refuse) -> None:
    """Ask again for a refused value, or end the act and make its counter-offer."""
    desk, request = attempt.desk, attempt.request
    action = attempt.action(with_values=_is_complete(attempt)) if attempt.case or attempt.values else ""
    # An offer that is itself refused gets no further one, or two rules could bargain for ever.
    if refusal.instead and not request.countered:
        desk.drop(request.id)
        desk.refuse(refusal, attempt.ref)
        offer = amended(attempt, intake.plain_values(refusal.instead), wants_card=True)
        decide(desk, replace(offer, countered=True))
    elif missing := arguments.ask_again(attempt, refusal):
        cards.ask_for(desk, request, missing, attempt.ref, attempt.action(with_values=False))
    else:
        desk.drop(request.id)
        desk.refuse(refusal, attempt.ref, action=action)


def amended(
    attempt: Attempt, values: dict[str, Any], *, add: bool = False, wants_card: bool = False
) -> Request:
    """The request with these values on top of its own. A record parameter's value names its case."""
    request = attempt.request
    names = {target.name for target in attempt.signature.targets}
    pointers = {
        name: targets.pointer_to(value)
        for name, value in values.items()
        if name in names and value is not None
    }
    given = {name: value for name, value in values.items() if name not in names}
    return replace(
        request,
        at=attempt.desk.now,
        targets=request.targets | pointers,
        arguments=intake.merged(request.arguments, given, add=add),
        wants_card=request.wants_card or wants_card,
        countered=False,
    )


def find_targets(attempt: Attempt) -> None:
    try:
        targets.resolve(attempt)
    finally:
        for target in attempt.signature.targets:
            if target.name in attempt.cases and not target.implied:
                attempt.desk.engage(attempt.cases[target.name].key)


def check_requirement(attempt: Attempt) -> None:
    """A refusal that does not depend on the values comes before they are asked for."""
    requires = attempt.signature.operation.hooks.requires
    if requires and requires(attempt.given()) is False:
        raise attempt.desk.refusal("not_possible")


def _pass_checks(attempt: Attempt, confirmed: Confirming | None) -> None:
    desk, request, operation = attempt.desk, attempt.request, attempt.signature.operation
    workflow = operation.workflow
    if operation.creates and workflow:
        desk.progress.mentions[workflow.name] = [Pointer("request", request.id)]
    if not confirmed:
        targets.adopt_mention(attempt)
    if unavailable := queue.unavailable(desk, attempt.signature.workflow):
        raise Stopped(unavailable)
    queue.check_prerequisite(attempt)
    try:
        find_targets(attempt)
    except Missing:
        queue.check_limits(attempt)
        raise
    if not confirmed:
        queue.check_limits(attempt)
    queue.check_free(attempt)
    check_requirement(attempt)
    if operation.creates and workflow and workflow.singleton:
        queue.check_singleton(attempt)
    arguments.complete(attempt)
    if not operation.changes:
        _look_up(attempt)
        return
    _keep_time_of_card(attempt)
    proposal = drafts.propose(attempt, seen_before=confirmed is not None)
    case = attempt.case
    if workflow and workflow.singleton and case and case.finished:
        draft = proposal.drafts.get(attempt.signature.targets[0].name)
        if draft and not draft.finished:
            queue.check_singleton(attempt, reopens=True)
    attempt.subject = attempt.sentence("subject", proposal.records if proposal.created else None)
    if confirmed and confirmed.digest != proposal.digest:
        desk.refuse(desk.refusal("card_stale", "changed"), confirmed.card.case_ref)
        desk.drop(request.id)
        decide(desk, replace(request, at=desk.now, wants_card=True))
        return
    confirm = operation.hooks.confirm(attempt.given()) if operation.hooks.confirm else operation.confirm
    # Only an explicit False waives the card: a function that forgets to return must not.
    if confirmed or (confirm is False and not request.wants_card and not proposal.context.disclosures):
        deeds.carry_out(attempt, proposal, confirmed.card.id if confirmed else None)
    else:
        cards.ask_to_confirm(attempt, proposal, click_only=confirm == "click")


def _keep_time_of_card(attempt: Attempt) -> None:
    """An act identical to a waiting one must give the same draft, so that it gets the same card."""
    earlier = attempt.desk.waiting(attempt.request.id)
    if not earlier or earlier.at == attempt.request.at or not isinstance(earlier.wait, Confirming):
        return
    if earlier.targets == attempt.request.targets and cards.is_current(attempt.desk, earlier.wait):
        before = attempt_for(attempt.desk, earlier)
        before.cases = attempt.cases
        try:
            arguments.complete(before)
        except (Missing, Refuse):
            return
        if before.values == attempt.values:
            attempt.request.at, attempt.request.arguments, attempt.values = (
                earlier.at,
                before.request.arguments,
                before.values,
            )


def _look_up(attempt: Attempt) -> None:
    desk, operation = attempt.desk, attempt.signature.operation
    drafts.load(attempt)
    returned = attempt.call("look-up", operation.call)
    result = returned.value
    text = attempt.sentence("reads", result=result)
    if text is None:
        empty = result is None or (isinstance(result, str | list | tuple | dict) and not result)
        text = (
            desk.say("knowledge.found_nothing")
            if empty
            else end_sentence(capitalize(show(result, desk.wording)))
        )
    desk.drop(attempt.request.id)
    desk.state.values.update(returned.context.writes)
    desk.note(Knowledge(chunk_id=desk.new_id("chunk"), source_id=operation.name, text=text))


def _stop(attempt: Attempt, stopped: Stopped, confirmed: Confirming | None) -> None:
    desk, request = attempt.desk, attempt.request
    desk.note(stopped.fact, action=confirmed.action if confirmed else attempt.action(with_values=False))
    if stopped.behind:
        desk.park(
            replace(request, wait=Queued(stopped.behind), wants_card=request.wants_card or bool(confirmed))
        )
        return
    # A card on a busy case can be answered again later, and unclear words do not undo what was already said.
    cause = getattr(stopped.fact, "cause", None)
    if cause != "not_understood" and not (confirmed and cause == "case_busy"):
        desk.drop(request.id)


def _is_complete(attempt: Attempt) -> bool:
    return attempt.values.keys() == attempt.signature.arguments.keys()
