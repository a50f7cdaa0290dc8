"""Cuts a message into tokens that keep their spans, in one pass. An id or an address stays in one piece."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

TokenKind = Literal["word", "digits", "code", "email", "mark"]

_LETTER = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    rf"""
      (?P<email> (?<![\w.+%-]) \w[\w.+%'-]{{0,63}}+ @ [\w-]++ (?:\.[\w-]++)++ )
    | (?P<link> (?:https?://|www\.) \S* [\w/] )
    | (?P<chunk> \#? {_LETTER}++ (?: (?: [-/\u2010\u2011] | (?<=\d)[.,:'’](?=\d) ) {_LETTER}++ )*+ )
    | (?P<mark> (?<!\w)['’] | ['’](?!\w) | [^\s'’\ufe0f\U0001f3fb-\U0001f3ff] )
    """,
    re.VERBOSE,
)
_DIGITS = re.compile(r"\d+(?:[-/.,:'’]\d+)*")
_WORD = re.compile(r"[^-\u2010\u2011/]+|/")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_DIGIT = re.compile(r"[\d#_]")


class Token(NamedTuple):
    """`word` is folded. A "code" mixes letters and digits, as A-17 and 5pm do."""

    start: int
    end: int
    word: str
    kind: TokenKind


def fold(text: str) -> str:
    """Drops case and accents, which people leave out when they type."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))


def tokenize(text: str) -> Iterator[Token]:
    """Hyphens and apostrophes between letters only separate: "twenty-five" and "c'est" are two words."""
    for match in _TOKEN.finditer(text):
        piece, (start, end) = match.group(), match.span()
        if piece.isalpha():
            yield Token(start, end, fold(piece), "word")
        elif match.lastgroup == "mark":
            yield Token(start, end, piece, "mark")
        elif match.lastgroup == "email":
            yield Token(start, end, piece.lower(), "email")
        elif _DIGITS.fullmatch(piece):
            yield Token(start, end, piece, "digits")
        elif match.lastgroup == "link" or _DIGIT.search(piece):
            yield Token(start, end, fold(piece), "code")
        else:
            for part in _WORD.finditer(piece):
                kind: TokenKind = "mark" if part.group() == "/" else "word"
                yield Token(start + part.start(), start + part.end(), fold(part.group()), kind)
