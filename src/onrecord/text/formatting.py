"""Single values as people write them, in a locale. Babel loads on first use."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from functools import cache

from onrecord.text.money import Money


def format_number(number: Decimal, locale: str) -> str:
    """Every digit is kept, since a card must show exactly what would be written."""
    return f"{number:,f}".translate(_separators(locale))


@cache
def _separators(locale: str) -> dict[int, str]:
    from babel import numbers

    return {ord(","): numbers.get_group_symbol(locale), ord("."): numbers.get_decimal_symbol(locale)}


def format_money(money: Money, locale: str) -> str:
    from babel.numbers import format_currency

    return str(format_currency(money.amount, money.currency, locale=locale, decimal_quantization=False))


def format_when(when: date | time | timedelta, locale: str, zone: tzinfo | None) -> str:
    from babel import dates

    if isinstance(when, timedelta):
        unit = next((name for name, size in _UNITS if not when % size), "second")
        return dates.format_timedelta(when, granularity=unit, threshold=float("inf"), locale=locale)  # type: ignore[arg-type]
    if isinstance(when, datetime):
        local = when.astimezone(zone) if when.tzinfo and zone else when
        day, hour = format_when(local.date(), locale, zone), format_when(local.time(), locale, zone)
        return str(dates.get_datetime_format("long", locale)).replace("'", "").format(hour, day)
    if isinstance(when, date):
        return dates.format_date(when, "full", locale)
    return dates.format_time(when, "medium" if when.second else "short", locale=locale).replace("\u202f", " ")


_UNITS = (("day", timedelta(days=1)), ("hour", timedelta(hours=1)), ("minute", timedelta(minutes=1)))


def format_list(items: Sequence[str], locale: str, *, either: bool = False) -> str:
    if len(items) == 1:
        return items[0]
    from babel import lists

    return lists.format_list(items, "or" if either else "standard", locale)
