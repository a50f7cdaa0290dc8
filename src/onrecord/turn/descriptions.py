"""How well words describe an option's label. It knows no domain, and counts the words that they share."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from onrecord.records.arguments import Choice
from onrecord.text.names import telling_words

_ALSO_WRITTEN = {
    "no": {"none", "not"},
    "not": {"none", "no"},
    "without": {"none", "no", "not"},
    "small": {"s"},
    "medium": {"m"},
    "large": {"l"},
}
_EVERY = {"all", "both", "every", "everything", "whole", "entire"}
_RULED_OUT = re.compile(r"\b(?:instead of|rather than|not the|not my|except|but not)\b[^,.;]*", re.IGNORECASE)
_BETWEEN_THINGS = re.compile(r",\s|\s(?:and|&|plus)\s", re.IGNORECASE)
_PRICE = re.compile(r"[$€£]\s?(\d[\d,]*(?:\.\d+)?)")
_CHEAPEST = re.compile(r"\b(?:cheapest|least expensive|lowest price)", re.IGNORECASE)
_DEAREST = re.compile(r"\b(?:priciest|dearest|most expensive|highest price)", re.IGNORECASE)


def fit(words: str, label: str) -> int:
    """The number of words that the label has, less those that it should not have."""
    has = telling_words(label)
    wanted = telling_words(_RULED_OUT.sub("", words))
    unwanted = telling_words(" ".join(_RULED_OUT.findall(words))) - wanted - {"not"}
    return sum(word in has or not has.isdisjoint(_ALSO_WRITTEN.get(word, ())) for word in wanted) - len(
        unwanted & has
    )


def best_fit(words: str, choices: Iterable[Choice]) -> int:
    return max((fit(words, choice.label) for choice in choices), default=0)


def closest(words: str, choices: Sequence[Choice]) -> list[Choice]:
    fits = [fit(words, choice.label) for choice in choices]
    best = max(fits, default=0)
    found = [choice for choice, each in zip(choices, fits, strict=True) if each == best]
    extreme = min if _CHEAPEST.search(words) else max if _DEAREST.search(words) else None
    prices = [Decimal(match[1].replace(",", "")) for each in found if (match := _PRICE.search(each.label))]
    if extreme and len(prices) == len(found):
        return [choice for choice, price in zip(found, prices, strict=True) if price == extreme(prices)]
    return found


def says_something(words: str, choices: Sequence[Choice]) -> bool:
    return best_fit(words, choices) > 0 or len(closest(words, choices)) < len(choices)


def means_every(words: str) -> bool:
    return not _EVERY.isdisjoint(telling_words(words))


def things_in(text: str, choices: Sequence[Choice]) -> list[str]:
    """One description for each thing. "Red, size 9" is one if an option is both; "the lamp and the desk" is two."""
    things: list[str] = []
    for part in _BETWEEN_THINGS.split(text):
        if things and _are_one_thing(things[-1], part, choices):
            things[-1] += f", {part}"
        else:
            things.append(part)
    return things


def _are_one_thing(first: str, second: str, choices: Sequence[Choice]) -> bool:
    if means_every(second) and says_something(first, choices):
        return False
    return any(choice in closest(second, choices) for choice in closest(first, choices))
