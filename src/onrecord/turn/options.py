"""An argument's live choices: a value must be one of them, and people pick one by describing it."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from onrecord.records.arguments import Argument, Choice, Rejected
from onrecord.records.fields import show
from onrecord.text.names import telling_words
from onrecord.turn.attempt import Attempt
from onrecord.turn.intake import description_in


class Undecided(Exception):
    """A description that fits several options, or none: `choices` are the ones still in play."""

    def __init__(self, choices: list[Choice]) -> None:
        self.choices = choices


def is_ready(attempt: Attempt, argument: Argument) -> bool:
    """Whether every value that the argument's options depend on is known."""
    hook = attempt.signature.operation.hooks.options[argument.name]
    return all(name in attempt.values for name in hook.required if name in attempt.signature.arguments)


def listed(attempt: Attempt, argument: Argument) -> list[Choice]:
    hook = attempt.signature.operation.hooks.options[argument.name]
    found = attempt.call(f"options({argument.name})", hook).value or ()
    pairs = (
        item if isinstance(item, tuple) else (item, show(item, attempt.desk.wording, argument.look))
        for item in (found.items() if isinstance(found, Mapping) else found)
    )
    return [Choice(to_jsonable_python(value), str(label)) for value, label in pairs]


def pick(attempt: Attempt, argument: Argument, given: Any, choices: list[Choice]) -> Choice:
    """The option that a value is, or that words describe."""
    clause = description_in(given)
    if clause is None:
        found = _equal(attempt, argument, given, choices)[:1] or _by_label(given, choices)
    else:
        for earlier in given.get("within", ()):
            choices = _closest(earlier, choices)
        found = _equal(attempt, argument, clause, choices)[:1] or _closest(clause, choices)
        # Nothing in a clause that fits every option equally was about this argument.
        if len(found) == len(choices) and not telling_words(clause) & telling_words(found[0].label):
            raise Undecided(choices)
        attempt.request.wants_card |= attempt.signature.operation.changes
    if not found:
        raise Rejected(attempt.desk.say("invalid.option", label=argument.label))
    if len(found) > 1:
        raise Undecided(found)
    return found[0]


def _equal(attempt: Attempt, argument: Argument, given: Any, choices: list[Choice]) -> list[Choice]:
    if same := [choice for choice in choices if choice.value == given]:
        return same
    # "09:30" and "09:30:00" are one time, as "20" and 20 are one amount.
    typed = _typed(attempt, argument, given)
    return [
        choice for choice in choices if typed is not None and _typed(attempt, argument, choice.value) == typed
    ]


def _typed(attempt: Attempt, argument: Argument, value: Any) -> Any:
    try:
        return argument.parse([value] if argument.many else value, attempt.desk.wording)
    except Rejected:
        return None


def _by_label(given: Any, choices: list[Choice]) -> list[Choice]:
    words = telling_words(given) if isinstance(given, str) else frozenset()
    labelled = [(choice, telling_words(choice.label)) for choice in choices if words]
    return [choice for choice, label in labelled if words == label] or [
        choice for choice, label in labelled if words <= label
    ]


def _closest(clause: str, choices: list[Choice]) -> list[Choice]:
    words = telling_words(clause)
    shared = [len(words & telling_words(choice.label)) for choice in choices]
    best = max(shared)
    return [choice for choice, count in zip(choices, shared, strict=True) if count == best]
