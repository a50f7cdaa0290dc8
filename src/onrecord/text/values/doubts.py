"""Notices a value that is only part of what was said: the 2 of "2 thirds", the Friday of "every Friday".

There is no grammar for such phrases. The words beside the value give them away, and the caller asks.
"""

import re

from onrecord.text.values.chart import Chart, Term
from onrecord.text.values.found import Kind

_FRACTION = re.compile(r"\d/\d\d?|[¼-¾⅐-⅞]")
_NEARBY = 5
_NUMERIC = ("numeral", "figures", "scale")


def partly_read(chart: Chart, kind: Kind, term: Term, owners: list[Kind | None]) -> bool:
    """`owners` tells, for each token, the kind of the value that took it."""
    beside = _Neighbours(chart, term, owners)
    if kind in ("number", "money", "ordinal"):
        return _number_goes_on(beside, kind)
    if kind in ("date", "time", "datetime"):
        return (kind != "time" and _date_goes_on(beside)) or (kind != "date" and _time_goes_on(beside))
    return False


class _Neighbours:
    """The terms beside a value, leaving out those that belong to a value of an unrelated kind."""

    def __init__(self, chart: Chart, term: Term, owners: list[Kind | None]) -> None:
        self.chart, self.term, self._owners = chart, term, owners

    def _loose(self, terms: list[Term]) -> list[Term]:
        return [term for term in terms if self._owners[term.first] in (None, "number", "ordinal")]

    def before(self, *tags: str, past: tuple[str, ...] = ()) -> list[Term]:
        """With `past`, the terms on the far side of one that has such a tag."""
        edges = [t.first for t in self.chart.ending(self.term.first, *past)] if past else [self.term.first]
        return self._loose([term for edge in edges for term in self.chart.ending(edge, *tags)])

    def fraction_follows(self) -> bool:
        """The tail of "two and three quarters" or "300 and a fifth"."""
        counts = self.after("numeral", "article", past=("and",))
        tails = [
            tail for count in counts for tail in self.chart.starting(count.after, "arithmetic", "ordinal")
        ]
        return any(tail.value is None or tail.value > 2 for tail in tails)

    def split_by_loose_mark(self) -> bool:
        """Either half of "1 . 5"."""
        marks = [*self.before(".", ","), *self.after(".", ",")]
        return any(
            not self.chart.glued(mark.first)
            and self.chart.ending(mark.first, "figures")
            and self.chart.starting(mark.after, "figures")
            for mark in marks
        )

    def too_large_for_cents(self, kind: Kind) -> bool:
        """A currency's name closes its amount, so the 200 of "30 dollars 200 times" is another number."""
        is_closed = kind == "money" and self.chart.ending(self.term.after, "currency")
        return bool(is_closed) and any(each.value >= 100 for each in self.after("numeral"))

    def country_follows(self) -> bool:
        """The Fiji of "10 dólares de Fiji"."""
        names = [self.chart.tokens[link.after] for link in self.after("of")]
        return any(self.chart.text[name.start : name.end].istitle() for name in names)

    def year_follows(self) -> bool:
        """A year that was not read: "5 May 1850", "May 5, 28", "the 3rd, 2030"."""
        if not self.chart.ending(self.term.after, "day", "month"):
            return False
        numbers = [*self.after("figures"), *self.after("figures", past=(",", "of", "separator"))]
        # "Nineteen seventy-two".
        spelled = self.after("words", past=(",", "of", "in_year", "until"))
        return any(
            len(each.value) in (2, 4) and self.chart.starting(each.after, "stop") for each in numbers
        ) or any(
            each.value >= 1000 or (each.value in (19, 20) and self.chart.starting(each.after, "words", "oh"))
            for each in spelled
        )

    def ends_an_offset(self) -> bool:
        """The "now" of "two Sundays from now"."""
        return any(each.first < self.term.first for each in self.chart.ending(self.term.after, "trailing"))

    def stray_month(self) -> bool:
        """A month is named nearby and no date took it: "Friday, in the first week of October"."""
        nearby = range(self.term.first - _NEARBY, self.term.after + _NEARBY)
        months = [term for index in nearby for term in self.chart.starting(index, "month")]
        return any(not self.chart.starting(term.first, "homonym") for term in self._loose(months))

    def shares_month(self) -> bool:
        """The month has a day on either side: "refund 30 March 5"."""
        rivals = self.chart.starting(self.term.after - 1, "dated")
        return bool(self.after("day")) and any(self.chart.starting(rival.after, "stop") for rival in rivals)

    def after(self, *tags: str, past: tuple[str, ...] = ()) -> list[Term]:
        edges = [t.after for t in self.chart.starting(self.term.after, *past)] if past else [self.term.after]
        return self._loose([term for edge in edges for term in self.chart.starting(edge, *tags)])


def _number_goes_on(beside: _Neighbours, kind: Kind) -> bool:
    chart, term = beside.chart, beside.term
    if kind == "ordinal":
        return bool(beside.before("numeral", "scale", "article") or beside.after("scale"))
    following = chart.tokens[term.after]
    joins = ("operator", "point", "loose_point") if kind == "number" else ("point",)
    return bool(
        beside.before(*_NUMERIC, "arithmetic", "multiple")
        or (beside.after(*_NUMERIC, "arithmetic", "and_a_half") and not beside.too_large_for_cents(kind))
        or [each for each in beside.after("ordinal") if each.value > 2]
        or beside.before(*_NUMERIC, past=joins)
        or beside.after(*_NUMERIC, "article", past=("point",))
        or beside.after(*_NUMERIC, "arithmetic", past=joins)
        or beside.before("scale", past=("and",))
        or beside.after("arithmetic", past=("and",))
        or beside.before("arithmetic", past=("of",))
        or (chart.ending(term.after, "scale") and beside.before("ordinal", past=("of",)))
        or [each for each in beside.after("ordinal", past=joins) if each.value > 2]
        or (
            chart.glued(term.first)
            and chart.glued(term.first - 1)
            and chart.tokens[term.first - 2].kind == "code"
        )
        or beside.fraction_follows()
        or beside.split_by_loose_mark()
        or (kind == "money" and (beside.after("currency_origin") or beside.country_follows()))
        or _FRACTION.fullmatch(following.word)
        or (kind == "number" and following.word.endswith(chart.language.fraction_endings))
    )


def _date_goes_on(beside: _Neighbours) -> bool:
    lengths = [*beside.before("length"), *beside.before("length", past=("on",))]
    opens_with_number = beside.chart.starting(beside.term.first, "day")
    return bool(
        beside.before("vague", "distant", "ordinal", "month")
        or ("offset" in beside.term.parts and (beside.before("length") or beside.after("shift")))
        # "A week tomorrow", "a fortnight on Friday".
        or [each for each in lengths if each.value[1] in ("week", "fortnight")]
        or beside.before("vague", past=("of", "until"))
        or beside.after("unit", past=("the",))
        or beside.year_follows()
        or beside.ends_an_offset()
        or ("weekday" in beside.term.parts and any("." in each.value for each in beside.after("figures")))
        or [each for each in beside.before("relative") if each.value]
        or (opens_with_number and (beside.before("figures") or beside.before("year", past=("separator",))))
        or beside.after("stop", past=("shift",))
        or (beside.chart.ending(beside.term.after, "day") and beside.after("ordinal"))
        or beside.stray_month()
        or beside.shares_month()
        or beside.before("unit", "weekday", past=("shift",))
        or beside.before("length", past=("and",))
        or beside.after("vague", "unit", "year", "words", "month", "weeks_away", "months_away", "years_away")
        or beside.after("month", "vague", "relative", "unit", past=("of",))
        or beside.after("relative", past=("shift",))
        or beside.after("length", past=("and",))
    )


def _time_goes_on(beside: _Neighbours) -> bool:
    return bool(
        beside.after("zone", "dial_minutes", "named_minutes", "half_of_day", "and_a_half")
        or beside.after("numeral", "named_minutes", past=("minutes_last",))
        or beside.after("length", past=("and",))
        or beside.before("unit", "named_minutes", "words", past=("minutes_first", "shift", "toward"))
        or beside.before("named_minutes", past=("of",))
        or beside.before("named_minutes")
        or beside.chart.starting(beside.term.after + 1, "zone")  # "5 pm London time"
        or beside.chart.tokens[beside.term.after].word == "+"
    )
