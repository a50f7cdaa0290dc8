"""Reads the names of holidays as dates.

A holiday is listed as its distance in days from Easter Sunday, as a month and day, or as a month, day and
weekday: the first such weekday from that day on.
"""

from datetime import date, timedelta
from typing import Any

from onrecord.text.values.calendar import coming, easter
from onrecord.text.values.chart import Chart, Match, Rule, unsure_if


def _in_year(listed: int | tuple[int, ...], year: int) -> date:
    if isinstance(listed, int):
        return easter(year) + timedelta(days=listed)
    day = date(year, listed[0], listed[1])
    return coming(day - timedelta(days=1), listed[2]) if listed[2:] else day


def _holiday(match: Match, chart: Chart) -> date:
    listed, today = match.value("holiday"), chart.today
    is_over = _in_year(listed, today.year) < today
    return _in_year(listed, match.value("year", today.year + is_over - (match.value("relative", 0) < 0)))


def _national(match: Match, chart: Chart) -> Any:
    """Mother's Day falls on other days in other countries that speak the language."""
    return unsure_if(chart.conventions.territory != chart.language.home, _holiday(match, chart))


HOLIDAY_RULES: tuple[Rule, ...] = (
    ("dated", "relative? holiday", _holiday),
    ("dated", "holiday gap=of|in_year|,? year", _holiday),
    ("dated", "year holiday", _holiday),
    ("dated", "relative? holiday=national_holiday", _national),
    ("dated", "holiday=national_holiday gap=of|in_year|,? year", _national),
    ("dated", "year holiday=national_holiday", _national),
)
