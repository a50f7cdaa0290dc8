"""Calendar arithmetic for dates that are said in part: no year, no month, or only a weekday."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "year": 12}


def shifted(day: date, count: int, unit: str) -> date | None:
    """`None` for a unit shorter than a day. A month after 31 January is the end of February."""
    if unit in _DAYS_IN:
        return day + timedelta(days=count * _DAYS_IN[unit])
    if unit not in _MONTHS_IN:
        return None
    year, month = divmod(day.year * 12 + day.month - 1 + count * _MONTHS_IN[unit], 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def occurrences(today: date, day: int, month: int | None = None, step: int = 1) -> Iterator[date]:
    """The dates with this day and month, from today on; with `step=-1`, before today."""
    # Eight years always hold a 29 February.
    for months_away in range(0, 97 * step, step):
        year, index = divmod(today.year * 12 + today.month - 1 + months_away, 12)
        if month in (None, index + 1) and day <= monthrange(year, index + 1)[1]:
            candidate = date(year, index + 1, day)
            if (candidate >= today) == (step > 0):
                yield candidate


def coming(today: date, weekday: int) -> date:
    """The first such weekday after today."""
    return today + timedelta(days=(weekday - today.weekday() - 1) % 7 + 1)


def in_week_of(day: date, weekday: int) -> date:
    """Weeks start on Monday."""
    return day + timedelta(days=weekday - day.weekday())


def easter(year: int) -> date:
    """Easter Sunday in the Gregorian calendar: the Sunday after the church's first full moon of spring."""
    century = year // 100
    moon = (19 * (year % 19) + 15 + century - century // 4 - (8 * century + 13) // 25) % 30
    if moon == 29 or (moon == 28 and year % 19 > 10):
        moon -= 1
    return coming(date(year, 3, 21) + timedelta(days=moon), 6)


def full_year(written: str, today: date) -> int:
    """Two digits mean a year at most ten years ahead: a booking is near, a birth is past."""
    if len(written) != 2:
        return int(written)
    latest = today.year + 10
    return latest - (latest - int(written)) % 100
