"""An argument's live choices: a value must be one of them, and people pick one by describing it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from onrecord.records.arguments import Argument, Choice, Rejected
from onrecord.records.fields import show
from onrecord.text.names import telling_words
from onrecord.turn.attempt import Attempt
from onrecord.turn.descriptions import best_fit, closest, means_every, says_something, things_in
from onrecord.turn.intake import DESCRIBED, OPEN_ITEM, description_in

_WAITED = "waited"
_DIGITS_OF_AN_ID = 4


class Undecided(Exception):
    """Words that fit several `choices`. The argument waits as `kept`, or with None, was not spoken of at all."""

    def __init__(self, choices: list[Choice], kept: Any = None) -> None:
        self.choices, self.kept = choices, kept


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


def pick_all(attempt: Attempt, argument: Argument, given: Any, choices: list[Choice]) -> list[Choice]:
    """The options that a value is, or that words describe. Only a list argument gets more than one."""
    picker = _Picker(attempt, argument, choices)
    if not argument.many:
        return [picker.one(given)]
    return picker.many(given if isinstance(given, list) else [given], is_bare=not isinstance(given, list))


@dataclass
class _Picker:
    attempt: Attempt
    argument: Argument
    choices: list[Choice]

    def one(self, given: Any) -> Choice:
        found = self._in_play(given)
        words = self._words(given)
        if words is not None and not _narrowed(given) and not says_something(words, self.choices):
            raise Undecided(self.choices)
        if len(found) > 1:
            raise Undecided(found, given if isinstance(given, dict) else {DESCRIBED: given})
        return found[0]

    def many(self, given: list[Any], *, is_bare: bool) -> list[Choice]:
        """While an item is unclear the list waits, with its length noted. What comes after that is the answer."""
        waited = next((item[_WAITED] for item in given if isinstance(item, dict) and _WAITED in item), 0)
        items = [_unmarked(item) for item in given[:waited]]
        for item in self._as_things(given[waited:]):
            self._add(items, item, is_an_answer=bool(waited))
        if given and not items:
            raise Undecided(self.choices, None if is_bare else [OPEN_ITEM])
        in_play = [self._in_play(item) for item in items]
        for place, found in enumerate(in_play):
            if len(found) > 1:
                unclear = items[place] if isinstance(items[place], dict) else {DESCRIBED: items[place]}
                items[place] = unclear | {_WAITED: len(items)}
                raise Undecided(found, [*items, OPEN_ITEM])
        return [found[0] for found in in_play]

    def _as_things(self, given: list[Any]) -> Iterator[Any]:
        """Values as they are, and words cut or joined so that each stretch describes one option."""
        # Typed text arrives already cut at its commas, which may have been inside one description.
        is_typed = all(isinstance(item, str) and self._words(item) for item in given)
        for item in [{DESCRIBED: ", ".join(given)}] if is_typed else given:
            if (text := self._words(item)) is None:
                yield item
            for words in things_in(text, self.choices) if text else ():
                if means_every(words):
                    self._show_on_a_card()
                    yield from (choice.value for choice in closest(words, self.choices))
                elif says_something(words, self.choices):
                    yield {DESCRIBED: words}

    def _add(self, items: list[Any], new: Any, *, is_an_answer: bool) -> None:
        """An answer settles the unclear item that it fits, or replaces the first if it fits none of them."""
        if not is_an_answer:
            items.append(new)
            return
        meant = self._in_play(new)
        in_play = [self._in_play(item) for item in items]
        unclear = [place for place, found in enumerate(in_play) if len(found) > 1]
        fitting = [place for place in unclear if any(choice in meant for choice in in_play[place])]
        if fitting and len(meant) > 1:
            before = items[fitting[0]]
            within = [*_narrowed(before), description_in(before) or before]
            items[fitting[0]] = {DESCRIBED: description_in(new) or new, "within": within}
        elif fitting or (unclear and meant not in in_play):
            items[(fitting or unclear)[0]] = new
        elif not any(found[0] in meant for found in in_play):
            items.append(new)

    def _in_play(self, given: Any) -> list[Choice]:
        attempt, argument, choices = self.attempt, self.argument, self.choices
        words = self._words(given)
        if words is None:
            found = _equal(attempt, argument, given, choices)[:1] or _by_label(given, choices)
            if not found:
                raise Rejected(
                    attempt.desk.say("invalid.option", label=argument.called(attempt.desk.wording))
                )
            return found
        self._show_on_a_card()
        for earlier in _narrowed(given):
            choices = closest(earlier, choices)
        # Words that fit an option outside those in play better are a change of mind.
        if best_fit(words, self.choices) > best_fit(words, choices):
            choices = self.choices
        return _equal(attempt, argument, words, choices)[:1] or closest(words, choices)

    def _words(self, given: Any) -> str | None:
        """A description, or text that the user has just typed and that is no option's value or label."""
        if not isinstance(given, str):
            return description_in(given)
        attempt, choices = self.attempt, self.choices
        if given not in attempt.desk.progress.words or _equal(attempt, self.argument, given, choices):
            return None
        # "Visa ending 9999" is not the Visa that ends in 4242.
        numbers = [
            word for word in telling_words(given) if word.isdecimal() and len(word) >= _DIGITS_OF_AN_ID
        ]
        is_possible = all(best_fit(number, choices) for number in numbers)
        return given if is_possible and (says_something(given, choices) or means_every(given)) else None

    def _show_on_a_card(self) -> None:
        self.attempt.request.wants_card |= self.attempt.signature.operation.changes


def _narrowed(given: Any) -> list[str]:
    """The earlier descriptions that this one narrows."""
    return list(given.get("within", ())) if isinstance(given, dict) else []


def _unmarked(item: Any) -> Any:
    return {key: value for key, value in item.items() if key != _WAITED} if isinstance(item, dict) else item


def cases_described(attempt: Attempt, cases: Mapping[str, str]) -> list[str]:
    """Of these ids with their records' text, those that hold the thing that the act describes: "return the lamp"."""
    names = (
        name for name in attempt.signature.arguments if name in attempt.signature.operation.hooks.options
    )
    given = attempt.request.arguments.get(next(names, ""))
    words = " ".join(description_in(item) or "" for item in (given if isinstance(given, list) else [given]))
    records = [Choice(id, text) for id, text in cases.items()]
    return [each.value for each in closest(words, records)] if best_fit(words, records) > 0 else []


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
