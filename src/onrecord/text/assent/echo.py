"""Tells an answer that repeats the card ("yes, refund the 20") from one that rearranges it.

The card's words are not a bag. "From checking to savings", "2 children" and "cancel the hotel" can all be
made of a card's own words and ask for something else, so an echo must keep their order and their company.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from onrecord.text.assent.wording import tag_of, wording_of
from onrecord.text.setting import Setting
from onrecord.text.tokens import Token, tokenize

_PREPOSITIONS = ("source", "preposition")
# In a card's question these carry no meaning that an answer could repeat.
_GRAMMAR = {"pause", "article", "filler", "courtesy", "and", "negation", *_PREPOSITIONS}
# After a word, these show that it is a verb.
_OBJECTS = {"article", "filler", "value"}


class _Phrase(NamedTuple):
    tag: str
    # A word's stem, or which of the card's values this is.
    key: str | int
    # The preposition that leads up to it, and its tag.
    led_by: str = ""
    is_source: bool = False


class Card:
    """What was asked. Nothing is worked out until an answer has a word that is not listed."""

    def __init__(self, question: str, values: Sequence[object], setting: Setting) -> None:
        self._question = question
        self._values = [value.value if isinstance(value, Enum) else value for value in values]
        self._setting = setting
        self._wording = wording_of(setting.locale)

    def asks_to_undo(self) -> bool:
        words = [token.word for token in tokenize(self._question)]
        return any("undo" in self._wording.answers.tags(word) for word in words)

    def names_other_value(self, text: str) -> bool:
        return any(phrase.tag == "other_value" for phrase in self._phrases(text)) or self._names_another(text)

    def _names_another(self, text: str) -> bool:
        """The Koryo of "is there room at Koryo?", if the card does not have it."""
        own = {token.word for token in tokenize(" ".join([self._question, *map(str, self._values)]))}
        return not self._wording.language.capitalises_nouns and any(
            text[name.start].isupper()
            and name.word not in own
            and not self._wording.answers.tags(name.word)
            and not self._wording.questions.tags(name.word)
            and not self._wording.answers.tags(lead.word).isdisjoint(_PREPOSITIONS)
            for lead, name in pairwise(tokenize(text))
        )

    def account_for(self, answer: str) -> list[str]:
        """A tag for each phrase of the answer. A faithful echo of the card is tagged "echo"."""
        keys = {self._asked[place].key for place in self._content}
        phrases = [self._in_terms_of(keys, phrase) for phrase in self._phrases(answer)]
        echoes = [
            index
            for index, phrase in enumerate(phrases)
            if phrase.tag == "value" or (phrase.tag in ("unknown", "call_off", "undo") and phrase.key in keys)
        ]
        tags = [phrase.tag for phrase in phrases]
        if echoes and self._is_faithful(phrases, echoes):
            for index in echoes:
                tags[index] = "echo"
            for index, phrase in enumerate(phrases):
                if phrase.tag in _PREPOSITIONS and self._belongs(phrases, index, tags):
                    tags[index] = "echo"
        return tags

    def _in_terms_of(self, keys: set[str | int], phrase: _Phrase) -> _Phrase:
        """ "Book it" repeats "buy the tickets", though "buy it" does not repeat "book the car"."""
        entries = self._wording.questions.at([str(phrase.key)], 0)
        narrower = [entry.value for entry in entries if entry.tag == "covers" and entry.value in keys]
        return phrase._replace(key=narrower[0]) if narrower and phrase.key not in keys else phrase

    def _belongs(self, phrases: list[_Phrase], index: int, tags: list[str]) -> bool:
        """A preposition is the card's own, or leads up to an echo: "turn it on" is not "turn it off"."""
        leads = next((tag for tag in tags[index + 1 : index + 4] if tag != "article"), None) == "echo"
        return leads or any(asked.key == phrases[index].key for asked in self._asked)

    @cached_property
    def _asked(self) -> list[_Phrase]:
        return self._phrases(self._wording.without_opening(self._question))

    @cached_property
    def _content(self) -> list[int]:
        """The places in the question that an answer can repeat, the verb first."""
        places = [
            place
            for place, phrase in enumerate(self._asked)
            if phrase.tag not in _GRAMMAR
            and (phrase.tag == "value" or str(phrase.key)[:1].isalnum())
            and not self._is_switched_off(place)
        ]
        verb = self._verb_among(places)
        return sorted(places, key=lambda place: place != verb)

    def _verb_among(self, places: list[int]) -> int | None:
        if not places or self._wording.language.verb_comes_last:
            return places[-1] if places else None
        if "light_verb" not in self._wording.questions.tags(str(self._asked[places[0]].key)):
            return places[0]
        nouns = takewhile(lambda each: each.tag in ("article", "unknown"), self._asked[places[0] + 1 :])
        last = places[0] + sum(1 for _ in takewhile(lambda each: str(each.key).isalpha(), nouns))
        return last if last in places else places[0]

    def _is_switched_off(self, place: int) -> bool:
        """To say "the subtitles" of a card with "subtitles: no" is to ask for them."""
        entry = takewhile(lambda phrase: phrase.tag != "pause", self._asked[place:])
        return any(colon.key == ":" and value.tag == "no" for colon, value in pairwise(entry))

    def _is_faithful(self, phrases: list[_Phrase], echoes: list[int]) -> bool:
        if any(phrase.tag == "negation" for phrase in self._asked):
            return False
        places = self._places(phrases, echoes)
        if places is None:
            return False
        verb = self._content[0] if self._content else None
        named = [place for place in places.values() if place != verb]
        if named and verb not in places.values() and not self._may_lack_verb(phrases, min(places)):
            return False
        # "Yes, the hotel" agrees to half of "the flight and the hotel".
        if named and not all(min(named) < joint < max(named) for joint in self._joints(named)):
            return False
        # "2 children" is not in "2 adults, 3 children".
        return not any(
            right == left + 1 and self._is_count(phrases[left]) and places[right] != places[left] + 1
            for left, right in pairwise(places)
            if places[right] != verb
        )

    def _may_lack_verb(self, phrases: list[_Phrase], first: int) -> bool:
        """ "Yes, refund" does not repeat "change the refund", and "the order is fine" asks to leave it alone."""
        if phrases[first].tag == "value":
            return True
        if self.asks_to_undo() or all(each.tag != "yes" for each in phrases[:first]):
            return False
        lead = str(phrases[first - 1].key).rpartition(" ")[2]
        tags = self._wording.answers.tags(lead) | self._wording.questions.tags(lead)
        return not tags.isdisjoint({"article", "pointer", *_PREPOSITIONS})

    def _joints(self, named: list[int]) -> Iterator[int]:
        """Each "and" of the card, but for one that only ends a description: "for given dates and location"."""
        for place, phrase in enumerate(self._asked):
            if phrase.tag == "and":
                tags = [each.tag for each in self._asked[place + 1 : place + 3]]
                describes = phrase.led_by and tags[:1] == ["unknown"] and {*tags}.isdisjoint(_OBJECTS)
                if not describes or {place - 1, place + 1} & {*named}:
                    yield place

    def _places(self, phrases: list[_Phrase], echoes: list[int]) -> dict[int, int] | None:
        """Where in the question each echo comes from, or `None` if the order or a preposition differs."""
        places: dict[int, int] = {}
        reached = -1
        for index in echoes:
            phrase = phrases[index]
            origins = [place for place in self._content if self._asked[place].key == phrase.key]
            if not origins:
                if phrase.is_source:
                    return None
                continue
            if origins[0] == self._content[0] and origins[0] not in places.values():
                places[index] = origins[0]
                continue
            place = next((p for p in origins if p > reached and self._agrees(phrase, p)), None)
            if place is None:
                return None
            places[index] = reached = place
        return places

    def _agrees(self, echo: _Phrase, place: int) -> bool:
        """A value after its label has no preposition, so any that gives no direction may lead up to it."""
        asked = self._asked[place]
        is_labelled = place > 0 and self._asked[place - 1].key == ":"
        if is_labelled and "placing" in self._wording.questions.tags(echo.led_by):
            return True
        return echo.is_source == asked.is_source and echo.led_by in ("", asked.led_by)

    def _is_count(self, phrase: _Phrase) -> bool:
        return isinstance(phrase.key, int) and isinstance(self._values[phrase.key], int | float | Decimal)

    def _phrases(self, text: str) -> list[_Phrase]:
        phrases: list[_Phrase] = []
        led_by, is_source = "", False
        for tag, key in self._cut(text):
            phrases.append(_Phrase(tag, key, led_by, is_source))
            if tag in _PREPOSITIONS:
                led_by, is_source = str(key), tag == "source"
            elif tag != "article":
                # "From order A-17": the preposition governs the noun and its id alike.
                led_by, is_source = (led_by, is_source) if tag in ("unknown", "padding") else ("", False)
        return phrases

    def _cut(self, text: str) -> Iterator[tuple[str, str | int]]:
        """Cuts text into the card's values, other values, listed phrases and unknown words."""
        from onrecord.text.values import find_values

        tokens = self._wording.tokens(text)
        words = [token.word for token in tokens]
        typed = {found.start: found for found in find_values(text, self._setting)}
        index = 0
        while index < len(tokens):
            token, entry = tokens[index], self._wording.answers.longest(words, index)
            size = len(entry.words) if entry else 1
            found = typed.get(token.start)
            if (name := self._name_at(tokens, index)) and name[1] >= size:
                yield "value", name[0]
                size = name[1]
            elif found and not (size > 1 and found.end <= tokens[index + size - 1].end):
                yield from self._own(found, words[index - 1])
                size = sum(each.start < found.end for each in tokens[index : index + 64])
            elif entry is None and token.kind in ("digits", "code", "email"):
                yield "other_value", ""
            elif entry and entry.tag == "kindred":
                yield "unknown", entry.value
            else:
                yield tag_of(token.word, entry), self._wording.stem(" ".join(words[index : index + size]))
            index += size

    @cached_property
    def _names(self) -> dict[str, int]:
        return {
            _spelling(token.word for token in tokenize(value)): place
            for place, value in enumerate(self._values)
            if isinstance(value, str) and value.lower() not in ("yes", "no")
        }

    def _name_at(self, tokens: list[Token], first: int) -> tuple[int, int] | None:
        """The longest of the card's ids and names that starts here, and its length in tokens."""
        spelled, longest = "", None
        for size, token in enumerate(tokens[first : first + 24], 1):
            spelled += _spelling([token.word])
            if not spelled or not any(name.startswith(spelled) for name in self._names):
                break
            if spelled in self._names and token.kind != "mark":
                longest = self._names[spelled], size
        return longest

    def _own(self, found: Any, lead: str) -> Iterator[tuple[str, str | int]]:
        # "At 7" repeats 19:00: the card settles which of the two readings is meant.
        readings = (found.value, *found.others) if found.others or not found.doubt else ()
        for reading in readings if found.kind != "ordinal" else ():
            parts = [reading.date(), reading.time()] if isinstance(reading, datetime) else [reading]
            places = [self._place_of(part) for part in parts]
            if None not in places:
                yield from (("value", place) for place in dict.fromkeys(places) if place is not None)
                return
        yield "unknown" if self._is_history(found.value, lead) else "other_value", ""

    def _is_history(self, said: Any, lead: str) -> bool:
        """ "Is it from 2011?" and "from five years ago" can correct nothing, unless the card has a date."""
        is_year = isinstance(said, Decimal) and said in range(1900, self._setting.now.year)
        is_long_ago = type(said) is date and said.year < self._setting.now.year
        has_dates = any(isinstance(value, date) for value in self._values)
        return (is_year or is_long_ago) and not has_dates and "source" in self._wording.answers.tags(lead)

    def _place_of(self, said: Any) -> int | None:
        return next((place for place, own in enumerate(self._values) if self._equal(said, own)), None)

    def _equal(self, said: Any, own: Any) -> bool:
        if isinstance(own, datetime):
            local = own.astimezone(self._setting.now.tzinfo) if own.tzinfo else own
            return said in (local.date(), local.time())
        if isinstance(said, date | time | str) or isinstance(own, bool):
            return type(said) is type(own) and bool(said == own)
        own = Decimal(str(own)) if isinstance(own, float) else own
        # "20" repeats $20, but "20 euros" adds a currency that a plain 20 does not have.
        return bool(said == own or said == getattr(own, "amount", None))


def _spelling(words: Any) -> str:
    """Lets "a17" and "#A-17" match, and keeps 1.5 apart from 15."""
    return "".join(re.sub(r"^\W$|#|(?<!\d)-|-(?!\d)", "", word) for word in words)
