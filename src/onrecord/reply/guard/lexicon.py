"""A language's listings as one table, from each phrase in each of its forms to what it can be."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module

from onrecord.reply.guard.languages import Listing, Speech
from onrecord.text.tokens import tokenize

# An app's own verbs: the language, the infinitive and the sense of each.
Verbs = frozenset[tuple[str, str, str]]

_CHOICE = re.compile(r"\{([^{}]*)\}")
_IRREGULAR_FORMS = ("done", "does own")


@dataclass(slots=True)
class Meaning:
    """`tags` holds roles and verb forms. `senses` are those of the verb or idiom, and `names` the noun's."""

    tags: set[str] = field(default_factory=set)
    senses: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    thing: str = ""


class Lexicon:
    def __init__(self, speech: Speech) -> None:
        self.speech = speech
        self.phrases: dict[tuple[str, ...], Meaning] = {}
        for roles, phrase in _listed(speech.roles):
            self._meaning(phrase).tags.update(roles)
        for senses, phrase in _listed(speech.nouns):
            self._meaning(phrase).names.update(senses)
        for [thing], phrase in _listed(speech.things):
            self._meaning(phrase).thing = thing
        for senses, phrase in _listed(speech.idioms):
            # "Is now" is a claim on its own, and helps the verb in "is now cancelled".
            self._add("idiom be now" if "now_is" in senses else "idiom", phrase, senses)
        for senses, verb in _listed(speech.verbs):
            for form, phrase in self.conjugate(verb):
                self._add(form, phrase, senses)
        self._index()
        self.is_participle = re.compile(speech.participle).fullmatch
        self.is_adverb = re.compile(speech.adverb).fullmatch

    def with_verbs(self, verbs: Verbs) -> "Lexicon":
        """An app's own verb is a deed, even one that elsewhere changes nothing, such as "select"."""
        wider = copy(self)
        wider.phrases = dict(self.phrases)
        for _, verb, sense in verbs:
            for form, phrase in self.conjugate(verb):
                old = wider._meaning(phrase)
                new = Meaning(
                    {*old.tags, *form.split()}, {*old.senses, sense} - {"look"}, old.names, old.thing
                )
                wider.phrases[_key(phrase)] = new
        wider._index()
        return wider

    def _index(self) -> None:
        self.openings = {phrase[:size] for phrase in self.phrases for size in range(1, len(phrase))}
        self.words = {word for phrase in self.phrases for word in phrase if word.isalpha()}

    def conjugate(self, verb: str) -> Iterator[tuple[str, str]]:
        """Each form with its spelling. Only the first word bends, and a few spellings too many do no harm."""
        head, _, rest = verb.partition(" ")
        infinitive, *irregular = head.split("/")
        for form, spelling in zip(_IRREGULAR_FORMS, irregular, strict=False):
            if spelling:
                yield form, f"{spelling} {rest}"
        ending = next((each for each in self.speech.conjugations if infinitive.endswith(each)), None)
        if ending is not None:
            for form, endings in self.speech.conjugations[ending].items():
                for each in endings.split(" "):
                    yield form, f"{infinitive.removesuffix(ending)}{each} {rest}"

    def _add(self, tags: str, phrase: str, senses: list[str]) -> None:
        meaning = self._meaning(phrase)
        meaning.tags.update(tags.split())
        meaning.senses.update(senses)

    def _meaning(self, phrase: str) -> Meaning:
        return self.phrases.setdefault(_key(phrase), Meaning())


@lru_cache(maxsize=64)
def lexicon_of(code: str, verbs: Verbs = frozenset()) -> Lexicon:
    if own := frozenset(verb for verb in verbs if verb[0] == code):
        return _general(code).with_verbs(own)
    return _general(code)


@cache
def _general(code: str) -> Lexicon:
    return Lexicon(import_module(f"onrecord.reply.guard.languages.{code}").SPEECH)


def _key(phrase: str) -> tuple[str, ...]:
    if (word := phrase.strip()).isalpha():
        return (word,)
    return tuple(phrase[each.start : each.end] for each in tokenize(phrase) if each.word != "'")


def _listed(listing: Listing) -> Iterator[tuple[list[str], str]]:
    for key, phrases in listing.items():
        pending = phrases.split(",")
        while pending:
            phrase = pending.pop().strip()
            if choice := _CHOICE.search(phrase):
                pending += [phrase.replace(choice[0], each, 1) for each in choice[1].split("|")]
            elif phrase:
                yield key.split(), phrase
