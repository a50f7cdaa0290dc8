"""A place for a value: an argument, or one part of a model, with the words that point at it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Literal

from onrecord.language import english
from onrecord.language.passage import Passage, words_of
from onrecord.language.phrases import stems
from onrecord.records.arguments import NUMBERS, Argument
from onrecord.records.registry import Signature
from onrecord.text.money import Money
from onrecord.text.names import humanize

Role = Literal["from", "to"]

_KIND_OF_TYPE = {bool: "boolean", datetime: "datetime", date: "date", time: "time", timedelta: "duration"}
LONG_TEXT = frozenset({"prose", "reason", "address"})
SHORT_TEXT = frozenset({"word", "name", "city", "state", "country", "code", "postcode", "street", "unit"})
TEXT = LONG_TEXT | SHORT_TEXT
PLACES = frozenset({"city", "state", "country"})
MOMENTS = frozenset({"date", "time", "datetime"})
_VERB_REACH = 9


@dataclass(frozen=True, slots=True, eq=False)
class Slot:
    """`path` is the argument's name, then the part's. `listed` says that an `options` hook has its values."""

    path: tuple[str, ...]
    argument: Argument
    kind: str
    cues: frozenset[str]
    role: Role | None
    listed: bool
    required: bool

    @property
    def meaning(self) -> str:
        return self.argument.field.description or self.argument.label

    @property
    def is_amount(self) -> bool:
        plain_money = self.argument.type in (Decimal, float) or not self.cues.isdisjoint(english.AMOUNTS)
        return self.kind == "number" and (self.argument.is_amount or plain_money)

    def accepts(self, value: object) -> bool:
        try:
            self.argument.adapter.validate_python(value)
        except (ValueError, TypeError):
            return False
        return True

    def value_in(self, values: Any) -> Any:
        """This slot's value among an act's values, or None."""
        for step in self.path:
            values = values.get(step) if hasattr(values, "get") else getattr(values, step, None)
        return values


Filled = dict[Slot, Any]


def slots_of(signature: Signature) -> Iterator[Slot]:
    for name, argument in signature.arguments.items():
        listed = name in signature.operation.hooks.options
        if argument.parts and not listed:
            for part in argument.parts:
                yield _slot((name, part.name), part, False, argument.required and part.required)
        else:
            yield _slot((name,), argument, listed, argument.required)


def as_arguments(filled: Filled) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for slot, value in filled.items():
        name, *part = slot.path
        arguments[name] = {**arguments.get(name, {}), part[0]: value} if part else value
    return arguments


def with_synonyms(words: frozenset[str]) -> frozenset[str]:
    return words.union(*(line for line in (*english.SAME_ACTION, *english.SAME_THING) if line & words))


def role_of(name: str) -> Role | None:
    words = stems(humanize(name))
    return "to" if words & english.TO_NAMES else "from" if words & english.FROM_NAMES else None


def role_at(passage: Passage, index: int) -> Role | None:
    """What the preposition before a phrase makes of it."""
    if passage.follows(english.FROM, index):
        return "from"
    return "to" if passage.follows(english.TO, index) else None


def role_of_a_moment(passage: Passage, index: int, *, departure_starts: bool) -> Role | None:
    """What the nearest verb or preposition makes of a date or time. To leave starts a trip, and ends a stay."""
    kind = (found := passage.tokens[index].found) and found.kind
    alike = [token for token in passage.tokens[:index] if token.found and token.found.kind == kind]
    if alike and passage.word(passage.lead(index) - 1) == "to":
        return "to"
    for stop in range(index, max(0, index - _VERB_REACH), -1):
        before = passage.tokens[stop - 1]
        if english.ENDS_A_SPAN.ending(passage.words, stop):
            return "to"
        if english.STARTS_A_SPAN.ending(passage.words, stop):
            return "from"
        if before.word in english.DEPARTS:
            return "from" if departure_starts else "to"
        if before.word in (".", "?", "!", "and") or before in alike:
            break
    return None


def _slot(path: tuple[str, ...], argument: Argument, listed: bool, required: bool) -> Slot:
    named = words_of(f"{humanize(argument.name)} {argument.label}")
    cues = with_synonyms(stems(word for word in named if word not in english.FILLER) or stems(named))
    kind = _kind(argument, named)
    described = words_of(argument.field.description or "")
    if kind == "number" and described[:2] == ["number", "of"]:
        cues |= with_synonyms(stems(described[2:3]))
    if cues & english.SECONDS_IN.keys():
        cues |= english.LENGTHS
    if listed and kind not in ("number", "date", "time", "datetime"):
        kind = "option"
    return Slot(path, argument, kind, cues, role_of(argument.name), listed, required)


def _kind(argument: Argument, named: list[str]) -> str:
    if argument.type in _KIND_OF_TYPE:
        return _KIND_OF_TYPE[argument.type]
    if argument.choices:
        return "number" if all(str(choice.value).isdecimal() for choice in argument.choices) else "choice"
    if argument.type in (*NUMBERS, Money):
        return "number"
    type_name = getattr(argument.type, "__name__", "")
    if argument.type is not str and argument.type is not Any and not type_name.startswith(("Email", "Phone")):
        return "unreadable"
    if (
        named[:2] == ["number", "of"]
        or stems(named) & {"amount", "count", "quantity"}
        or ("size" in named and stems(named) & english.PEOPLE)
    ):
        return "number"
    if (argument.field.description or "").lower().removeprefix("the ").startswith("name of"):
        named = [*named, "name"]
    words = stems([*named, *humanize(type_name).split(), "".join(humanize(argument.name).split()[-2:])])
    return next((kind for kind, cues in english.TEXT_KINDS if cues & words), "word")
