"""Which record a model may name: one that the user named, or one of theirs that is in the scene."""

from typing import Any

from onrecord.language.model.message import Message, occurrences
from onrecord.language.model.tracing import Traced
from onrecord.records.case import Case
from onrecord.records.workflow import Workflow
from onrecord.text.names import name_key, telling_words
from onrecord.turn.moves import Described

_LONGEST_NAME = 200


def case_named(name: str, message: Message, workflow: Workflow[Any] | None) -> Case | None:
    cases = [case for case in message.scene.cases if workflow in (None, case.workflow)]
    same = [case for case in cases if case.id == name] or [
        case
        for case in cases
        for noun in [case.workflow.name]
        if name_key(name, noun) in (name_key(case.id, noun), name_key(case.label, noun))
    ]
    return same[0] if len(same) == 1 else None


def traced_target(name: str, message: Message, workflow: Workflow[Any] | None) -> Traced | None:
    """None for an invented name. A value of None, as for "it", leaves the choice to the engine."""
    if len(name) > _LONGEST_NAME:
        return None
    said = tuple(occurrences(name, message.text))
    if case := case_named(name, message, workflow):
        tokens = (token for token in message.passage.tokens if case in token.cases)
        # A bare "5" may be an id or a value, so only "rental 5" names a record for certain.
        named = tuple(range(token.start, token.end) for token in tokens)
        return Traced(case.id, named or said, exact=bool(named) or _is_the_one_in_hand(case, message))
    if not telling_words(name) - telling_words(workflow.noun if workflow else ""):
        return Traced(None, exact=True)
    if not said and not any(any(occurrences(name, words)) for words in message.earlier):
        return None
    # The engine looks a name up among the user's own records, and says so if it finds none.
    return Traced(name if any(map(str.isdigit, name)) else Described(name), said)


def _is_the_one_in_hand(case: Case, message: Message) -> bool:
    scene = message.scene
    discussed = [each for each in scene.focus if each.workflow is case.workflow]
    return (discussed or [each for each in scene.cases if each.workflow is case.workflow]) == [case]
