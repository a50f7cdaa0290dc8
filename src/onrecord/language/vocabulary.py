"""The words that an app has taught us, by naming and describing its workflows and operations."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from onrecord.language import english
from onrecord.language.moods import Mood, mood_of
from onrecord.language.passage import read_passage, words_of
from onrecord.language.phrases import stem, stems
from onrecord.language.slots import TEXT, Slot, slots_of, with_synonyms
from onrecord.records.registry import Registry, Signature
from onrecord.text.names import humanize

WELL_TAUGHT = 8
_MANY_OPERATIONS, _MOST_FORMS = 20, 256


@dataclass(frozen=True, slots=True, eq=False)
class Lexicon:
    """One operation's words, as stems.

    `naming` are those that ask for it by name, `telling` those that hint at it, and `known` all that are no
    surprise beside it. `defined` leaves out the examples, whose words may be values. `exemplified` has the
    examples' words as they are written.
    """

    signature: Signature
    slots: tuple[Slot, ...]
    nouns: frozenset[str]
    naming: frozenset[str]
    telling: frozenset[str]
    known: frozenset[str]
    defined: frozenset[str]
    exemplified: frozenset[str]
    moods: frozenset[Mood]

    @property
    def name(self) -> str:
        return self.signature.name

    @property
    def reads_only(self) -> bool:
        return not self.signature.operation.changes

    @property
    def is_well_taught(self) -> bool:
        """With this many examples, the router knows the operation better than its words do."""
        return len(self.signature.operation.examples) >= WELL_TAUGHT

    @property
    def takes_questions(self) -> bool:
        """A question starts a change only where the app's own examples do, and then only as far as a card."""
        return self.reads_only or ("question" in self.moods and not self.runs_unseen)

    @property
    def runs_unseen(self) -> bool:
        """Whether it may change something with no card, so that nobody would catch a wrong reading."""
        confirm = self.signature.operation.confirm
        return not (self.reads_only or self.identifies) and (confirm is False or callable(confirm))

    @property
    def identifies(self) -> bool:
        return self.signature.operation.role == "identify"


class Vocabulary:
    def __init__(self, registry: Registry) -> None:
        self.nouns: dict[str, frozenset[str]] = {}
        for name, workflow in registry.workflows.items():
            label = workflow.label.partition("{")[0] if isinstance(workflow.label, str) else ""
            words = words_of(f"{workflow.noun} {humanize(workflow.record.__name__)} {label}")
            self.nouns[name] = stems(word for word in words if word not in english.FILLER)
        for signature in registry.signatures.values():
            if signature.workflow and signature.targets:
                self.nouns[signature.workflow.name] |= _objects_in_examples(signature) - frozenset[
                    str
                ]().union(*self.nouns.values())
        own = frozenset[str]().union(*self.nouns.values())
        for name, nouns in self.nouns.items():
            self.nouns[name] = nouns.union(*(line - own for line in english.SAME_THING if line & nouns))
        self.all_nouns = own.union(*self.nouns.values())
        openers = [
            words_of(sentence)[:1]
            for signature in registry.signatures.values()
            for sentence in (humanize(signature.name), signature.operation.summary)
            if signature.operation.changes or not english.ASKS_TO_BE_TOLD.at(words_of(sentence))
        ]
        self.verbs = english.GENERAL_VERBS.union(*english.SAME_ACTION, *map(stems, openers))
        # A request for a person is known by its own words, so that no near tie or stray word leads to one.
        self.operations = {
            name: self._lexicon(each)
            for name, each in registry.signatures.items()
            if each.operation.role != "hand_off"
        }
        self._others: dict[str, Lexicon] = {}
        self.naming = frozenset[str]().union(*(each.naming for each in self.operations.values()))
        self.known = frozenset[str]().union(*(each.known for each in self.operations.values()))
        self.telling = self.all_nouns.union(*(each.telling for each in self.operations.values()))
        # So many examples cover the app's ground, and what is far from all of them is foreign to it.
        self.is_well_taught = (
            sum(each.is_well_taught for each in self.operations.values()) >= _MANY_OPERATIONS
        )
        slots = [slot for each in self.operations.values() for slot in each.slots]
        self.has_texts = any(slot.kind in TEXT for slot in slots)
        labels = (choice.label for slot in slots if slot.kind == "choice" for choice in slot.argument.choices)
        self.choices = {word for label in labels for word in words_of(label)[:1]} - {"no", "yes"}
        self._share_questions()
        counted = (slot for slot in slots if slot.kind == "number")
        self.units = english.UNITS.union(english.SECONDS_IN, *(slot.cues for slot in counted))

    def lexicon_of(self, signature: Signature) -> Lexicon:
        """A flow's slots wait like an act, but are no operation of the app."""
        if signature.name in self.operations:
            return self.operations[signature.name]
        key = repr([signature.name, *((name, each.choices) for name, each in signature.arguments.items())])
        if (known := self._others.get(key)) is None:
            if len(self._others) >= _MOST_FORMS:
                self._others.clear()
            known = self._others[key] = self._lexicon(signature)
        return known

    def sentences(self) -> dict[str, list[str]]:
        """What the router learns from. An id says nothing about the operation, so it gives way to its noun."""
        return {
            name: [
                without_ids(sentence, lexicon.signature.workflow.noun if lexicon.signature.workflow else "")
                for sentence in _definition(lexicon.signature)
            ]
            for name, lexicon in self.operations.items()
        }

    def _share_questions(self) -> None:
        """Where most operations are taught by questions, one whose examples happen to hold none is no different."""
        taught = [each for each in self.operations.values() if each.is_well_taught and not each.reads_only]
        if 2 * sum("question" in each.moods for each in taught) > len(taught):
            self.operations |= {each.name: replace(each, moods=each.moods | {"question"}) for each in taught}

    def _lexicon(self, signature: Signature) -> Lexicon:
        operation, slots = signature.operation, tuple(slots_of(signature))
        workflows = [target.workflow for target in signature.targets] + [signature.workflow]
        nouns = frozenset[str]().union(*(self.nouns[each.name] for each in workflows if each))
        named = stems(humanize(operation.name)) - english.WEAK_NAME_WORDS
        defined = [word for sentence in _definition(signature) for word in words_of(sentence)]
        labels = [each.label for each in signature.arguments.values()] + [
            each.label for each in signature.targets
        ]
        content = stems(
            word
            for word in (*defined, *words_of(" ".join(labels)))
            if word.isalpha() and word not in english.FILLER and word not in english.WARY
        ).union(*(slot.cues for slot in slots))
        asking = stems(word for word in defined if word in english.ASKS)
        telling = with_synonyms(content - english.WEAK_NAME_WORDS - asking) - (
            set() if operation.creates else nouns
        )
        naming = named if operation.creates or not named - nouns else named - nouns
        if (
            naming & english.CANCELS
            and signature.targets
            and not any(slot.kind == "number" for slot in slots)
        ):
            naming |= {"cancel"}
        return Lexicon(
            signature,
            slots,
            nouns=nouns,
            naming=with_synonyms(naming),
            telling=telling,
            known=with_synonyms(content | naming | stems(humanize(operation.name))) | nouns,
            defined=with_synonyms(
                stems(words_of(" ".join([*_definition(signature)[:1], operation.summary, *labels])))
            )
            | nouns
            | self.verbs,
            exemplified=frozenset(word for example in operation.examples for word in words_of(example)),
            moods=frozenset(mood_of(read_passage(each), self.verbs) for each in operation.examples),
        )


_vocabularies: WeakKeyDictionary[Registry, Vocabulary] = WeakKeyDictionary()


def vocabulary_of(registry: Registry) -> Vocabulary:
    if registry not in _vocabularies:
        _vocabularies[registry] = Vocabulary(registry)
    return _vocabularies[registry]


def without_ids(sentence: str, noun: str) -> str:
    passage = read_passage(sentence)
    for index, token in reversed(list(enumerate(passage.tokens))):
        if token.kind == "code" and noun and not token.word[0].isdigit():
            named = stem(passage.word(index - 1)) == stem(noun.rpartition(" ")[2])
            sentence = f"{sentence[: token.start]}{'' if named else f'my {noun}'}{sentence[token.end :]}"
    return sentence


def _objects_in_examples(signature: Signature) -> frozenset[str]:
    """What the app's customers call a record: "cancel my flight" teaches that a booking is a flight."""
    verb, *rest = humanize(signature.name).split()
    examples = map(words_of, signature.operation.examples)
    objects = stems(words[2] for words in examples if len(words) == 3 and words[:2] == [verb, "my"])
    fields = [*signature.targets[0].workflow.record.model_fields, *signature.arguments]
    return objects - stems([*rest, *humanize(" ".join(fields)).split()])


def _definition(signature: Signature) -> list[str]:
    operation = signature.operation
    name = humanize(operation.name)
    summary = [] if words_of(operation.summary) == words_of(name) else [operation.summary]
    return [name, *summary, *operation.examples]
