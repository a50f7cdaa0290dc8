"""Claims that ask for an operation, as acts and corrections. Each wants a card until `plainness` waives it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from onrecord.language.model.answer import Claim
from onrecord.language.model.arguments import traced_arguments
from onrecord.language.model.finding import Finding
from onrecord.language.model.message import Message
from onrecord.language.model.offer import waiting_acts
from onrecord.language.model.targets import traced_target
from onrecord.language.model.telling import yes_or_no_slots
from onrecord.language.model.tracing import Sources, Traced
from onrecord.language.scene import Scene
from onrecord.records.fields import leaves
from onrecord.records.registry import Signature
from onrecord.turn.moves import Act, Correction


def as_act(claim: Claim, signature: Signature, message: Message, span: range) -> Finding | None:
    """None if a target is invented: without it, the act would fall on some other record."""
    targets = _targets(claim, signature, message)
    if targets is None:
        return None
    scene, operation = message.scene, signature.operation
    # Who someone is can only be told by what they say themselves.
    known = [] if operation.role == "identify" else list(known_values(scene))
    reserved = yes_or_no_slots(scene)
    arguments = {name: each for name, each in signature.arguments.items() if name not in reserved}
    found = traced_arguments(
        claim.values, arguments, Sources(message, span, known), [*operation.hooks.options]
    )
    is_new = claim.kind not in ("correct", "add")
    # For a model, null is also how to say that an optional value was not given.
    values = {
        name: each
        for name, each in found.items()
        if each.value is not None or arguments[name].required or not is_new
    }
    named = {name: each.value for name, each in targets.items() if each.value is not None}
    first = named.pop(signature.targets[0].name, None) if signature.targets else None
    named |= {name: each.value for name, each in values.items()}
    act = Act(signature.name, first, named, wants_card=operation.changes and operation.confirm is not True)
    return Finding(act, span, targets | values, (signature.name,))


def as_correction(claim: Claim, signature: Signature, message: Message, span: range) -> Finding | None:
    finding, scene = as_act(claim, signature, message, span), message.scene
    if finding is None or not isinstance(act := finding.move, Act):
        return None
    done = scene.just_done
    is_waiting = any(each.signature.name == signature.name for each in waiting_acts(scene))
    if not is_waiting and done and done.signature.name == signature.name:
        # What was committed stands, so "no, 8" is a new act with the other values of the last.
        target = act.target or (done.case.id if done.case and signature.targets else None)
        again = replace(act, target=target, arguments={**done.values, **act.arguments}, wants_card=True)
        return replace(finding, move=again)
    correction = Correction(
        act.arguments, act.operation, act.target, add=claim.kind == "add", wants_card=act.wants_card
    )
    return replace(finding, move=correction)


def known_values(scene: Scene) -> Iterator[Any]:
    acts = (dict(each.values) for each in (*scene.waiting, scene.just_done, scene.looked_up) if each)
    for holder in (*acts, *map(dict, scene.found), *(case.record for case in scene.cases)):
        yield from (value for _, value in leaves(holder))
    yield from (case.id for case in scene.cases)


def _targets(claim: Claim, signature: Signature, message: Message) -> dict[str, Traced] | None:
    names = {pair.name: pair.value for pair in claim.values}
    found = {}
    for index, target in enumerate(signature.targets):
        name = (claim.target if index == 0 else None) or names.get(target.name)
        if name and not target.implied:
            traced = traced_target(name, message, target.workflow)
            if traced is None:
                return None
            is_a_guess = not traced.exact and _points_at_no_record(message, signature)
            found[target.name] = Traced(None) if is_a_guess else traced
    return found


def _points_at_no_record(message: Message, signature: Signature) -> bool:
    """Nothing in "cancel my order" says which, so the engine asks where a model would pick one."""
    known = message.lexicons[signature.name].known
    content = (token for token in message.passage.tokens if token.is_content)
    return all(token.kind == "word" and not token.cases and token.stem in known for token in content)
