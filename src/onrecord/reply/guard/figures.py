"""The values in a text, in a form that compares by value: "May 5th" meets 2027-05-05, and "$1,200.00" 1200."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from onrecord.text.money import Money
from onrecord.text.setting import Setting
from onrecord.text.tokens import tokenize
from onrecord.text.values import Found, find_values

Kind = Literal["amount", "number", "date", "time", "id"]

# Written by machines, or so plainly that no language reads them otherwise.
_EXACT = re.compile(
    r"""(?<![\w.,:/-])(?:
      (?P<day>\d{4}-\d\d-\d\d)(?:T(?P<clock>\d\d:\d\d)[\d:.]*(?:Z|[+-]\d\d:\d\d)?)?
    | (?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?(?:\+1)?(?:\s?(?P<half>[AaPp])\.?[Mm]\b)?
    )(?!\w)""",
    re.VERBOSE,
)
_CAPITALS = re.compile(r"\b[A-Z]{5,}\b")
_WITH_UNIT = re.compile(r"\d+(?:[.,]\d+)?(?:-?[a-zº°]{1,5}|-[a-z-]+|h\d\d)|x\d+")
_NOT_OF_AN_ID = re.compile(r"[\W_]")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_YEAR = re.compile(r"\d{4}|\d+[/.]\d+[/.]\d\d")


class Figure(NamedTuple):
    """`readings` are what it may mean. A date is (month, day), and also (year, month, day) if it says a year."""

    start: int
    end: int
    kind: Kind
    readings: tuple[Any, ...]
    is_spelled: bool = False


def id_key(name: str) -> str:
    return _NOT_OF_AN_ID.sub("", name).casefold()


def find_figures(text: str, setting: Setting) -> list[Figure]:
    figures = [figure for match in _EXACT.finditer(text) for figure in _exact(match)]
    figures += _ids(_without(text, figures))
    rest = _without(text, figures)
    read = [figure for found in find_values(rest, setting) for figure in _read(found, rest)]
    # Digits that the readers pass over are still shown to the user.
    for match in _DIGITS.finditer(_without(rest, read)):
        read.append(Figure(*match.span(), "number", tuple(_plain_numbers(match[0]))))
    return sorted([*figures, *read], key=lambda figure: figure.start)


def _without(text: str, figures: list[Figure]) -> str:
    for start, end, *_ in figures:
        text = f"{text[:start]}{'|':<{end - start}}{text[end:]}"
    return text


def _exact(match: re.Match[str]) -> Iterator[Figure]:
    if match["day"]:
        yield Figure(*match.span(), "date", (tuple(map(int, match["day"].split("-"))),))
        if match["clock"]:
            yield Figure(*match.span(), "time", (tuple(map(int, match["clock"].split(":"))),))
        return
    hour, minute = int(match["hour"]), int(match["minute"])
    if match["half"] and hour <= 12:
        hours = [hour % 12 + 12 * (match["half"] in "Pp")]
    else:
        hours = [hour] if hour > 12 or match["hour"][0] == "0" else [hour, hour + 12]
    yield Figure(*match.span(), "time", tuple((each, minute) for each in hours))


def _ids(text: str) -> Iterator[Figure]:
    for token in tokenize(text):
        written = text[token.start : token.end]
        if token.kind == "code":
            is_id = any(map(str.isdigit, written)) and not _WITH_UNIT.fullmatch(written)
        else:
            is_id = token.kind == "email" or (token.kind == "word" and bool(_CAPITALS.fullmatch(written)))
        if is_id or token.word.startswith(("http:", "https:", "www.")):
            yield Figure(token.start, token.end, "id", (id_key(written),), written.isalpha())


def _read(found: Found[Any], text: str) -> Iterator[Figure]:
    span, written = (found.start, found.end), text[found.start : found.end]
    values, is_spelled = (found.value, *found.others), not any(map(str.isdigit, written))
    match found.value:
        case Money():
            yield Figure(*span, "amount", tuple(abs(each.amount) for each in values), is_spelled)
        case Decimal():
            yield Figure(*span, "number", tuple(abs(each) for each in values), is_spelled)
        case str():
            yield Figure(*span, "id", (id_key(written), id_key(found.value)))
    if isinstance(found.value, date):
        first = 0 if _YEAR.search(written) else 1
        yield Figure(
            *span, "date", tuple((each.year, each.month, each.day)[first:] for each in values), is_spelled
        )
    if isinstance(found.value, datetime | time):
        yield Figure(*span, "time", tuple((each.hour, each.minute) for each in values), is_spelled)


def _plain_numbers(digits: str) -> Iterator[Decimal]:
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"\d+(?:[{group}]\d{{3}})*(?:[{point}]\d+)?", digits):
            yield Decimal(digits.replace(group, "").replace(point, "."))
