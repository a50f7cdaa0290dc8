"""What a locale settles: separators, the order of day and month, names of months and currencies.

All of it comes from Babel, which is imported when the first value is read.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from onrecord.text.languages import Language, language_of
from onrecord.text.phrasebook import Listing, Phrasebook
from onrecord.text.values.currencies import DOLLARS, currencies_in_use, currency_listing

if TYPE_CHECKING:
    from babel import Locale

_EVERYWHERE: Listing = {
    "currency": {"chf": "CHF", "u.s.$, u$s, u$d": "USD", "au$": "AUD", "mex$": "MXN"},
    "cents": {"¢": None},
    "arithmetic": "%, ‰, ^, ×, ÷, m, b",
    "money_scale": {"m, mm, mio": 10**6, "b": 10**9},
    "operator": "/, +, *, x, -, –, ⁄",
    "minus": "-, −, –",
    "until": "-, –",
    "separator": "-, /",
    "measure": "kg, g, lb, lbs, oz, km, cm, mm, ml, gb, mb, x, ish",
    "zone": "utc, gmt, cet, cest, bst, edt, pst, pdt, pt, cst, cdt, mst, mdt, ist, jst, eastern, pacific",
}
# ISO codes that are also words, so that "REFUND ALL 20" names no Albanian money.
_WORDLIKE_CODES = frozenset({"ALL", "TOP", "TRY", "CUP", "PEN", "MAD", "BOB", "SOS", "GEL", "MOP", "AMD"})


@dataclass(frozen=True)
class Conventions:
    language: Language
    phrases: Phrasebook
    decimal_mark: str
    groups_with_space: bool
    day_first: bool
    territory: str | None
    own_currency: str | None
    currency_codes: frozenset[str]

    def currency(self, said: str | tuple[str, ...]) -> tuple[str, bool]:
        """The ISO code for a listed currency, and whether it is a guess among several of one name."""
        family = DOLLARS if said == "$" else (said,) if isinstance(said, str) else said
        if self.own_currency in family:
            return self.own_currency, False
        return family[0], len(family) > 1 and said != "$"


@lru_cache(maxsize=64)
def conventions_of(name: str) -> Conventions:
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol, get_group_symbol

    try:
        locale = Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError) as error:
        raise ValueError(f"{name!r} is not a locale. Use one like 'en', 'en_GB' or 'it'.") from error
    language = language_of(name)
    in_use = currencies_in_use()
    codes = frozenset(code for current in in_use.values() for code in current)
    pattern = locale.date_formats["short"].pattern
    return Conventions(
        language=language,
        phrases=Phrasebook(
            language.values, _EVERYWHERE, _names(Locale(language.code)), currency_listing(language)
        ),
        decimal_mark=get_decimal_symbol(locale),
        groups_with_space=get_group_symbol(locale) != ",",
        day_first=pattern.index("d") < pattern.index("M"),
        territory=locale.territory,
        own_currency=next(iter(in_use.get(locale.territory or "", ())), None),
        currency_codes=codes - _WORDLIKE_CODES,
    )


def _names(locale: "Locale") -> Listing:
    months, days = locale.months["format"], locale.days["format"]
    return {
        "month": {
            f"{months['wide'][number]}, {short}, {short.rstrip('.')}, {short.rstrip('.')}.": number
            for number, short in months["abbreviated"].items()
        },
        "weekday": {name: number for number, name in days["wide"].items()},
        "short_weekday": {f"{name}, {name.rstrip('.')}": day for day, name in days["abbreviated"].items()},
    }
