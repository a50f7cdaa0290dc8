"""A turn cut into prose, receipts and cards, so that a screen shows each sentence of the reply once.

Only words that a receipt or a card will show are taken out of the prose. In doubt they stay.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from onrecord.facts import Card, Change, Receipt, Turn
from onrecord.facts.english import SENTENCES


@dataclass(frozen=True, slots=True)
class Layout:
    """`cards` are those that the reply asks about. `closing` is its one question about several of them."""

    body: Sequence[str | Receipt]
    cards: Sequence[Card] = ()
    closing: str = ""


def lay_out(turn: Turn) -> Layout:
    text, cards, closing = turn.text, list[Card](), ""
    confirmations = [card for card in turn.cards if card.kind == "confirm_command"]
    before, several, rest = text.rpartition(_opening_of("ask.several"))
    if several and len(confirmations) > 1:
        # The cards list the actions, which leaves the question.
        question = _opening_of("ask.several", after="{actions}. ")
        text, cards, closing = before, confirmations, rest[max(rest.rfind(question), 0) :]
    elif asked := next((card for card in turn.cards if text.endswith(card.question)), None):
        text, cards = text.removesuffix(asked.question), [asked]
    for card in reversed(cards):
        text = _without_details(text.rstrip(), card)
    return Layout([part for part in _around_receipts(text, turn.receipts) if part], cards, closing)


def _without_details(text: str, card: Card) -> str:
    text = text.removesuffix(" ".join(card.disclosures)).rstrip()
    for changes in reversed([list(group) for _, group in groupby(card.changes, lambda each: each.case_ref)]):
        starts = [found.start() for found in re.finditer(_start_of_sentence(changes), text)]
        text = text[: starts[-1]].rstrip() if starts else text
    return text


def _start_of_sentence(changes: Sequence[Change]) -> str:
    if changes[0].case_ref.expected_revision == 0:
        labels = "|".join(re.escape(change.label) for change in changes)
        return f"{re.escape(_opening_of('change.new'))}(?:{labels})"
    first = changes[0]
    words = "|".join(map(re.escape, filter(None, [first.label, first.before_text, first.after_text])))
    return rf"{re.escape(_opening_of('change.on'))}(?:(?!\. [A-Z]).)+?, (?:{words}) "


def _opening_of(key: str, after: str = "") -> str:
    """A built-in sentence's fixed words, up to its next value."""
    sentence = SENTENCES[key]
    return (sentence.partition(after)[2] if after else sentence).partition("{")[0]


def _around_receipts(text: str, receipts: Sequence[Receipt]) -> Iterator[str | Receipt]:
    for receipt in receipts:
        before, said, after = text.partition(receipt.text)
        if said:
            yield before.strip()
            text = after
        yield receipt
    yield text.strip()
