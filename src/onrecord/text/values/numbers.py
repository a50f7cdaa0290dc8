"""Builds numbers and ordinals out of numerals: decimals in words, scales and signs."""

from decimal import Decimal
from typing import Any

from onrecord.text.values.chart import Chart, Match, Rule, Term, Unsure, same, unsure_if

_HALF = Decimal("0.5")


def whole(match: Match, name: str, low: int, high: int) -> int | None:
    """A part's value, if it is written as a whole number within the bounds."""
    value = match.value(name)
    is_whole = isinstance(value, int) or value.as_tuple().exponent == 0
    return int(value) if is_whole and low <= value <= high else None


def _spoken_digits(match: Match, chart: Chart) -> str | None:
    """In "point four five thousand", the thousand scales the whole number and is no decimal."""
    groups = [match.value(name) or 0 for name in "abc" if name in match]
    if max(groups) > (99 if len(groups) == 1 else 9):
        return None
    return (
        chart.said(match["a"])
        if chart.said(match["a"]).isdecimal() and len(groups) == 1
        else "".join(map(str, groups))
    )


def _decimal(match: Match, chart: Chart) -> Decimal | None:
    units, decimals = str(match.value("numeral", 0)), match.value("decimals")
    return Decimal(f"{units}.{decimals}") if (units + decimals).isdecimal() else None


def _leading_point(match: Match, chart: Chart) -> Decimal | None:
    dot, figures = match["."], match["figures"]
    if chart.glued(dot.first) and chart.tokens[dot.first - 1].kind != "mark":
        return None
    return Decimal(f"0.{figures.value}") if chart.glued(figures.first) and figures.value.isdecimal() else None


def _and_a_half(match: Match, chart: Chart) -> Any:
    """After "two thousand", the half is 500."""
    return match.value("numeral") + _HALF if match.value("numeral") < 100 else None


def _and_half_the_scale(match: Match, chart: Chart) -> Decimal:
    whole_part: Decimal = match.value("scaled")
    return whole_part + int(match["scaled"].parts["scale"].value * _HALF)


def _scaled(match: Match, chart: Chart) -> Decimal | None:
    # In "two thousand and four dozen", the dozen scales only the four.
    if match.value("scale") < 1000 <= match.value("plain", 1):
        return None
    value = Decimal(match.value("plain") or ("article" in match)) * match.value("scale")
    value *= match.value("again", 1)
    return Decimal(int(value)) if value == int(value) else value.normalize()


def _scaled_by_letter(match: Match, chart: Chart) -> Decimal | None:
    """With no currency, "1.2b" and "1.2M" are still scaled, while "1.2m" may be metres."""
    letter = match["scale"]
    return (
        _scaled(match, chart) if chart.glued(letter.first) and chart.said(letter) in ("b", "B", "M") else None
    )


def _with_remainder(match: Match, chart: Chart) -> Any:
    scaled, remainder = match["scaled"], match.value("rest")
    # "2 million 5" may be 2,000,005 or 2.5 million.
    is_scaled = bool(match["rest"].parts.keys() & {"scale", "scaled"})
    is_clear = "and" in match or is_scaled or chart.tokens[scaled.first].kind == "word"
    return scaled.value + remainder if is_clear and remainder < scaled.parts["scale"].value else None


def is_sign(chart: Chart, index: int) -> bool:
    """A dash is a minus only if it leans on the number: not in "5-7" or "refund - 20"."""
    leans_left = chart.glued(index) and chart.tokens[index - 1].kind != "mark"
    return chart.tokens[index].word in ("-", "−", "–") and chart.glued(index + 1) and not leans_left


def negated(match: Match, chart: Chart) -> Any:
    sign, value = match["minus"], match.value("unsigned")
    if chart.tokens[sign.first].kind == "word" or is_sign(chart, sign.first):
        return -value
    return Unsure(-value, (value,)) if sign.first == 0 else None


def _counts(match: Match, chart: Chart) -> Any:
    """The "one" of "the blue one" counts nothing, and nor does the article "un"."""
    term = match["unsigned"]
    if term.after - term.first == 1 and not chart.starting(term.after, "unit", "currency"):
        pointed = chart.ending(term.first, "pointer", "ordinal") or (
            chart.ending(term.first - 1, "pointer") and not chart.ending(term.first, "link")
        )
        if chart.starting(term.first, "article") or (pointed and chart.starting(term.first, "pronoun")):
            return None
    return unsure_if(_is_a_surname(term, chart), term.value)


def _is_a_surname(term: Term, chart: Chart) -> bool:
    """ "Claudia Tausend"."""
    name = Term(max(0, term.first - 1), term.after)
    return (
        term.after - name.first == 2
        and bool(chart.starting(term.first, "scale"))
        and chart.said(name).istitle()
    )


def _suffixed(match: Match, chart: Chart) -> int | None:
    return whole(match, "digits", 1, 10**6) if chart.glued(match["suffix"].first) else None


NUMBER_RULES: tuple[Rule, ...] = (
    ("ordinal", "digits .? suffix=ordinal_suffix", _suffixed),
    ("ordinal", "the [ digits suffix=ordinal_dot ]", _suffixed),
    ("words", "named_number", lambda m, c: Decimal(m.value("named_number"))),
    ("numeral", "n=digits|words", same("n")),
    ("decimals", "point|loose_point [ a=numeral|oh b=words|oh? c=words|oh? ]", _spoken_digits),
    ("plain", "numeral point decimals", _decimal),
    ("plain", "oh point decimals", _decimal),
    ("plain", "[ numeral loose_point decimals ] stop|currency", _decimal),
    ("plain", "point decimals", lambda m, c: Unsure(_decimal(m, c)) if _decimal(m, c) else None),
    ("plain", ". figures", _leading_point),
    ("plain", "numeral and_a_half", _and_a_half),
    ("plain", "numeral", same("numeral")),
    ("scaled", "plain scale again=scale?", _scaled),
    ("scaled", "plain separator scale", _scaled),
    ("scaled", "share scale", lambda m, c: Decimal(m.value("scale") // m.value("share"))),
    ("scaled", "article scale again=scale?", _scaled),
    ("scaled", "plain scale=money_scale", _scaled_by_letter),
    ("summed", "scaled and? rest=numeral|scaled", _with_remainder),
    ("summed", "scaled and_a_half", _and_half_the_scale),
    ("summed", "scaled and? rest=summed", _with_remainder),
    ("unsigned", "n=plain|scaled|summed", same("n")),
    ("number", "minus unsigned", negated),
    ("number", "unsigned", _counts),
)
