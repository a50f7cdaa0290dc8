"""Tells "5pm", "4th" and "USD20" from ids. An id stays whole, so no reader ever sees its digits."""

import re
import unicodedata
from collections.abc import Iterator

from onrecord.text.tokens import Token, TokenKind, fold, tokenize
from onrecord.text.values.conventions import Conventions

_PIECE = re.compile(r"(?P<digits>\d+(?:[.,:'’]\d+)*)|(?P<word>[^\W\d_]+)|(?P<mark>.)")
_SHORT_RANGE = re.compile(r"\d{1,2}(?::\d\d)?-\d{1,2}(?::\d\d)?")
_ISO_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)t(\d\d:\d\d(?::\d\d)?)")
_COUNTED = re.compile(r"\d{1,3}(?:-[a-zà-ÿ]{3,})+")
_SUFFIXES = {"ordinal_suffix", "half_of_day", "oclock", "currency", "cents", "scale", "unit", "measure"}
_PREFIXES = {"currency", "month"}
_LONGEST_VALUE = 32


def pieces(text: str, conventions: Conventions) -> Iterator[Token]:
    for token in tokenize(text):
        said = text[token.start : token.end]
        if token.kind in ("digits", "code") and len(said) > _LONGEST_VALUE:
            yield token._replace(kind="code")
        elif token.kind == "code" and (moment := _ISO_MOMENT.fullmatch(token.word)):
            yield Token(token.start, token.start + moment.end(1), moment[1], "digits")
            yield Token(token.start + moment.start(2), token.end, moment[2], "digits")
        elif token.kind == "digits" and _SHORT_RANGE.fullmatch(said):
            yield from _split(said, token.start)
        elif token.kind == "code":
            parts = _split(said, token.start)
            is_value = _COUNTED.fullmatch(said) or _is_value(said, parts, conventions)
            yield from parts if is_value or _is_scaled(text, parts, conventions) else [token]
        elif conventions.language.joins_words and token.kind == "word":
            yield from _unjoined(token, conventions)
        else:
            yield token


def _split(said: str, offset: int) -> list[Token]:
    parts = []
    for match in _PIECE.finditer(said):
        kind: TokenKind = "digits" if match["digits"] else "word" if match["word"] else "mark"
        parts.append(Token(offset + match.start(), offset + match.end(), fold(match.group()), kind))
    return parts


def _unjoined(token: Token, conventions: Conventions) -> list[Token]:
    word, tags = token.word, conventions.phrases.tags
    for cut in range(1, min(len(word), _LONGEST_VALUE) if len(word) == token.end - token.start else 0):
        if "weekday" in tags(word[:cut]) and "half_of_day" in tags(word[cut:]):
            middle = token.start + cut
            return [
                Token(token.start, middle, word[:cut], "word"),
                Token(middle, token.end, word[cut:], "word"),
            ]
    return [token]


def _is_scaled(text: str, parts: list[Token], conventions: Conventions) -> bool:
    """ "$5m" and "1.2b" are amounts; "12B" is a seat."""
    if [part.kind for part in parts] != ["digits", "word"]:
        return False
    before = text[max(0, parts[0].start - 2) : parts[0].start].strip()[-1:]
    is_amount = (
        len(parts[1].word) > 2
        or not parts[0].word.isdecimal()
        or (before != "" and unicodedata.category(before) == "Sc")
    )
    return is_amount and "money_scale" in conventions.phrases.tags(parts[1].word)


def _is_value(said: str, parts: list[Token], conventions: Conventions) -> bool:
    # MAR-17 and EUR-20 are ids; 17-MAR-2027 is not.
    if "#" in said or "_" in said or (said[0].isalpha() and said.isupper() and "-" in said):
        return False
    for index, part in enumerate(parts):
        if part.kind != "word":
            continue
        tags = conventions.phrases.tags(part.word)
        if said.isupper():  # "500g" is a weight; "12G" is a seat
            tags.discard("measure")
        if ":" in said and "half_letter" in tags:
            continue
        follows_digits = index > 0 and parts[index - 1].kind == "digits"
        # "8h30" goes on after its suffix; "4K2" and "5G7" are ids.
        goes_on = index + 1 < len(parts) and parts[index + 1].kind == "digits"
        if follows_digits and tags & ({"oclock", "currency"} if goes_on else _SUFFIXES):
            continue
        if not tags & _PREFIXES and part.word.upper() not in conventions.currency_codes:
            return False
    return True
