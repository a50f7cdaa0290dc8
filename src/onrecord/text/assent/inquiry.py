"""Tells a request for information after an answer from a request for a change dressed as a question.

Its subject cannot be listed, so its form is: each clause opens as a question does, and none holds a word of
change or doubt, or a value that is not the card's.
"""

import re
from collections.abc import Iterator

from onrecord.text.assent.echo import Card
from onrecord.text.assent.wording import PAUSES, Wording
from onrecord.text.tokens import Token, tokenize

_BREAKS = PAUSES | {"?", "¿", ":"}
_OPENING_WORDS = 32
_MOST_POLITE_PHRASES = 5
_LONGEST_NOUN_PHRASE = 7


def start_of_inquiry(tokens: list[Token], wording: Wording) -> tuple[int, int]:
    """Where the answer ends and where the request starts; "and" may lie between. Both are the end if none."""
    words = [token.word for token in tokens]
    phrases = list(wording.answers.scan(words))
    # "That is" goes on with the answer, so a question must reach a word that no answer has.
    unlisted = [i for i, entry in phrases if entry is None and words[i] not in PAUSES]
    if not unlisted:
        return len(words), len(words)
    last_pause = max((i for i in range(unlisted[0]) if words[i] in PAUSES), default=-1)
    answer_ends, previous = 0, "filler"
    for index, entry in phrases:
        if index > unlisted[0]:
            break
        tag = entry.tag if entry else "pause"
        # The "is" of "that one is broken" opens no question.
        goes_on = previous in ("filler", "article", "do_not") or previous == tag == "padding"
        if (
            not goes_on
            and index > last_pause
            and tag != "and"
            and _opens(words[index : index + _OPENING_WORDS], wording)
        ):
            return answer_ends, index
        if tag not in ("and", "pause") or (words[index] in PAUSES and answer_ends == index):
            answer_ends = index + (len(entry.words) if entry else 1)
        previous = tag
    # The answer repeats the card, so the request can only start after a break.
    for index in range(unlisted[0] + 1, len(words)):
        after_break = words[index - 1] in _BREAKS or "and" in wording.answers.tags(words[index - 1])
        if after_break and _opens(words[index : index + _OPENING_WORDS], wording):
            return index - (words[index - 1] not in _BREAKS), index
    return len(words), len(words)


def only_asks(rest: str, wording: Wording, card: Card) -> bool:
    words = [token.word for token in tokenize(rest)]
    if _wavers(words, wording) or any(
        re.search(each, " ".join(words)) for each in wording.language.request_traps
    ):
        return False
    for clause in _clauses(words, wording):
        tags = {entry.tag if entry else "unknown" for _, entry in wording.answers.scan(clause)}
        asides = {*_past_politeness(clause, wording), *_sizes(clause, 0, "aside", wording)}
        if tags <= {"courtesy", "parting"} or len(clause) in asides:
            continue
        # "Is that right?" questions the card itself.
        if tags & {"yes", "mild_yes"} and "unknown" not in tags:
            return False
        if not _opens(clause, wording) and not _names_information(clause, wording, whole=True):
            return False
    return not card.names_other_value(rest)


def _wavers(words: list[str], wording: Wording) -> bool:
    excused_until = 0
    for index in range(len(words)):
        entries = list(wording.questions.at(words, index))
        ends = [index + len(entry.words) for entry in entries if entry.tag == "harmless"]
        excused_until = max([excused_until, *ends])
        if index >= excused_until and any(entry.tag == "wavers" for entry in entries):
            return True
    return False


def _clauses(words: list[str], wording: Wording) -> Iterator[list[str]]:
    start = 0
    for index, entry in wording.answers.scan(words):
        after = index + (len(entry.words) if entry else 1)
        joins = entry and entry.tag == "and" and not _sizes(words, index, "polite", wording)
        if words[index] in _BREAKS or (
            joins and (index == start or not _binds_words(words, index, after, wording))
        ):
            yield words[start:index]
            start = after
    yield words[start:]


def _binds_words(words: list[str], index: int, after: int, wording: Wording) -> bool:
    """An "and" inside one question: "where and when", "for men and women". Two words may be a wish."""
    if max(_sizes(words, index - 1, "asks", wording), default=0) > 1:
        return True
    return after < len(words) and _ends(words, after + 1) and not wording.answers.tags(words[after])


def _ends(words: list[str], index: int) -> bool:
    return index == len(words) or words[index] in _BREAKS


def _sizes(words: list[str], index: int, tag: str, wording: Wording) -> list[int]:
    if index >= len(words):
        return []
    return [len(entry.words) for entry in wording.questions.at(words, index) if entry.tag == tag]


def _past_politeness(words: list[str], wording: Wording) -> set[int]:
    """Each place where the request proper may begin: "could you / please / tell me"."""
    places = {0}
    for _ in range(_MOST_POLITE_PHRASES):
        places |= {index + size for index in places for size in _sizes(words, index, "polite", wording)}
        places |= {index + 1 for index in places if index and words[index : index + 1] == [","]}
    return places


def _opens(words: list[str], wording: Wording) -> bool:
    words = [word for word in words if word != "¿"]
    for index in _past_politeness(words, wording):
        if any(
            words[index + size :][:1] not in ([], ["?"]) for size in _sizes(words, index, "asks", wording)
        ):
            return True
        for size in _sizes(words, index, "fetches", wording):
            if _names_information(words[index + size :], wording, whole=False):
                return True
    return False


def _noun_ends(words: list[str], index: int, wording: Wording) -> bool:
    if _ends(words, index) or "and" in wording.answers.tags(words[index]):
        return True
    return bool(_sizes(words, index, "follows", wording))


def _names_information(words: list[str], wording: Wording, *, whole: bool) -> bool:
    """With `whole`, the words must be a mere noun phrase that goes on a list: "and the phone number"."""
    if whole and len(words) > _LONGEST_NOUN_PHRASE:
        return False
    for index in range(min(len(words), _LONGEST_NOUN_PHRASE)):
        is_pointed_at = index == 0 or _sizes(words, index - 1, "possessive", wording)
        tags = wording.questions.tags(words[index])
        if ("information" in tags or ("choice" in tags and is_pointed_at)) and _noun_ends(
            words, index + 1, wording
        ):
            return True
        # "Send it to my work address" asks for no address.
        if words[index] in _BREAKS or _sizes(words, index, "directs", wording):
            return False
    return False
