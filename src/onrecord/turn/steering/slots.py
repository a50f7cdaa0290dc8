"""An argument is the slot of its name: how values pass between an act and the flow.

An act's own values stay its own. It takes from the slots only what it lacks, and then it gets a card.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from onrecord.records.arguments import Rejected
from onrecord.records.registry import Signature
from onrecord.turn.attempt import Attempt
from onrecord.turn.desk import Desk
from onrecord.turn.intake import description_in
from onrecord.turn.moves import Act
from onrecord.turn.state import Pointer
from onrecord.turn.steering import events
from onrecord.turn.steering.binding import as_slot


def take(attempt: Attempt) -> None:
    """Fill a new act from the slots, unless it is one of several of its kind in the message."""
    desk, request, signature = attempt.desk, attempt.request, attempt.signature
    stack, progress = desk.stack, desk.progress
    twins = any(isinstance(task, Act) and task.operation == signature.name for task in progress.agenda)
    if stack is None or signature.operation.role or twins or signature.name in progress.ended:
        return
    for slot in stack.flow.slots:
        value = stack.get(slot)
        if (
            value is None
            or slot not in signature.operation.parameters
            or slot in request.arguments | request.targets
        ):
            continue
        if slot in signature.arguments:
            request.arguments[slot] = value
        else:
            request.targets[slot] = Pointer("name", str(value))
        request.wants_card = True


def give(desk: Desk, signature: Signature, given: Mapping[str, Any]) -> bool:
    """Write the valid values that are slots, and say whether any changed.

    A look-up ("are you open on Sunday?") only fills what is being collected, and so corrects nothing.
    """
    stack, bound = desk.stack, desk.occasion.flow
    assert stack and bound
    names = given.keys() & bound.slots.keys() & signature.operation.parameters.keys()
    if names and not signature.operation.changes:
        names &= {slot for prompt in stack.prompts for slot in prompt.collect}
    values = {}
    for name in sorted(names):
        if given[name] is not None and description_in(given[name]) is None:
            with suppress(Rejected):
                values[name] = as_slot(
                    signature.arguments.get(name, bound.slots[name]).parse(given[name], desk.wording)
                )
    changed = {slot: value for slot, value in values.items() if stack.get(slot) != value}
    if changed:
        events.follow(desk, stack.write(changed), sparing=signature.name)
    return bool(changed)


def forget(desk: Desk, tool: str, slot: str) -> None:
    """A refused value leaves its slot, unless the flow could then never come to ask for it again."""
    if desk.stack and slot in desk.stack.flow.slots:
        trial = desk.stack.copy()
        trial.write({slot: None})
        if trial.offers(tool):
            events.write(desk, {slot: None})


def fingerprint(desk: Desk, signature: Signature) -> str:
    """The slots that the operation takes, as they stand, in a form that can be compared later."""
    assert desk.stack
    return repr(
        [desk.stack.get(slot) for slot in desk.stack.flow.slots if slot in signature.operation.parameters]
    )


def asks_beyond_slots(desk: Desk, signature: Signature) -> bool:
    slots = desk.stack.flow.slots if desk.stack else ()
    return any(each.required and name not in slots for name, each in signature.arguments.items())
