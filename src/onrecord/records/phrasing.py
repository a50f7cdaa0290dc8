"""An act in words, as an infinitive in the conversation's language: "refund $20.00 on order A-17".

An act that the app has not translated is quoted by its name, so the sentence around it stays grammatical.
"""

from collections.abc import Iterator, Mapping

from onrecord.facts.wording import Wording
from onrecord.records import english_actions as english
from onrecord.records.registry import Signature
from onrecord.text.names import humanize


def describe(
    signature: Signature, subjects: Mapping[str, str], values: Mapping[str, str], wording: Wording
) -> str:
    """`subjects` holds the label of each target that the user names, and `values` each argument in words."""
    given = {**subjects, **values}
    if not _is_on_record(signature):
        action = as_action(signature, wording)
        if wording.language == "en" and (when := english.when(signature, given)):
            return f"{action} {when}"
        return _with_details(action, signature, given, wording)
    first = signature.targets[0]
    if first.name not in given:
        given[first.name] = wording.say("action.unnamed_subject", noun=wording.translate(first.workflow.noun))
    if template := _template(signature, given, wording):
        rest = {name: text for name, text in given.items() if f"{{{name}}}" not in template}
        return _with_details(template.format_map(given), signature, rest, wording)
    if general := wording.catalogue.actions.get(english.command(signature)):
        return _with_details(general, signature, given, wording)
    name = _translated_summary(signature, wording) or humanize(signature.name)
    action = wording.say("action.named.for", name=name, subject=given.pop(first.name))
    return _with_details(action, signature, given, wording)


def as_action(signature: Signature, wording: Wording) -> str:
    """The operation on its own, from a docstring that is a short command, else from its name."""
    command = english.command(signature)
    return wording.catalogue.actions.get(command) or wording.say(
        "action.named", name=_translated_summary(signature, wording) or command
    )


def is_the_assistants(signature: Signature) -> bool:
    """Whether the assistant can say that it does this. A docstring may speak for the user: "Join the club"."""
    return _is_on_record(signature) or (
        signature.operation.is_tool and english.starts_with_verb(english.command(signature))
    )


def as_done(signature: Signature, action: str, wording: Wording) -> str:
    if wording.language == "en":
        past = english.past_tense(action)
        return wording.say("receipt.did", action=past) if past else wording.say("receipt.done", action=action)
    return wording.say("receipt.did" if is_the_assistants(signature) else "receipt.done", action=action)


def translatable(signature: Signature) -> Iterator[str]:
    """Every name under which a translation of this operation's acts is looked for."""
    yield english.command(signature)
    if _is_on_record(signature):
        named = [target.name for target in signature.targets if not target.implied]
        for values in ([], *([name] for name in signature.arguments), signature.arguments):
            yield english.template(signature, [*named, *values])


def _is_on_record(signature: Signature) -> bool:
    return bool(signature.targets) and not signature.operation.creates


def _template(signature: Signature, given: Mapping[str, str], wording: Wording) -> str | None:
    derived, actions = english.template(signature, given), wording.catalogue.actions
    if derived in actions:
        return actions[derived]
    if wording.language == "en":
        return derived if english.has_verb(signature) else None
    return actions.get(english.template(signature, ()))


def _translated_summary(signature: Signature, wording: Wording) -> str | None:
    summary = wording.catalogue.texts.get(signature.operation.summary)
    return summary.rstrip(".") if summary and wording.language != "en" else None


def _with_details(action: str, signature: Signature, rest: Mapping[str, str], wording: Wording) -> str:
    if not rest:
        return action
    labels = {target.name: target.label for target in signature.targets}
    labels |= {name: argument.label for name, argument in signature.arguments.items()}
    details = (
        wording.say("record.field", label=wording.translate(labels[name]), value=text)
        for name, text in rest.items()
    )
    return wording.say("action.details", action=action, details="; ".join(details))
