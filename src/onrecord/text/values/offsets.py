"""Reads lengths of time, and the dates that they lead to: "in 3 days", "a week from Friday"."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from onrecord.text.values.calendar import shifted
from onrecord.text.values.chart import Chart, Match, Rule, Unsure, unsure_if


def _length(match: Match, chart: Chart) -> Any:
    count = match.value("number", 2 if "couple" in match else 1)
    return (count, match.value("unit")) if count > 0 else None


def _and_a_half(match: Match, chart: Chart) -> Any:
    count, unit = match.value("length")
    return count + Decimal("0.5"), unit


def _hours_and_minutes(match: Match, chart: Chart) -> Any:
    (hours, unit), (minutes, smaller) = match.value("length"), match.value("rest")
    return (hours * 60 + minutes, smaller) if (unit, smaller) == ("hour", "minute") else None


def _offset(match: Match, chart: Chart) -> Any:
    count, unit = match.value("length")
    return count * match.value("way"), unit


def _moved(day: date, count: Any, unit: str) -> Any:
    return unsure_if(count != int(count), shifted(day, int(count), unit))


def _weeks_in(match: Match, chart: Chart) -> int | None:
    count, unit = match.value("offset")
    return int(count) if unit == "week" and count == int(count) else None


def _from_date(match: Match, chart: Chart) -> Any:
    count, unit = match.value("length")
    # "Three days from Friday" is as often a stay that begins on Friday.
    may_be_stay = bool(chart.starting(match["shift"].first, "from"))
    if may_be_stay and chart.ending(match["length"].first, "on"):
        return None
    moved = _moved(match.value("date"), count * match.value("shift"), unit)
    if may_be_stay and unit == "day" and isinstance(moved, date) and "days_away" not in match["date"].parts:
        return Unsure(moved, (match.value("date"),))
    return moved


def _weeks_after(match: Match, chart: Chart) -> Any:
    """ "A week tomorrow", "a fortnight on Friday". Inside a sentence, the week may be a stay."""
    (count, unit), start = match.value("length"), match["date"]
    is_idiom = unit in ("week", "fortnight") and start.parts.keys() in ({"days_away"}, {"weekday"})
    return _moved(start.value, count, unit) if is_idiom and match["length"].first == 0 else None


def _from_day_away(match: Match, chart: Chart) -> Any:
    """ "Heute in einer Woche"."""
    count, unit = match.value("length")
    return _moved(
        chart.today + timedelta(days=match.value("days_away")), count * match.value("leading"), unit
    )


LENGTH_RULES: tuple[Rule, ...] = (
    ("length", "number unit", _length),
    ("length", "couple unit", _length),
    ("length", "article unit", _length),
    ("length", "length and_a_half", _and_a_half),
    ("length", "length and? rest=length", _hours_and_minutes),
    ("offset", "way=leading length", _offset),
    ("offset", "length way=trailing", _offset),
    ("weeks_away", "offset", _weeks_in),
)

# These start from a date, so they run once the dates are read.
SHIFT_RULES: tuple[Rule, ...] = (
    ("date", "length shift the? date", _from_date),
    ("date", "offset", lambda m, c: _moved(c.today, *m.value("offset"))),
    ("date", "days_away leading length", _from_day_away),
    ("date", "length on? date", _weeks_after),
)
