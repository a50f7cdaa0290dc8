"""Tells "5pm", "4th" and "USD20" from ids. An id stays whole, so no reader ever sees its digits."""

import re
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
            yield from parts if _COUNTED.fullmatch(said) or _is_value(said, parts, conventions) else [token]
        else:
            yield token


def _split(said: str, offset: int) -> list[Token]:
    parts = []
    for match in _PIECE.finditer(said):
        kind: TokenKind = "digits" if match["digits"] else "word" if match["word"] else "mark"
        parts.append(Token(offset + match.start(), offset + match.end(), fold(match.group()), kind))
    return parts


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
