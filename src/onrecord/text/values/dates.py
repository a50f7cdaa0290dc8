"""Reads dates against the user's today. A date that names no year or week is the next one to come."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import Any

from onrecord.text.values.calendar import coming, full_year, in_week_of, occurrences, shifted
from onrecord.text.values.chart import Chart, Match, Rule, Unsure, same, unsure_if
from onrecord.text.values.holidays import HOLIDAY_RULES
from onrecord.text.values.numbers import whole
from onrecord.text.values.offsets import LENGTH_RULES, SHIFT_RULES

_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d))?")


def _on(chart: Chart, day: int, month: int | None, year: int | None = None) -> date | None:
    if year is not None and month is not None:
        return date(year, month, day)
    return next(occurrences(chart.today, day, month), None)


def _in_figures(match: Match, chart: Chart) -> Any:
    if iso := _YEAR_FIRST.fullmatch(match.value("figures")):
        return date(int(iso[1]), int(iso[3]), int(iso[4]))
    parts = _YEAR_LAST.fullmatch(match.value("figures"))
    # "3.4" is a number, unless a dot closes it as in German.
    if parts is None or (parts[2] == "." and not parts[4] and "ordinal_dot" not in match):
        return None
    is_led_up_to = chart.expect == "date" or chart.ending(match["figures"].first, "on", "the", "weekday", ",")
    if "ordinal_dot" in match and (parts[4] or not is_led_up_to):
        return None
    year = full_year(parts[4], chart.today) if parts[4] else None
    return _in_locale_order(chart, int(parts[1]), int(parts[3]), year)


def _in_locale_order(chart: Chart, one: int, other: int, year: int | None) -> Any:
    orders = [(one, other), (other, one)] if chart.conventions.day_first else [(other, one), (one, other)]
    possible = [_on(chart, day, month, year) for day, month in dict.fromkeys(orders) if day and month <= 12]
    if not possible or possible[0] is None:
        return None
    # English is written both ways, so only a territory settles 03/04.
    settled = chart.conventions.day_first or chart.conventions.territory is not None
    return possible[0] if settled or len(possible) == 1 else Unsure(possible[0], tuple(possible[1:]))


def in_three_numbers(match: Match, chart: Chart) -> Any:
    """ "2016 10 16", "9 de 8 de 1971", "18 08 78"."""
    one, other, year = match.value("one"), match.value("other"), match["year"]
    if year.first < match["one"].first:
        return date(year.value, one, other)
    if isinstance(year.value, int):
        return _in_locale_order(chart, one, other, year.value)
    is_padded = all(len(chart.said(match[name])) == 2 for name in ("one", "other", "year"))
    return _in_locale_order(chart, one, other, full_year(year.value, chart.today)) if is_padded else None


def _day(match: Match, chart: Chart) -> int | None:
    counts = chart.starting(match["n"].after, "unit", "currency", "oclock")
    return None if counts or chart.ending(match["n"].first, "currency") else whole(match, "n", 1, 31)


def _year(match: Match, chart: Chart) -> int | None:
    counts = chart.starting(match["numeral"].after, "unit", "currency")
    return None if counts else whole(match, "numeral", 1900, 2100)


def _relative_unit(unit: str) -> Any:
    """Reads "next week", "la settimana prossima" and their like as a count of that unit."""
    return lambda match, chart: match.value("relative") if match.value("unit") == unit else None


def _day_and_month(match: Match, chart: Chart) -> date | None:
    day, month = match["day"], match["month"]
    is_bare = not chart.starting(day.first, "ordinal") and not match.keys() & {"year", "of"}
    ends = chart.starting(max(day.after, month.after), "stop", "figures")
    is_plain_word = chart.starting(month.first, "homonym") and (
        chart.said(month).islower() or month.first == 0
    )
    if is_bare and not ends and is_plain_word:  # "2 may be enough"
        return None
    return _on(chart, day.value, month.value, match.value("year"))


def _short_year(match: Match, chart: Chart) -> int | None:
    """The 95 of "4-Jul-95"."""
    written = match.value("figures")
    is_year = len(written) == 2 and chart.glued(match["figures"].first) and chart.glued(match["month"].first)
    return full_year(written, chart.today) if is_year else None


def _year_after_apostrophe(match: Match, chart: Chart) -> int | None:
    written = match.value("figures")
    return (
        full_year(written, chart.today) if len(written) == 2 and chart.glued(match["figures"].first) else None
    )


def _nth_of_month(match: Match, chart: Chart) -> date | None:
    """ "The first Monday of May", "the last day of next month"."""
    place, what, today = match.value("ordinal"), match.value("what"), chart.today
    if chart.starting(match["month"].first, "months_away", "the_month"):
        firsts = [shifted(today.replace(day=1), match.value("month"), "month") or today]
    else:
        years = [match.value("year")] if "year" in match else [today.year, today.year + 1]
        firsts = [date(year, match.value("month"), 1) for year in years]
    picked = None
    for first in firsts:
        days = [first.replace(day=day + 1) for day in range(monthrange(first.year, first.month)[1])]
        days = [day for day in days if what in ("day", day.weekday())]
        picked = days[place - (place > 0)] if 0 < abs(place) <= len(days) else None
        if picked is None or picked >= today:
            break
    return picked


def _end_of_month(match: Match, chart: Chart) -> date | None:
    following = shifted(chart.today.replace(day=1), match.value("month") + 1, "month")
    return following and following - timedelta(days=1)


def _month_as_ordinal(match: Match, chart: Chart) -> date | None:
    """The German "am siebten vierten"."""
    is_said_so = chart.language.dotted_ordinals and chart.tokens[match["month"].first].kind == "word"
    is_month = (
        is_said_so and 0 < match.value("month") <= 12 and not chart.starting(match["day"].first, "words")
    )
    return _on(chart, match.value("day"), match.value("month"), match.value("year")) if is_month else None


def _relative_date(match: Match, chart: Chart) -> Any:
    """ "Next 5/12", "last March 3rd". Said of a day that is past, "this" may mean either year."""
    said, way = match["dated"], match.value("relative")
    if said.value != _on(chart, said.value.day, said.value.month) or said.parts.keys() & {"year", "holiday"}:
        return None
    last = next(occurrences(chart.today, said.value.day, said.value.month, step=-1))
    if way == 0 and last.year == chart.today.year:
        return Unsure(said.value, (last,))
    return last if way < 0 else said.value


def _relative_day(match: Match, chart: Chart) -> date | None:
    """ "Last 13th", but not "this second one"."""
    is_date = match.value("relative") and chart.tokens[match["day"].first].kind == "digits"
    step = -1 if match.value("relative") < 0 else 1
    return next(occurrences(chart.today, match.value("day"), step=step)) if is_date else None


def _day_of_relative_month(match: Match, chart: Chart) -> date | None:
    month = shifted(chart.today.replace(day=1), match.value("months_away"), "month")
    return month and month.replace(day=match.value("day"))


def _checked_by_weekday(match: Match, chart: Chart) -> Any:
    """A weekday that fits neither the next such date nor the last is a slip, and is asked about."""
    said, weekday = match.value("dated"), match.value("weekday")
    if said.weekday() == weekday:
        return said
    has_year = str(said.year) in chart.said(match["dated"]) or "year" in match["dated"].parts
    last = next(occurrences(chart.today, said.day, said.month, step=-1))
    return last if last.weekday() == weekday and not has_year else Unsure(said)


def _weekday_and_day(match: Match, chart: Chart) -> Any:
    day = match["day"]
    # In "Friday 7 pm" and "Friday 2 people" the number is no day.
    if not chart.starting(day.first, "ordinal") and not chart.starting(day.after, "stop", "weekday"):
        return None
    nearest = [next(occurrences(chart.today, day.value, step=step)) for step in (1, -1)]
    fitting = [each for each in nearest if each.weekday() == match.value("weekday")]
    return fitting[0] if fitting else Unsure(nearest[0])


def _relative_weekday(match: Match, chart: Chart) -> Any:
    weekday, weeks = match.value("weekday"), match.value("relative")
    if weeks == 0:
        return coming(chart.today - timedelta(days=1), weekday)
    by_week = in_week_of(chart.today + timedelta(weeks=weeks), weekday)
    nearest = coming(chart.today if weeks > 0 else chart.today - timedelta(days=8), weekday)
    if nearest == by_week or weeks > 1 or (weeks == 1 and chart.language.next_means_next_week):
        return by_week
    # On a Wednesday, "last Monday" is two days ago to some people and nine to others.
    return Unsure(nearest, (by_week,))


def abbreviated_weekday(match: Match, chart: Chart) -> date | None:
    is_plain_word = chart.starting(match["short_weekday"].first, "homonym")
    return None if is_plain_word else coming(chart.today, match.value("short_weekday"))


def _weekday_of_week(match: Match, chart: Chart) -> date:
    return in_week_of(chart.today + timedelta(weeks=match.value("weeks_away")), match.value("weekday"))


def _on_weekday(match: Match, chart: Chart) -> Any:
    """ "In 3 days, on Friday": the weekday only checks a date that is said in another way."""
    said = match["date"]
    if "weekday" in said.parts or "days_away" in said.parts:
        return None
    return unsure_if(said.value.weekday() != match.value("weekday"), said.value)


def _start_of_range(match: Match, chart: Chart) -> Any:
    """The 3rd of "the 3rd to the 5th of May" is in May."""
    end, day = match.value("dated"), match["day"]
    is_day = chart.starting(day.first, "ordinal") or "from" in match or chart.glued(day.after)
    if not is_day or chart.ending(day.first, "month") or chart.ending(day.first - 1, "month"):
        return None
    # In "the 3rd to May 22" the month belongs to the end alone.
    shares_month = not chart.starting(match["dated"].first, "month")
    return unsure_if(not shares_month, next(occurrences(end, day.value, step=-1)))


def _end_of_range(match: Match, chart: Chart) -> date | None:
    day = match["day"]
    if chart.starting(day.after, "month", "of") or not chart.starting(day.after, "stop"):
        return None
    return next(occurrences(match.value("start"), day.value))


def day_of_month(match: Match, chart: Chart) -> date | None:
    return _on(chart, match.value("day"), None)


def _day_after_article(match: Match, chart: Chart) -> date | None:
    """The Italian "il 2" is a date, and "il secondo" picks from a list."""
    day = match["day"]
    is_place = chart.tokens[day.first].kind == "word" and chart.starting(day.first, "ordinal")
    return None if is_place else day_of_month(match, chart)


DATE_RULES: tuple[Rule, ...] = (
    ("day", "n=ordinal|numeral", _day),
    ("day", "n=digits ordinal_dot", _day),
    ("nth", "day=ordinal", lambda m, c: whole(m, "day", 1, 31)),
    ("weeks_away", "the? relative unit", _relative_unit("week")),
    ("weeks_away", "the? unit relative", _relative_unit("week")),
    ("months_away", "the? relative unit", _relative_unit("month")),
    ("months_away", "the? unit relative", _relative_unit("month")),
    ("years_away", "the? relative unit", _relative_unit("year")),
    ("years_away", "the? unit relative", _relative_unit("year")),
    ("year", "numeral", _year),
    ("year", "years_away", lambda m, c: c.today.year + m.value("years_away")),
    ("year", "apostrophe figures", _year_after_apostrophe),
    ("year", "month separator [ figures ]", _short_year),
    *LENGTH_RULES,
    ("dated", "figures ordinal_dot?", _in_figures),
    ("dated", "the? day of|separator? month", _day_and_month),
    ("dated", "the? day of|separator? month gap=,|of|in_year|separator? year", _day_and_month),
    ("dated", "month separator|the? day", _day_and_month),
    ("dated", "month separator|the? day gap=,|of|in_year|separator? year", _day_and_month),
    ("dated", "year separator|,? month gap=separator? day", _day_and_month),
    ("dated", "the? day of? months_away", _day_of_relative_month),
    ("dated", "months_away on|,? the day", _day_of_relative_month),
    ("dated", "year separator day gap=separator month", _day_and_month),
    ("dated", "month separator year gap=separator day", _day_and_month),
    ("dated", "day separator year gap=separator month", _day_and_month),
    ("dated", "the? one=day of|separator? other=day gap=of|separator? year", in_three_numbers),
    ("dated", "year separator? one=day gap=separator? other=day", in_three_numbers),
    (
        "dated",
        "the? ordinal what=weekday|unit of|in_year month|months_away|the_month gap=of|,? year?",
        _nth_of_month,
    ),
    ("dated", "the? end_of month=months_away|the_month", _end_of_month),
    ("dated", "the? end_of years_away", lambda m, c: date(c.today.year + m.value("years_away"), 12, 31)),
    ("dated", "the? day month=ordinal year?", _month_as_ordinal),
    *HOLIDAY_RULES,
    ("date", "relative? weekday|short_weekday ,|(? dated", _checked_by_weekday),
    ("date", "dated ,|(? weekday|short_weekday )?", _checked_by_weekday),
    ("date", "dated", same("dated")),
    ("date", "relative dated", _relative_date),
    ("date", "relative the? day=nth", _relative_day),
    ("date", "weekday|short_weekday ,? the? day", _weekday_and_day),
    ("date", "weekday of|,? weeks_away", _weekday_of_week),
    ("date", "weeks_away on|,? the? weekday|short_weekday", _weekday_of_week),
    ("date", "relative weekday|short_weekday", _relative_weekday),
    ("date", "weekday relative=relative_after", _relative_weekday),
    ("date", "just_past weekday", lambda m, c: coming(c.today - timedelta(days=8), m.value("weekday"))),
    ("date", "weekday", lambda m, c: coming(c.today, m.value("weekday"))),
    ("date", "on [ short_weekday ] stop|figures", abbreviated_weekday),
    ("date", "the? days_away", lambda m, c: c.today + timedelta(days=m.value("days_away"))),
    ("date", "part_of_day", lambda m, c: c.today + timedelta(days=m.value("part_of_day")[0])),
    *SHIFT_RULES,
    ("date", "date on weekday", _on_weekday),
    ("date", "weekday ,? date", _on_weekday),
    ("date", "the day weekday", _weekday_and_day),
    ("date", "from? [ the? day ] until|and|or dated", _start_of_range),
    ("date", "start=date until [ the? day=nth ]", _end_of_range),
    ("date", "start=dated until|and|or [ the? day ]", _end_of_range),
    ("date", "on|from|until [ the day=nth ] stop", day_of_month),
    ("date", "on_day [ day ] stop", _day_after_article),
)
