"""Turns a model's claims into moves. A claim stands only on words that the user really wrote.

No claim becomes a click or assent. Every word that the user is shown from here is their own.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, get_args, get_type_hints

from onrecord.language import english
from onrecord.language.model.answer import Claim, Kind
from onrecord.language.model.arguments import traced_arguments
from onrecord.language.model.coverage import unanswered
from onrecord.language.model.finding import Finding
from onrecord.language.model.message import Message
from onrecord.language.model.offer import form_of, on_offer, waiting_acts
from onrecord.language.model.plainness import with_needless_cards_waived
from onrecord.language.model.requests import as_act, as_correction, known_values
from onrecord.language.model.targets import case_named, traced_target
from onrecord.language.model.telling import decisions_in, yes_or_no_slots
from onrecord.language.model.tracing import Sources, Traced
from onrecord.records.fields import looks_of
from onrecord.turn import moves
from onrecord.turn.moves import Act, Correction, Move

_REMARKS = get_args(get_type_hints(moves.Remark)["kind"])


def moves_from(claims: Sequence[Claim], message: Message) -> list[Move]:
    """The moves in the order in which they were said, or none if no claim stands."""
    findings: list[Finding] = []
    for claim in claims:
        span = message.locate(claim.words, [each.span for each in findings]) if claim.kind != "file" else None
        finding = _READERS[claim.kind](claim, message, span) if span else None
        if finding and finding not in findings:
            findings.append(finding)
    if not findings:
        return []
    findings.sort(key=lambda each: each.span.start)
    findings = with_needless_cards_waived(_kept_apart(findings, message), message)
    return [*(each.move for each in findings), *unanswered(findings, message)]


def _kept_apart(findings: list[Finding], message: Message) -> list[Finding]:
    """A correction swallows the request before it, so the user must have said that it is one."""
    if english.CORRECTS.find(message.passage.words) or english.CORRECTS_WITHIN.find(message.passage.words):
        return findings
    kept: list[Finding] = []
    for finding in findings:
        move = finding.move
        follows = any(
            isinstance(each.move, Act | Correction) and each.operations == finding.operations for each in kept
        )
        if isinstance(move, Correction) and move.operation and follows and not move.add:
            move = Act(move.operation, move.target, move.arguments, wants_card=move.wants_card)
        kept.append(replace(finding, move=move))
    return kept


def _act(claim: Claim, message: Message, span: range) -> Finding | None:
    signature = on_offer(message.scene).get(claim.name or "")
    return as_act(claim, signature, message, span) if signature else None


def _correction(claim: Claim, message: Message, span: range) -> Finding | None:
    waiting = waiting_acts(message.scene)
    name = claim.name or (waiting[0].signature.name if waiting else "")
    if signature := on_offer(message.scene).get(name):
        return as_correction(claim, signature, message, span)
    return _tell(claim, message, span)


def _either(claim: Claim, message: Message, span: range) -> Finding | None:
    rivals = (_act(claim.model_copy(update={"name": name}), message, span) for name in _listed(claim.name))
    found = [each for each in rivals if each]
    if len(found) < 2:
        return next(iter(found), None)
    acts = [each.move for each in found if isinstance(each.move, Act)]
    given = {name: traced for each in found for name, traced in each.given.items()}
    return Finding(moves.Ambiguous(acts), span, given, tuple(act.operation for act in acts))


def _what_if(claim: Claim, message: Message, span: range) -> Finding | None:
    if not claim.name:
        return Finding(moves.Question("proposal"), span)
    finding = _act(claim, message, span)
    if finding and isinstance(finding.move, Act):
        return replace(finding, move=moves.Question("proposal", act=finding.move))
    return None


def _ask_record(claim: Claim, message: Message, span: range) -> Finding | None:
    target = traced_target(claim.target, message, None) if claim.target else Traced(None)
    if target is None:
        return None
    case = case_named(claim.target or "", message, None)
    workflows = [case.workflow] if case else message.scene.registry.workflows.values()
    records: list[type] = [each.record for each in workflows]
    looks = (look for record in records for look in (looks_of(record) or {}).items())
    visible = {name for name, look in looks if not look.internal}
    fields = [path for path in _listed(claim.name) if path.partition(".")[0] in visible]
    question = moves.Question("record", target.value, fields, case.workflow.name if case else None)
    return Finding(question, span, {"target": target})


def _ask_in_general(claim: Claim, message: Message, span: range) -> Finding:
    if claim.kind == "ask_other":
        return Finding(moves.Question("knowledge", words=message.at(span)), span)
    workflow = claim.name if claim.name in message.scene.registry.workflows else None
    return Finding(
        moves.Question("records" if claim.kind == "list_records" else "possible", workflow=workflow), span
    )


def _restraint(claim: Claim, message: Message, span: range) -> Finding:
    """Words that stop something. A doubtful name is left out, which only makes them stop more."""
    operation = claim.name if claim.name in message.scene.registry.signatures else None
    traced = traced_target(claim.target, message, None) if claim.target else None
    given = {"target": traced} if traced and isinstance(traced.value, str) else {}
    target = given["target"].value if given else None
    move: Move = moves.Withdrawal(operation, target, every=claim.name == "all")
    if claim.kind != "withdraw":
        move = (moves.Condition if claim.kind == "condition" else moves.Unclear)(
            message.at(span), target, operation
        )
    return Finding(move, span, given, (operation,) if operation else ())


def _tell(claim: Claim, message: Message, span: range) -> Finding | None:
    scene = message.scene
    form, reserved = form_of(scene), {*yes_or_no_slots(scene), *scene.decisions}
    arguments = (
        {name: each for name, each in form.signature.arguments.items() if name not in reserved}
        if form
        else {}
    )
    found = traced_arguments(claim.values, arguments, Sources(message, span, [*known_values(scene)]))
    given = {name: each for name, each in found.items() if each.value is not None}
    decisions = decisions_in(claim.values, scene)
    if not given and not decisions:
        return None
    inform = moves.Inform({name: each.value for name, each in given.items()}, decisions=decisions)
    # That a message is not a complaint says nothing about what it is.
    says_something = given or any(answer is not False for answer in decisions.values())
    return Finding(inform, span if says_something else range(0), given)


def _remark(claim: Claim, message: Message, span: range) -> Finding | None:
    kind: Any = claim.name
    return Finding(moves.Remark(kind), span) if kind in _REMARKS else None


def _revert(claim: Claim, message: Message, span: range) -> Finding | None:
    return Finding(moves.Revert(), span) if message.scene.can_revert else None


def _listed(names: str | None) -> list[str]:
    return list(dict.fromkeys((names or "").replace(",", " ").split()))[:8]


_READERS: dict[Kind, Callable[[Claim, Message, range], Finding | None]] = {
    "act": _act,
    "correct": _correction,
    "add": _correction,
    "revert": _revert,
    "withdraw": _restraint,
    "condition": _restraint,
    "either": _either,
    "what_if": _what_if,
    "ask_record": _ask_record,
    "list_records": _ask_in_general,
    "ask_possible": _ask_in_general,
    "ask_other": _ask_in_general,
    "tell": _tell,
    "remark": _remark,
    "unclear": _restraint,
}
