"""Splits text into sentences with their spans. A dot inside a value or after an abbreviation ends none."""

import re
from dataclasses import dataclass

from onrecord.text.languages import language_of

_ENDING = re.compile(r"""(?<![.!?…])(?P<stop>[.!?…]++)["'”’»)\]*]*+|\n""")
_WORD_BEFORE = re.compile(r"[\w.@/:-]*$")
_NEXT = re.compile(r"\s*+(\w*+[@.]?\w?|.?)")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_LONGEST_WORD = 80


@dataclass(frozen=True)
class Sentence:
    """`text` is the source's `[start:end]`, without surrounding space."""

    start: int
    end: int
    text: str


def split_sentences(text: str, locale: str = "en") -> list[Sentence]:
    """A line break also ends a sentence. Nothing but space is left out."""
    cuts = [match.end() for match in _ENDING.finditer(text) if _ends_sentence(match, locale)]
    sentences = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        if words := text[start:end].strip():
            first = text.index(words[0], start)
            sentences.append(Sentence(first, first + len(words), words))
    return sentences


def _ends_sentence(match: re.Match[str], locale: str) -> bool:
    text, stop = match.string, match["stop"]
    if stop is None:
        return True
    nearby = text[max(0, match.start() - _LONGEST_WORD) : match.start()]
    before = _WORD_BEFORE.findall(nearby)[0]
    after: str = _NEXT.findall(text[match.end() : match.end() + _LONGEST_WORD])[0]
    spaced = text[match.end() : match.end() + 1].isspace()
    if not spaced and "://" in before:
        return False
    if stop != ".":
        return "?" in stop or "!" in stop or after[:1].isupper()
    if not spaced:
        # "fine.What" is a slip of the thumb; "3.50", "shop.com" and "Ada.Byron@shop.com" are one word.
        return len(before) > 1 and before.isalpha() and after.isalpha() and after.istitle()
    language = language_of(locale)
    if before.lower() in language.titles or (len(before) == 1 and before.isupper() and before != "I"):
        return False
    if before.lower() == "no":
        return not (before == "No" and after[:1].isdigit())
    if before.lower() in language.abbreviations or _INITIALS.fullmatch(before):
        return after[:1].isupper()
    if language.dotted_ordinals and before.isdigit() and len(before) <= 2:
        return after[:3].lower() not in language.abbreviations
    return True
