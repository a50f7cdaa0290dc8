"""Reads times of day, and joins them to dates. An hour that may be morning or evening is in doubt."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from onrecord.text.values.chart import Chart, Match, Rule, Unsure, same, unsure_if
from onrecord.text.values.numbers import whole

_WITH_COLON = re.compile(r"(\d\d?):(\d\d)(?::([0-5]\d))?")
_RUN_TOGETHER = re.compile(r"(\d\d?)\.?(\d\d)()")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LONGEST_RANGE = 5
_SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600}


class Clock(NamedTuple):
    """A time as it was said. `minutes` is negative in "ten to six"."""

    hour: int
    minutes: int = 0
    seconds: int = 0
    half: str | None = None
    # Written as 08:00, or named as noon is, so that it needs no half of the day.
    exact: bool = False


def _in_figures(pattern: re.Pattern[str]) -> Any:
    def read(match: Match, chart: Chart) -> Clock | None:
        parts = pattern.fullmatch(match.value("figures"))
        if parts is None or int(parts[1]) > 24 or int(parts[2]) > 59:
            return None
        return Clock(int(parts[1]), int(parts[2]), int(parts[3] or 0), exact=parts[1][0] == "0")

    return read


def _hour(match: Match, chart: Chart) -> Clock | None:
    hour = whole(match, "numeral", 0, 24)
    return None if hour is None else Clock(hour, exact=chart.said(match["numeral"])[0] == "0")


def _minutes_on_dial(match: Match, chart: Chart) -> int | None:
    """The second half of "7 05" or "seven thirty", which "7 5" is not."""
    padded = "oh" in match or chart.said(match["numeral"])[0] == "0"
    if chart.starting(match["numeral"].after, "currency", "month"):
        return None
    return whole(match, "numeral", 0, 9) if padded else whole(match, "numeral", 10, 59)


def _with_unit(match: Match, chart: Chart) -> Any:
    """ "Six forty-three minutes", but not "130 minutes"."""
    return match.value("dial") if match.value("unit") == "minute" and "hour" in match["dial"].parts else None


def _counted_minutes(match: Match, chart: Chart) -> int | None:
    return whole(match, "numeral", 1, 59) if match.value("unit", "minute") == "minute" else None


def _plus_minutes(match: Match, chart: Chart) -> Clock | None:
    clock: Clock = match.value("hour")
    # "Vingt et un heures" is one number, not twenty and a minute.
    if any(
        each.after >= match["minutes"].after > match["hour"].first
        for each in chart.starting(match["hour"].first, "words")
    ):
        return None
    return clock._replace(minutes=match.value("minutes") * match.value("way", 1))


def _minutes_then_hour(match: Match, chart: Chart) -> Any:
    minutes = match["minutes"]
    if match.value("way") > 0 or "unit" in minutes.parts or minutes.value > 12:
        return _plus_minutes(match, chart)
    # "5 to 7 pm" is two hours or five minutes; after "from" it is two hours.
    if chart.ending(minutes.first, "from"):
        return None
    # Asked for one time, a range that runs backwards, is long or is spelled out is the less likely reading.
    is_no_range = (
        not 0 < match.value("hour").hour - minutes.value <= _LONGEST_RANGE
        or chart.tokens[minutes.first].kind == "word"
    )
    is_plain = chart.expect == "time" and minutes.value in (5, 10) and is_no_range
    return unsure_if(not is_plain, _plus_minutes(match, chart))


def _around_the_half(match: Match, chart: Chart) -> Clock:
    """ "Fünf vor halb acht"."""
    clock: Clock = match.value("hour")
    return clock._replace(minutes=match.value("shift") + match.value("minutes") * match.value("way"))


def _in_half(match: Match, chart: Chart) -> Clock:
    clock: Clock = match.value("clock")
    return clock._replace(half=match.value("half_of_day"))


def _said_twice(match: Match, chart: Chart) -> Clock | None:
    """ "8 pm in the evening"."""
    halves = {match.value("clock").half, match.value("half_of_day")}
    return _in_half(match, chart) if len(halves) == 1 or halves == {"pm", "night"} else None


def _at_twelve(match: Match, chart: Chart) -> Clock | None:
    """ "12:00 noon", "12:30 midnight"."""
    clock: Clock = match.value("clock")
    return clock._replace(hour=match.value("named_hour"), exact=True) if clock.hour == 12 else None


def _for_meal(match: Match, chart: Chart) -> Any:
    """ "Dinner at 8" has one plausible reading. A meal is listed with its hours."""
    clock: Clock = match.value("clock")
    first, last = match.value("meal")
    hours = [hour for hour in (clock.hour, clock.hour + 12) if first <= hour <= last]
    return time_of(clock._replace(hour=hours[0], exact=True), chart) if hours and clock.half is None else None


def _with_letter(match: Match, chart: Chart) -> Clock | None:
    return _in_half(match, chart) if chart.glued(match["half_of_day"].first) else None


def _counts_no_nights(match: Match, chart: Chart) -> Clock | None:
    """A "3 night stay" is not at three in the morning."""
    half = match["half_of_day"]
    is_bare_night = half.value == "night" and half.after - half.first == 1 and chart.expect != "time"
    return None if is_bare_night and not chart.ending(match["clock"].first, "at") else _in_half(match, chart)


def _start_of_range(match: Match, chart: Chart) -> Clock:
    """The 5 of "from 5 to 7 pm" is in the afternoon; the 9 of "from 9 to 5 pm" is not."""
    start, end = match.value("clock"), match.value("end")
    same_half = start.hour % 12 <= end.hour % 12
    clock: Clock = start._replace(half=end.half if same_half else "am" if end.half == "pm" else None)
    return clock


def time_of(clock: Clock, chart: Chart) -> Any:
    hour = clock.hour % 24
    if clock.half == "night":
        hour = hour % 12 if hour <= 5 or hour == 12 else hour % 12 + 12
    elif clock.half == "pm":
        hour = hour % 12 + 12
    elif clock.half == "am" and hour == 12:
        hour = 0

    def at(hour: int) -> time:
        return time(*divmod((hour * 60 + clock.minutes) % (24 * 60), 60), clock.seconds)

    if clock.half is None and not clock.exact and 0 < hour < chart.language.first_plain_hour:
        return Unsure(at(hour), (at(hour + 12),))
    return unsure_if(clock.half == "am" and hour > 12, at(hour))


def _moment(match: Match, chart: Chart) -> Any:
    clock: Clock = match.value("clock")
    if _ISO_DATE.fullmatch(chart.said(match["date"])):
        clock = clock._replace(exact=":" in chart.said(match["clock"]))
    part = match["date"].parts.get("part_of_day")
    half = clock.half or match.value("half_of_day") or (part.value[1] if part else None)
    read = time_of(clock._replace(half=half), chart)
    times = (read.value, *read.others) if isinstance(read, Unsure) else (read,)
    day: date = match.value("date")
    first, *others = (datetime.combine(day, each, chart.now.tzinfo) for each in times)
    # "Friday night at 1" and "midnight on Friday" may well be on Saturday.
    is_night = half == "night" or (part is not None and part.value[1] != "am")
    if (is_night and first.hour <= 5) or (clock.hour in (0, 24) and not clock.minutes):
        return Unsure(first + timedelta(days=1), (first,))
    # The clocks change: this time comes twice that day, or never.
    if isinstance(read, Unsure) or first.utcoffset() != first.replace(fold=1).utcoffset():
        return Unsure(first, tuple(others))
    return first


def _end_of_day(match: Match, chart: Chart) -> datetime:
    return datetime.combine(match.value("day", chart.today), time(23, 59, 59), chart.now.tzinfo)


def _from_now(match: Match, chart: Chart) -> datetime | None:
    count, unit = match.value("offset")
    if unit not in _SECONDS_IN:
        return None
    # In UTC, so that two hours are two hours on the night the clocks change.
    later = chart.now.astimezone(UTC) + timedelta(seconds=float(count * _SECONDS_IN[unit]))
    return later.astimezone(chart.now.tzinfo)


# A `clock` is a time wherever it stands. A `dial` or an `hour` is one only if something nearby says so.
CLOCK_RULES: tuple[Rule, ...] = (
    ("hour", "numeral", _hour),
    ("noon", "named_hour", lambda m, c: Clock(m.value("named_hour"), exact=True)),
    ("hour", "noon", same("noon")),
    ("dial_minutes", "oh? numeral", _minutes_on_dial),
    ("counted_minutes", "numeral unit?", _counted_minutes),
    ("dial", "figures", _in_figures(_RUN_TOGETHER)),
    ("dial", "hour minutes=dial_minutes", _plus_minutes),
    ("dial", "dial unit", _with_unit),
    ("dial", "minutes=counted_minutes way=minutes_first the? hour", _minutes_then_hour),
    ("dial", "hour way=minutes_last minutes=counted_minutes|named_minutes", _plus_minutes),
    ("clock", "figures oclock?", _in_figures(_WITH_COLON)),
    ("clock", "noon", same("noon")),
    ("clock", "hour=noon way=minutes_last minutes=counted_minutes|named_minutes", _plus_minutes),
    ("clock", "hour oclock minutes=dial_minutes", _plus_minutes),
    ("clock", "hour oclock way=minutes_last minutes=counted_minutes|named_minutes", _plus_minutes),
    ("clock", "clock=dial|hour oclock", same("clock")),
    ("clock", "minutes=named_minutes way=minutes_first the? hour oclock?", _plus_minutes),
    ("clock", "minutes=half_hour hour oclock?", _plus_minutes),
    ("clock", "minutes=counted_minutes way=minutes_first shift=half_hour hour", _around_the_half),
    ("clock", "at_hour [ clock=dial|hour ]", same("clock")),
    ("clock", "clock=clock|dial half_of_day", _in_half),
    ("clock", "clock=clock|dial|hour named_hour", _at_twelve),
    ("clock", "clock half_of_day=half_letter", _with_letter),
    ("clock", "clock=hour half_of_day", _counts_no_nights),
    ("clock", "clock half_of_day", _said_twice),
    ("clock", "half_of_day at|at_hour|about? clock", _in_half),
    ("clock", "[ half_of_day at|at_hour|about? clock=dial ] stop|date", _in_half),
    ("clock", "[ half_of_day at|at_hour clock=hour ] stop|date", _in_half),
    ("clock", "from [ clock=clock|dial|hour ] until|and end=clock", _start_of_range),
    ("clock", "at [ clock=dial|hour ] stop|date", same("clock")),
)

MOMENT_RULES: tuple[Rule, ...] = (
    ("time", "meal at|at_hour|about [ clock ]", _for_meal),
    ("time", "clock", lambda m, c: time_of(m.value("clock"), c)),
    ("datetime", "date half_of_day? gap=,|separator? at|at_hour|about? clock", _moment),
    ("datetime", "clock gap=,|of? on|on_day? the? date half_of_day?", _moment),
    ("datetime", "offset", _from_now),
    ("datetime", "end_of day=date", _end_of_day),
    ("datetime", "end_of_day day=date?", _end_of_day),
    ("datetime", "day=date end_of_day", _end_of_day),
)
