"""What a model may tell a flow. It may judge a message, but never says yes or no in the user's place."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import isfinite
from typing import Any

from onrecord.flow import Question
from onrecord.language.model.answer import Pair
from onrecord.language.model.offer import form_of
from onrecord.language.scene import Scene
from onrecord.records.arguments import Argument
from onrecord.text.assent import read_assent
from onrecord.text.names import humanize

_CONSENTS = frozenset({"accept", "accepted", "agree", "agreed", "approve", "consent", "confirmed", "true"})


def left_to_the_model(scene: Scene) -> dict[str, Question]:
    """The open decisions, but for a yes or no that the flow asks of the user. The cascade reads that."""
    form = form_of(scene)
    of_the_user = {*scene.put_to_user, *(form.needs if form else ())}
    return {
        name: question
        for name, question in scene.decisions.items()
        if name not in of_the_user
        or (question.type != "boolean" and not _has_a_yes(question.criteria or (), scene))
    }


def yes_or_no_slots(scene: Scene) -> set[str]:
    """A slot has no card to show it, and `accepts_terms` is as much a yes as any."""
    form = form_of(scene)
    return (
        {name for name, each in form.signature.arguments.items() if _is_yes_or_no(each, scene)}
        if form
        else set()
    )


def decisions_in(pairs: Sequence[Pair], scene: Scene) -> dict[str, Any]:
    questions = left_to_the_model(scene)
    answers = {
        pair.name: _answer(questions[pair.name], pair.value)
        for pair in pairs
        if pair.name in questions and pair.value
    }
    return {name: answer for name, answer in answers.items() if answer is not None}


def _answer(question: Question, given: str) -> bool | str | float | None:
    if question.type == "boolean":
        return {"true": True, "yes": True, "false": False, "no": False}.get(given.casefold())
    if question.type == "choice":
        return next((each for each in question.criteria or () if each.casefold() == given.casefold()), None)
    with suppress(ValueError):
        return score if isfinite(score := float(given)) else None
    return None


def _is_yes_or_no(argument: Argument, scene: Scene) -> bool:
    return argument.type is bool or _has_a_yes((choice.label for choice in argument.choices), scene)


def _has_a_yes(options: Iterable[str], scene: Scene) -> bool:
    labels = map(humanize, options)
    return any(each in _CONSENTS or read_assent(each, scene.setting).verdict == "yes" for each in labels)
