"""Reads amounts of money. A number becomes one only where a currency is said."""

from decimal import Decimal
from typing import Any

from onrecord.text.money import Money
from onrecord.text.values.chart import Chart, Match, Rule, Term, same, unsure_if
from onrecord.text.values.numbers import negated, whole

_PREFIX_SCALES = {"K": 10**3, "M": 10**6}


def add_currencies(chart: Chart) -> None:
    """Adds ISO codes, and the units that are no ordinary word here: "5 baht", but not "2 real problems"."""
    for unit in chart.terms("currency_unit"):
        following = chart.tokens[unit.after]
        in_name = chart.text[following.start : following.end].istitle()  # 12 Balboa Street
        if following.kind == "mark" or not (in_name or chart.starting(unit.first, "homonym")):
            chart.add("currency", unit)
    for index, token in enumerate(chart.tokens):
        code = token.word.upper()
        if (
            code[0] in _PREFIX_SCALES
            and chart.text[token.start + 1 : token.end] in chart.conventions.currency_codes
        ):
            chart.add("scaled_currency", Term(index, index + 1, (_PREFIX_SCALES[code[0]], code[1:])))
        if code in chart.conventions.currency_codes:
            if chart.glued(index + 1) and chart.tokens[index + 1].word == "$":
                chart.add("currency", Term(index, index + 2, code))
            elif chart.text[token.start : token.end] == code:
                chart.add("currency", Term(index, index + 1, code))


def _amount(match: Match, chart: Chart) -> Any:
    from babel.numbers import get_currency_precision

    amount: Decimal = match.value("number") if "number" in match else Decimal(1)
    amount = _times(amount, match.value("money_scale")) if "money_scale" in match else amount
    said = [match.value(name) for name in ("currency", "code") if name in match]
    # In "$20 CAD" the code says which dollar.
    named = [each for each in said if each != "$" and isinstance(each, str)] or said
    currency, guessed = chart.conventions.currency(named[0])
    # "$1.234" is more likely a thousand written the foreign way than a price in tenths of a cent.
    too_fine = amount * 10 ** get_currency_precision(currency) % 1 != 0 if amount < 10**15 else True
    return unsure_if(guessed or too_fine or len(set(named)) > 1, Money(amount, currency))


def _times(amount: Decimal, scale: int) -> Decimal:
    return Decimal(int(amount * scale)) if amount * scale % 1 == 0 else amount * scale


def _in_scaled_currency(match: Match, chart: Chart) -> Money:
    """The 120 of "120 MEUR" is millions."""
    scale, code = match.value("scaled_currency")
    return Money(_times(match.value("number"), scale), code)


def _is_word(currency: Term, chart: Chart) -> bool:
    return chart.tokens[currency.after - 1].kind == "word" and len(chart.said(currency)) > 3


def _one_unit(match: Match, chart: Chart) -> Any:
    return _amount(match, chart) if _is_word(match["currency"], chart) else None


def _hyphenated(match: Match, chart: Chart) -> Any:
    """A "10-dollar bill", but not the first half of "10-$20"."""
    return _one_unit(match, chart) if chart.glued(match["separator"].first) else None


def _sign_first(match: Match, chart: Chart) -> Any:
    """A name comes first only in a bare "Euro 20", and in "20 € 5 times" the sign is already taken."""
    sign = match["currency"]
    is_word = _is_word(sign, chart) and not chart.starting(match["number"].after, "stop")
    taken = chart.ending(sign.first, "number") and (chart.glued(sign.first) or not chart.glued(sign.after))
    if is_word or taken:
        return None
    amount = _amount(match, chart)
    # "NT$50" names some dollar, and not the usual one.
    is_prefixed = chart.glued(sign.first) and chart.tokens[sign.first - 1].kind == "word"
    return unsure_if(is_prefixed and isinstance(amount, Money), amount)


def _sign_last(match: Match, chart: Chart) -> Any:
    sign = match["currency"]
    leans_right = chart.glued(sign.after) and not chart.glued(sign.first)
    return None if leans_right and chart.starting(sign.after, "number") else _amount(match, chart)


def _with_cents(match: Match, chart: Chart) -> Any:
    money, cents = match.value("amount"), whole(match, "numeral", 1, 99)
    if cents is None or money.amount != int(money.amount):
        return None
    if "cents" not in match and chart.starting(match["amount"].first, "currency"):
        return None
    joined_by_and = bool(chart.starting(match["amount"].after, "and"))
    total = Money(money.amount + Decimal(cents).scaleb(-2).copy_sign(money.amount), money.currency)
    return unsure_if("cents" not in match and (cents < 10 or joined_by_and), total)


def _cents_alone(match: Match, chart: Chart) -> Any:
    named = chart.conventions.currency(match.value("currency"))[0] if "currency" in match else None
    currency = named or match.value("cents") or chart.conventions.own_currency
    fallback = "USD" if chart.language.code == "en" else "EUR"
    return unsure_if(
        currency is None, Money(match.value("number", Decimal(1)).scaleb(-2), currency or fallback)
    )


def _cents_in_figures(match: Match, chart: Chart) -> Any:
    """ "3 cent" may be 300, but "50 cents" is money."""
    return _cents_alone(match, chart) if chart.said(match["cents"]).endswith("s") else None


MONEY_RULES: tuple[Rule, ...] = (
    ("amount", "currency number code=currency?", _sign_first),
    ("amount", "number of? currency code=currency?", _sign_last),
    ("amount", "currency number money_scale code=currency?", _sign_first),
    ("amount", "number money_scale of? currency", _amount),
    ("amount", "number scaled_currency", _in_scaled_currency),
    ("amount", "scaled_currency number", _in_scaled_currency),
    ("amount", "number separator currency", _hyphenated),
    ("amount", "number , dash=separator currency", _amount),
    ("amount", "article currency", _one_unit),
    ("priced", "amount and|with|,? numeral cents|trailing_cents", _with_cents),
    ("priced", "[ amount and|with? numeral ] stop", _with_cents),
    ("priced", "amount", same("amount")),
    ("priced", "number currency? separator? cents", _cents_alone),
    ("priced", "article cents", _cents_alone),
    ("priced", "number=digits cents=trailing_cents", _cents_in_figures),
    ("money", "priced", same("priced")),
    ("money", "minus unsigned=priced", negated),
)
