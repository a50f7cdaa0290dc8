"""Whether the flow lets an act run, and if not, what has to happen first in the customer's words."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from onrecord.flow import Refusal, Stack, confirmed_key
from onrecord.records import phrasing
from onrecord.records.arguments import Rejected
from onrecord.records.refuse import Refuse
from onrecord.records.registry import Signature
from onrecord.turn.attempt import Attempt
from onrecord.turn.desk import Desk
from onrecord.turn.intake import description_in
from onrecord.turn.state import Pointer
from onrecord.turn.steering import events
from onrecord.turn.steering.binding import as_slot


def admits(desk: Desk, tool: str) -> bool:
    """Whether the tool could run once the user confirms it."""
    return desk.stack is None or desk.stack.mode == "observe" or _refusal(desk.stack, tool) is None


def admit(attempt: Attempt, *, confirmed: bool) -> None:
    """An argument is the slot of its name, so a new act takes from the slots and gives to them."""
    desk, request, stack = attempt.desk, attempt.request, attempt.desk.stack
    if stack is None:
        return
    if confirmed:
        events.follow(desk, stack.settle())
    else:
        if desk.waiting(request.id) is None and attempt.signature.operation.role is None:
            _take_slots(attempt, stack)
        given = {name: pointer.text for name, pointer in request.targets.items() if pointer.by != "request"}
        events.write(desk, slots_in(desk, attempt.signature, given | request.arguments))
        events.catch_up(desk)
    _check(attempt, stack)


def admit_values(attempt: Attempt) -> None:
    """Picking an option may have corrected a slot, and with it what the flow admits."""
    desk, stack = attempt.desk, attempt.desk.stack
    if stack is None:
        return
    given = {
        name: attempt.request.arguments[name] for name in attempt.values if name in attempt.request.arguments
    }
    if changed := {
        slot: value
        for slot, value in slots_in(desk, attempt.signature, given).items()
        if stack.get(slot) != value
    }:
        events.write(desk, changed)
        events.catch_up(desk)
        _check(attempt, stack)


def note_deviation(desk: Desk, tool: str) -> None:
    """In observe mode, record a call that the flow would have refused, at the moment that it runs."""
    if desk.stack and desk.stack.mode == "observe" and _refusal(desk.stack, tool):
        desk.stack.attempt(tool, assume=[confirmed_key(tool)])


def slots_in(desk: Desk, signature: Signature, given: Mapping[str, Any]) -> dict[str, Any]:
    """The valid values that are slots. A look-up ("are you open on Sunday?") only fills what is being collected."""
    stack, bound = desk.stack, desk.occasion.flow
    assert stack and bound
    names = given.keys() & bound.slots.keys()
    if names and not signature.operation.changes:
        names &= {slot for prompt in stack.prompts for slot in prompt.collect}
    slots = {}
    for name in sorted(names):
        if (
            name in signature.operation.parameters
            and given[name] is not None
            and description_in(given[name]) is None
        ):
            with suppress(Rejected):
                slots[name] = as_slot(
                    signature.arguments.get(name, bound.slots[name]).parse(given[name], desk.wording)
                )
    return slots


def slots_for(desk: Desk, signature: Signature) -> str:
    """The slots that the operation takes, as they stand, in a form that can be compared later."""
    assert desk.stack
    return repr(
        [desk.stack.get(slot) for slot in desk.stack.flow.slots if slot in signature.operation.parameters]
    )


def _take_slots(attempt: Attempt, stack: Stack) -> None:
    request, signature = attempt.request, attempt.signature
    for slot in stack.flow.slots:
        if (value := stack.get(slot)) is None:
            continue
        if slot in signature.arguments:
            request.arguments.setdefault(slot, value)
        elif any(target.name == slot for target in signature.targets):
            request.targets.setdefault(slot, Pointer("name", str(value)))


def _check(attempt: Attempt, stack: Stack) -> None:
    desk, tool = attempt.desk, attempt.signature.name
    if stack.mode == "enforce" and not stack.admits(tool):
        if refusal := _refusal(stack, tool):
            raise Refuse("not_allowed", _explanation(attempt, stack, refusal))
        # Only the user's yes is missing, so the act needs a card whatever its own setting.
        attempt.request.wants_card = True
    # Nothing runs on the strength of a text that this very reply is about to say.
    attempt.request.wants_card |= desk.progress.disclosed and attempt.signature.operation.role is None
    desk.state.tried[tool] = slots_for(desk, attempt.signature)


def _refusal(stack: Stack, tool: str) -> Refusal | None:
    yes = confirmed_key(tool)
    refusal = stack.refusal(tool, assume=[yes])
    if refusal and any(yes in plan.keys for plan in stack.flow.plans.values()):
        # The yes may finish a step that stands before the one that allows the tool.
        trial = stack.copy()
        trial.write({yes: True}, engine_keys=True)
        trial.settle()
        return None if trial.admits(tool) else refusal
    return refusal


def _explanation(attempt: Attempt, stack: Stack, refusal: Refusal) -> str:
    desk = attempt.desk
    say = partial(desk.say, wanted=phrasing.as_action(attempt.signature))
    bound, flow, tool = desk.occasion.flow, stack.flow, refusal.tool
    assert bound
    if refusal.code == "ended":
        return say("flow.ended")
    if refusal.code == "once":
        running = any(each.deed.request.operation == tool for each in desk.state.running)
        return say("because.tool_busy" if running else "flow.once")
    if tool not in flow.allowed_somewhere | flow.ambient_somewhere and tool not in flow.read_only:
        return say("refused.unknown_operation")
    prompts = [prompt for prompt in stack.prompts if not prompt.terminal]
    unset = [key for key in refusal.blocking_keys if stack.get(key) in (None, False)]
    setters = [each for each in desk.registry.signatures.values() if each.operation.sets.intersection(unset)]
    awaited = [each for prompt in prompts if (each := bound.awaited_tool(prompt))]
    if first := next(
        (each for each in (*awaited, *setters) if each.name != tool and each.operation.role != "intent"), None
    ):
        return say(
            "flow.first.identity" if first.operation.role == "identify" else "flow.first.tool",
            action=phrasing.as_action(first),
        )
    missing = [
        *(slot for prompt in prompts for slot in prompt.missing),
        *(key for key in unset if key in bound.slots),
    ]
    if missing:
        return say(
            "flow.first.values",
            labels=desk.wording.listing([bound.slots[slot].label for slot in dict.fromkeys(missing)]),
        )
    if described := [text for key in unset if key in flow.state and (text := flow.state[key].description)]:
        return say("flow.first.described", description=described[0])
    return say("flow.first.answer" if any(prompt.ask for prompt in prompts) else "flow.not_now")
