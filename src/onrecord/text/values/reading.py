"""Reads a message once and chooses among the readings, so that no word belongs to two values."""

from decimal import Decimal
from typing import Any, get_args

from onrecord.text.setting import Setting
from onrecord.text.values.amounts import MONEY_RULES, add_currencies
from onrecord.text.values.chart import Chart, Match, Rule, Term, same
from onrecord.text.values.contacts import add_contacts
from onrecord.text.values.counts import add_implied_count
from onrecord.text.values.dates import DATE_RULES, abbreviated_weekday, day_of_month, in_three_numbers
from onrecord.text.values.doubts import partly_read
from onrecord.text.values.found import Kind
from onrecord.text.values.numbers import NUMBER_RULES
from onrecord.text.values.numerals import add_numerals
from onrecord.text.values.times import CLOCK_RULES, MOMENT_RULES


def _whole_answer(match: Match, chart: Chart) -> Any:
    """Asked how many, "una" is 1 and "none" is 0; in "the blue one" and "une dizaine" there is no 1."""
    said = match["unsigned"]
    return Decimal(said.value) if said.first == 0 and not chart.starting(said.after, "inexact") else None


# Of two readings of the same words, the earlier kind wins.
_PRECEDENCE: tuple[Kind, ...] = ("email", "phone", "datetime", "date", "time", "money", "ordinal", "number")

_LONGEST_BARE_ANSWER = 7
_NOW: Rule = ("datetime", "now", lambda match, chart: chart.now)
_EXPECTED_DATE: tuple[Rule, ...] = (
    ("date", "[ the? day=nth ] stop|clock|at_hour", day_of_month),
    ("date", "from|until [ the? day=nth ] numeral", day_of_month),
    ("date", "one=day other=day year=figures", in_three_numbers),
)
_BARE_DATE: tuple[Rule, ...] = (
    ("date", "[ the? day ] stop", day_of_month),
    ("date", "[ short_weekday ] stop", abbreviated_weekday),
    ("date", "now", lambda match, chart: chart.today),
)
_EXPECTED_TIME: tuple[Rule, ...] = (
    ("clock", "[ dial ] stop|date", same("dial")),
    ("clock", "dial military", same("dial")),
)
_BARE_TIME: tuple[Rule, ...] = (("clock", "[ hour ] stop|date", same("hour")),)
_BARE_NUMBER: tuple[Rule, ...] = (
    ("number", "[ unsigned=bare_number ] stop", _whole_answer),
    ("number", "unsigned", _whole_answer),
)


def read(
    text: str, setting: Setting, expect: Kind | None, counting: str = ""
) -> tuple[Chart, list[tuple[Kind, Term]]]:
    if expect is not None and expect not in _PRECEDENCE:
        raise ValueError(f"{expect!r} is not a kind of value. Use one of: {', '.join(get_args(Kind))}.")
    chart = Chart(text, setting, expect)
    add_numerals(chart)
    add_currencies(chart)
    add_contacts(chart, phone_expected=expect == "phone")
    chart.apply(NUMBER_RULES + MONEY_RULES + DATE_RULES + CLOCK_RULES)
    _read_bare_answers(chart)
    if counting and expect == "number":
        add_implied_count(chart, counting)
    chart.apply(MOMENT_RULES)
    return chart, _choose(chart)


def _read_bare_answers(chart: Chart) -> None:
    """A lone number takes the expected kind only if nothing else in the message has it."""
    expect = chart.expect
    is_short = len(chart.tokens) <= _LONGEST_BARE_ANSWER
    if expect in ("date", "datetime"):
        chart.apply(_EXPECTED_DATE)
    if expect in ("time", "datetime"):
        chart.apply(_EXPECTED_TIME)
        if not chart.terms("clock") and not chart.terms("offset"):
            chart.apply((*_BARE_TIME, _NOW))
    elif expect == "date" and is_short and not chart.terms("date"):
        chart.apply(_BARE_DATE)
    elif expect == "number" and is_short and not chart.terms("number"):
        chart.apply(_BARE_NUMBER)


def _choose(chart: Chart) -> list[tuple[Kind, Term]]:
    """The longest reading wins, then the expected kind."""
    candidates = [(kind, term) for kind in _PRECEDENCE for term in chart.terms(kind)]
    candidates.sort(key=lambda each: (each[1].first - each[1].after, each[0] != chart.expect))
    idioms = {index: term for term in chart.terms("idiom") for index in range(term.first, term.after)}
    owners: list[Kind | None] = [None] * len(chart.tokens)
    chosen = []
    for kind, term in candidates:
        in_idiom = term.first in idioms and term.after <= idioms[term.first].after
        if not in_idiom and not any(owners[term.first : term.after]) and not _is_lookalike(chart, kind, term):
            owners[term.first : term.after] = [kind] * (term.after - term.first)
            chosen.append((kind, term))
    chosen.sort(key=lambda each: each[1].first)
    return [
        (
            kind,
            term._replace(doubt=True, others=(), parts={})
            if partly_read(chart, kind, term, owners)
            else term,
        )
        for kind, term in chosen
    ]


def _is_lookalike(chart: Chart, kind: Kind, term: Term) -> bool:
    """The "last" of "last week" picks nothing from a list, and "2 heures" may answer "how many?"."""
    if kind == "date":  # the "mañana" of "por la mañana"
        return any(half.first < term.first for half in chart.ending(term.after, "half_of_day")) and (
            "days_away" in term.parts
        )
    if kind == "time":
        return chart.expect == "number" and bool(chart.ending(term.after, "unit"))
    return kind == "ordinal" and term.value < 0 and bool(chart.starting(term.after, "unit", "length"))
