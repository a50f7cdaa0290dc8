"""Finds typed values in a person's words: numbers, money, dates, times, ordinals, emails and phones.

Results come in order of position. A value that is ambiguous or only partly read comes with `doubt`, and the
digits of an id are never a value. `expected=True`, or `expect=kind`, says that the person was just asked for
that kind, so that a bare "7" is a time and "the 4th" a date.
"""

from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from onrecord.text.money import Money
from onrecord.text.setting import Setting
from onrecord.text.values.chart import Chart, Term
from onrecord.text.values.found import Found, Kind
from onrecord.text.values.reading import read

__all__ = [
    "Found",
    "Kind",
    "Setting",
    "find_dates",
    "find_datetimes",
    "find_emails",
    "find_money",
    "find_numbers",
    "find_ordinals",
    "find_phones",
    "find_times",
    "find_values",
]

# A kind that another holds: the holder, the part that says it, and how to take it out.
_HELD_IN: dict[Kind, tuple[Kind, str, Callable[[Any], Any]]] = {
    "number": ("money", "", lambda money: money.amount),
    "date": ("datetime", "date", datetime.date),
    "time": ("datetime", "clock", datetime.time),
}


def find_values(
    text: str, setting: Setting, *, expect: Kind | None = None, counting: str = ""
) -> list[Found[Any]]:
    """Values of every kind, with no overlaps. A date and a time side by side are one datetime.

    `counting` names what an expected number counts: to "guests", "me and my wife" is 2.
    """
    chart, chosen = read(text, setting, expect, counting)
    return [_found(chart, kind, term) for kind, term in chosen]


def find_numbers(
    text: str, setting: Setting, *, expected: bool = False, counting: str = ""
) -> list[Found[Decimal]]:
    """Numbers and the amounts of money, but not the 5 of "5 pm" or "March 5"."""
    return _find("number", text, setting, expected, counting)


def find_money(text: str, setting: Setting, *, expected: bool = False) -> list[Found[Money]]:
    """Amounts whose currency is said. A bare number is never given one."""
    return _find("money", text, setting, expected)


def find_dates(text: str, setting: Setting, *, expected: bool = False) -> list[Found[date]]:
    """Dates, alone or as part of a datetime."""
    return _find("date", text, setting, expected)


def find_times(text: str, setting: Setting, *, expected: bool = False) -> list[Found[time]]:
    """Times on the user's clock, alone or as part of a datetime."""
    return _find("time", text, setting, expected)


def find_datetimes(text: str, setting: Setting, *, expected: bool = False) -> list[Found[datetime]]:
    """Moments in the user's zone: a date beside a time, or "in two hours"."""
    return _find("datetime", text, setting, expected)


def find_ordinals(text: str, setting: Setting, *, expected: bool = False) -> list[Found[int]]:
    """Places in a list: "the second" is 2 and "the last" is -1."""
    return _find("ordinal", text, setting, expected)


def find_emails(text: str, setting: Setting, *, expected: bool = False) -> list[Found[str]]:
    """Addresses, with the domain in lower case."""
    return _find("email", text, setting, expected)


def find_phones(text: str, setting: Setting, *, expected: bool = False) -> list[Found[str]]:
    """Numbers in E.164 form. One without a country code belongs to the locale's country."""
    return _find("phone", text, setting, expected)


def _found(chart: Chart, kind: Kind, term: Term) -> Found[Any]:
    return Found(*chart.span(term), term.value, term.doubt, kind, term.others)


def _find(wanted: Kind, text: str, setting: Setting, expected: bool, counting: str = "") -> list[Found[Any]]:
    chart, chosen = read(text, setting, wanted if expected else None, counting)
    holder = _HELD_IN[wanted][0] if wanted in _HELD_IN else None
    return [
        _found(chart, kind, term) if kind == wanted else _held(chart, wanted, term)
        for kind, term in chosen
        if kind in (wanted, holder)
    ]


def _held(chart: Chart, wanted: Kind, whole: Term) -> Found[Any]:
    _, name, take = _HELD_IN[wanted]
    part = whole.parts.get(name, whole)
    value = take(whole.value)
    others = tuple(take(other) for other in whole.others if take(other) != value)
    if part is not whole:
        # "Tomorrow at 7" leaves the hour in doubt, and not the day.
        unexplained = whole.doubt and not whole.others and not whole.parts["date"].doubt
        part = part._replace(doubt=part.doubt or bool(others) or (wanted == "time" and unexplained))
        others = others or (part.others if wanted == "date" else ())
    return Found(*chart.span(part), value, part.doubt, wanted, others)
