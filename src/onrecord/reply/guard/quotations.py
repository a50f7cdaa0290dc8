"""Blanks out what a reply only quotes: the app's own sentences on a fact, and the user's words in quotes."""

import re
from collections.abc import Iterator

from onrecord import facts
from onrecord.facts import Fact
from onrecord.reply.guard.ledger import Ledger
from onrecord.text.names import humanize
from onrecord.text.sentences import split_sentences

_QUOTED = re.compile(r"[“„«\"]\s*([^“”„«»\"]{1,400}?)…?\s*[”“»\"]")
_ENDS = ".!?…:\n"


def own_words_of(fact: Fact) -> str:
    match fact:
        case facts.ActRefused() | facts.ActChangedNothing():
            return fact.explanation
        case facts.ValueNeeded() | facts.WorkflowUnavailable() | facts.AttachmentNotShown():
            return fact.reason or ""
        case facts.ActHeld() if fact.cause not in ("user_limit", "not_understood"):
            return fact.because
        case facts.Knowledge():
            return fact.text
        case facts.ObligationOpen():
            return fact.sentence or ""
    return ""


def without_quotations(text: str, ledger: Ledger) -> str:
    """The same length as `text`, so that offsets hold."""
    turn, locale = ledger.turn, ledger.setting.locale
    own = [*map(own_words_of, turn.facts), *(receipt.text for receipt in turn.receipts)]
    own += [words for card in turn.cards for words in (card.question, *card.disclosures)]
    for words in sorted(filter(None, own), key=len, reverse=True):
        whole = list(_as_sentences(words, text))
        if not whole and not words.startswith(("{", "[")):
            whole = [
                span for each in split_sentences(words, locale) for span in _as_sentences(each.text, text)
            ]
        for span in whole:
            text = _blank(text, *span)
    for span in [*_free_texts(text, ledger), *_users_words(text, ledger)]:
        text = _blank(text, *span)
    return text


def _blank(text: str, start: int, end: int) -> str:
    return f"{text[:start]}{' ' * (end - start)}{text[end:]}"


def _as_sentences(words: str, text: str) -> Iterator[tuple[int, int]]:
    """Only whole sentences count: a word before or after could turn their meaning."""
    words = words.strip()
    start = text.find(words) if words else -1
    while start >= 0:
        end = start + len(words)
        before, after = text[:start].rstrip(' "”»)'), text[end:].lstrip(" ")
        if (not before or before[-1] in _ENDS) and (words[-1] in _ENDS or not after or after[0] in _ENDS):
            yield start, end
        start = text.find(words, end)


def _users_words(text: str, ledger: Ledger) -> Iterator[tuple[int, int]]:
    theirs = [getattr(fact, name, "") for fact in ledger.turn.facts for name in ("words", "because")]
    theirs = [" ".join(each.split()) for each in theirs if each]
    for words in theirs:
        # Found by its text, since what the user typed may hold quotation marks of its own.
        for match in re.finditer(rf"(?<=[“„«\"])\s?{re.escape(words)}\s?(?=[”“»\"])", text):
            yield match.span()
    values = _QUOTED.findall(ledger.turn.text)
    for match in _QUOTED.finditer(text):
        if match[1] in values or any(match[1] in words for words in (*theirs, *ledger.evidence.user_words)):
            yield match.span(1)


def _free_texts(text: str, ledger: Ledger) -> Iterator[tuple[int, int]]:
    """A note may say anything. It is only quoted where it follows its field's name."""
    fields = [
        (humanize(fact.field), fact.value) for fact in ledger.turn.facts if isinstance(fact, facts.StateValue)
    ]
    for change in (change for turn in ledger.turns for card in turn.cards for change in card.changes):
        fields += [(change.label, change.before), (change.label, change.after)]
    for label, value in fields:
        if isinstance(value, str) and any(map(str.isalpha, value)):
            pattern = rf"(?i:{re.escape(label)})[^.!?\n]*?(?<!\w)({re.escape(value)})(?!\w)"
            yield from (match.span(1) for match in re.finditer(pattern, text))
