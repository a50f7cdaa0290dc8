"""What an app's operations are called in prose, learned from their names, descriptions and arguments."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from onrecord.records.arguments import Argument
from onrecord.records.registry import Registry, Signature
from onrecord.reply.guard.statements import VAGUE
from onrecord.reply.guard.words import Word, read_words, stem
from onrecord.text.names import humanize

# "Bag" is short for "baggage", and "car" is not for "card".
_SHORTENED_BY = 2


@dataclass(frozen=True, slots=True)
class Deed:
    """An operation that changes something.

    `senses` are those of its own verb, and `mentions` all in its description. `things` are the stems that its
    name acts on, and `details` those of its arguments and their choices.
    """

    name: str
    workflow: str | None
    senses: Set[str]
    mentions: Set[str]
    things: Set[str]
    details: Set[str]


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """`nouns` maps the stem of each kind of record to its workflow."""

    deeds: Mapping[str, Deed]
    nouns: Mapping[str, str]
    senses: Set[str]


@lru_cache(maxsize=64)
def vocabulary_of(registry: Registry) -> Vocabulary:
    nouns = {stem(workflow.noun.split()[-1]): name for name, workflow in registry.workflows.items()}
    changing = [each for each in registry.signatures.values() if each.operation.changes]
    # Tools have no workflow, but a word that most of their names share is their kind of record.
    named = [{stem(word) for word in humanize(each.name).split()[1:]} for each in changing]
    for word in set().union(*named):
        if 2 * sum(word in each for each in named) > max(len(named), 4):
            nouns.setdefault(word, "")
    deeds = {each.name: _deed(each, nouns.keys()) for each in changing}
    return Vocabulary(deeds, nouns, {sense for deed in deeds.values() for sense in deed.senses})


def stems_of(words: Sequence[Word]) -> set[str]:
    return {
        each
        for word in words
        if word.thing or not word.tags or word.senses or word.names
        for each in (stem(word.text), stem(word.thing))
        if len(each) > 2
    }


def meet(said: Set[str], known: Set[str]) -> bool:
    return not said.isdisjoint(known) or any(
        len(other) >= len(each) + _SHORTENED_BY and other.startswith(each) for each in said for other in known
    )


def _deed(signature: Signature, nouns: Set[str]) -> Deed:
    operation = signature.operation
    name, summary = _words(humanize(operation.name)), _words(operation.summary)
    verb = name[0]
    senses = _senses(verb) or {sense for word in name for sense in word.names} or _senses(summary[0])
    senses = senses | {stem(verb.text.split()[0])} - VAGUE
    if not senses.isdisjoint(VAGUE):
        senses |= {sense for word in name[1:] for sense in word.names}
    if operation.creates:
        senses.add("create")
    if operation.role == "hand_off":
        senses.add("transfer")
    labels = _words(" , ".join(_labels(signature.arguments.values())))
    described = [*name, *_words(operation.description), *labels]
    # What stands before the record's own noun only describes it: `cancel_pending_order`.
    after = max((index for index, word in enumerate(name) if stem(word.text) in nouns), default=0)
    things = stems_of(name[after + 1 :]) - nouns
    details = stems_of(labels) - nouns
    mentions = {sense for word in described for sense in (*word.senses, *word.names)}
    workflow = signature.workflow.name if signature.workflow else None
    return Deed(operation.name, workflow, senses, mentions, things, details)


def _senses(verb: Word) -> set[str]:
    return set() if "unlisted" in verb.tags else set(verb.senses - {"look"})


def _words(text: str) -> list[Word]:
    return read_words(text, "en")[1]


def _labels(arguments: Iterable[Argument]) -> Iterator[str]:
    for argument in arguments:
        yield argument.look.label
        yield from (choice.label for choice in argument.choices)
        yield from _labels(argument.parts)
