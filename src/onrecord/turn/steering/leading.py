"""Once the user's own requests are decided, the flow takes the lead: it proposes, says and asks."""

from dataclasses import replace

from onrecord.flow import Prompt, Question, Stack
from onrecord.records.arguments import Rejected
from onrecord.records.fields import show
from onrecord.records.registry import Signature
from onrecord.text.names import humanize
from onrecord.turn import arguments, cards, queue
from onrecord.turn.desk import Desk
from onrecord.turn.state import BEHIND_FLOW, Confirming, OpenAsk, Queued, Request
from onrecord.turn.steering import events
from onrecord.turn.steering.admission import admits, slots_for


def lead(desk: Desk) -> bool:
    """Put the flow's next act on the agenda, or close a finished digression. False when there is neither."""
    stack, progress = desk.stack, desk.progress
    if stack is None:
        return False
    events.catch_up(desk)
    if request := _woken(desk) or _handing_off(desk, stack) or _awaited(desk, stack):
        progress.led.append(request.operation)
        progress.agenda.append(request)
        return True
    for prompt in stack.prompts:
        if prompt.terminal and prompt.ask and prompt.ask not in progress.last_words:
            progress.last_words.append(prompt.ask)
    # Its last words are in this reply, so a finished digression need not wait for the user's next message.
    if stack.closing and (closed := "/".join(stack.overlay_path) + "/") not in progress.led:
        progress.led.append(closed)
        events.follow(desk, stack.turn(counted=False))
        return True
    if stack.terminated and desk.state.status == "active":
        desk.state.status = "ended"
    return False


def question(desk: Desk) -> str | None:
    """The first active step's question, which becomes the open ask."""
    stack, bound = desk.stack, desk.occasion.flow
    if stack is None or bound is None:
        return None
    for prompt in stack.prompts:
        if prompt.terminal or not (prompt.missing or prompt.ask or prompt.commit):
            continue
        if prompt.missing:
            slot = prompt.missing[0]
            desk.state.open = OpenAsk(step=prompt.step, key=slot)
            if prompt.ask and prompt.missing == prompt.collect:
                return prompt.ask
            argument, owner = bound.slots[slot], bound.owner_of(slot)
            own = owner.operation.questions.get(slot) if owner else None
            return own or arguments.question_for(desk, argument, list(argument.choices))
        if prompt.ask or (prompt.commit and admits(desk, prompt.commit)):
            desk.state.open = OpenAsk(step=prompt.step, key=_decision_of(stack, prompt))
            return prompt.ask or desk.say("flow.what_to_change")
    return None


def offered(desk: Desk) -> frozenset[str] | None:
    """The operations worth showing an interpreter: what the flow offers, and the intents that can open more."""
    if desk.stack is None or desk.stack.mode == "observe":
        return None
    intents = (each.name for each in desk.registry.with_role("intent"))
    return frozenset([*desk.stack.offered_tools(), *intents])


def open_decisions(desk: Desk) -> dict[str, Question]:
    """A question that a bare flow does not declare is a yes or no, described by its name."""
    if desk.stack is None:
        return {}
    declared = desk.stack.flow.questions or {}
    names = desk.stack.decision_scope().questions
    return {name: declared.get(name) or Question("boolean", humanize(name)) for name in sorted(names)}


def has_own_repair(desk: Desk) -> bool:
    """Whether an active step says for itself when to give up."""
    stack = desk.stack
    return stack is not None and any(stack.flow.all_steps[step].repair for step in stack.active)


def where_things_stood(desk: Desk, *, with_values: bool) -> str | None:
    stack, bound = desk.stack, desk.occasion.flow
    if stack is None or bound is None or not desk.progress.came_back:
        return None
    stages = stack.flow.plans[stack.digression.name if stack.digression else ""].stages.values()
    slots = (
        [slot for stage in stages for slot in stage.collect if slot not in stack.flow.redact]
        if with_values
        else []
    )
    known = []
    for slot in dict.fromkeys(slot for slot in slots if stack.get(slot) is not None):
        argument = bound.slots[slot]
        try:
            value = argument.parse(stack.get(slot), desk.wording)
        except Rejected:
            continue
        known.append(f"{argument.label}: {show(value, desk.wording, argument.look)}")
    return desk.say("flow.back.values", values="; ".join(known)) if known else desk.say("flow.back")


def _decision_of(stack: Stack, prompt: Prompt) -> str | None:
    """The one question that the step waits on. A plain answer is never taken for a digression's trigger."""
    plan = stack.flow.plans[stack.digression.name if stack.digression else ""]
    step = plan.steps[prompt.step]
    guards = [
        *plan.leaving_guards(step),
        *(guard for tool in step.allow for guard in plan.never_until.get(tool, ())),
    ]
    questions = {question for guard in guards for question in guard.questions}
    return questions.pop() if len(questions) == 1 else None


def _woken(desk: Desk) -> Request | None:
    queued = (each for each in desk.state.waiting if each.wait == Queued(BEHIND_FLOW))
    return next(
        (each for each in queued if each.operation not in desk.progress.led and admits(desk, each.operation)),
        None,
    )


def _handing_off(desk: Desk, stack: Stack) -> Request | None:
    tool = desk.registry.with_role("hand_off")
    return (
        _new_request(desk, tool[0]) if stack.handing_off and tool and not _dealt_with(desk, tool[0]) else None
    )


def _awaited(desk: Desk, stack: Stack) -> Request | None:
    bound = desk.occasion.flow
    assert bound
    for prompt in stack.prompts:
        signature = None if prompt.terminal else bound.awaited_tool(prompt)
        # A tool that takes the missing slots asks for them itself, with its options and its checks.
        if signature is None or not signature.arguments.keys() >= {*prompt.missing}:
            continue
        if _dealt_with(desk, signature) or not admits(desk, signature.name):
            continue
        waiting = next((each for each in desk.state.waiting if each.operation == signature.name), None)
        if waiting is None:
            needs_more = any(
                each.required and stack.get(name) is None for name, each in signature.arguments.items()
            )
            # After a no or a refusal, the same values are not proposed again unasked.
            if needs_more or desk.state.tried.get(signature.name) != slots_for(desk, signature):
                return _new_request(desk, signature, prompt.ask)
        elif isinstance(waiting.wait, Confirming) and not cards.is_current(desk, waiting.wait):
            return replace(waiting, wants_card=True)
        elif desk.progress.came_back:
            for key in queue.case_keys(desk, waiting):
                desk.engage(key)
    return None


def _dealt_with(desk: Desk, signature: Signature) -> bool:
    running = any(each.deed.request.operation == signature.name for each in desk.state.running)
    return running or signature.name in desk.progress.led or signature.name in desk.progress.ended


def _new_request(desk: Desk, signature: Signature, question: str | None = None) -> Request:
    """The user did not ask for this act, so if it changes anything it gets a card."""
    wants_card = signature.operation.role != "hand_off"
    return Request(desk.new_id("act"), signature.name, desk.now, wants_card=wants_card, question=question)
