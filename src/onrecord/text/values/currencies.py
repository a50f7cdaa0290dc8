"""The names and signs of currencies in one language, from the CLDR data that Babel ships."""

from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

from onrecord.text.languages import Language
from onrecord.text.phrasebook import Listing
from onrecord.text.tokens import tokenize

if TYPE_CHECKING:
    from babel import Locale

# CLDR has these only as narrow symbols, which Babel leaves out.
_NARROW_SIGNS = {
    "₽": "RUB",
    "₺": "TRY",
    "₴": "UAH",
    "₦": "NGN",
    "₭": "LAK",
    "฿": "THB",
    "c$": "CAD",
    "₡": "CRC",
    "₲": "PYG",
    "₵": "GHS",
    "₸": "KZT",
    "₮": "MNT",
    "₾": "GEL",
    "₼": "AZN",
}
# Any of these may be written with a bare $. The locale's own is meant, or else the first.
DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP")


@cache
def currencies_in_use() -> dict[str, list[str]]:
    """By territory. Babel's own look-up reads the clock."""
    from babel.core import get_global

    return {
        territory: [code for code, _, until, tender in history if tender and until is None]
        for territory, history in get_global("territory_currencies").items()
    }


def currency_listing(language: Language) -> Listing:
    """Each phrase means one code, or a tuple of all that go by it: "pesos", "kroner"."""
    from babel import Locale

    locale = Locale(language.code)
    current = {code for codes in currencies_in_use().values() for code in codes}
    names: dict[str, str] = {}
    units: dict[str, list[str]] = defaultdict(list)
    origins: set[str] = set()
    for code in sorted(locale.currencies, key=lambda code: (code not in current, code)):
        for name in _names_of(code, locale):
            words = [token.word for token in tokenize(name)]
            # "Zimbabwean dollar (2008)" is nothing that people say, and "gold" is no money.
            if "(" in words or (code not in current and (len(words) == 1 or code.startswith("X"))):
                continue
            names.setdefault(" ".join(words), code)
            unit, *origin = words if language.noun_comes_first else reversed(words)
            # An old currency adds no word, but makes "marks" a guess.
            if len(unit) > 2 and (code in current or unit in units) and code not in units[unit]:
                units[unit].append(code)
                origins.update(word for word in origin if len(word) > 3)
    shared = {unit: codes[0] if len(codes) == 1 else tuple(codes) for unit, codes in units.items()}
    return {
        "currency": {"$": "$", **_signs(locale, current), **names},
        "currency_unit": shared,
        "currency_origin": ", ".join(sorted(origins)),
    }


def _names_of(code: str, locale: "Locale") -> set[str]:
    from babel.numbers import get_currency_name

    return {get_currency_name(code, count, locale) for count in (None, 1, 2)}


def _signs(locale: "Locale", current: set[str]) -> dict[str, str]:
    """A currency that English gives a sign is known well enough for its code to be read in lower case."""
    from babel import Locale

    signs = dict(_NARROW_SIGNS)
    for each in (Locale("en"), Locale("en", "001"), locale):
        for code, sign in each.currency_symbols.items():
            if code in current and sign != "$" and not sign.isalpha() and "," not in sign:
                signs.setdefault(sign, code)
                signs.setdefault(code, code)
    return signs
