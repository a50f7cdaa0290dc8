"""Reads single numerals: one token of digits by the locale's separators, or a run of number words."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from onrecord.text.values.chart import Chart, Term

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,'’ ])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_SPELLED = re.compile(r"(\d+)(\D{0,5})")
_NEXT_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?")
_MOST_WORDS = 16


def add_numerals(chart: Chart) -> None:
    """Adds `digits`, `words` and `ordinal` terms."""
    for index, token in enumerate(chart.tokens):
        if token.kind == "digits":
            _add_digits(chart, index)
        elif token.kind == "word" and not chart.starting(index, "not_number"):
            _add_words(chart, index)


def _add_digits(chart: Chart, first: int) -> None:
    written = chart.tokens[first].word
    chart.add("figures", Term(first, first + 1, written))
    for after in range(first + 1, first + 6):
        if reading := _read_digits(written, chart.conventions.decimal_mark):
            # "2 100" may be two numbers where thousands are not grouped with a space.
            spaced = " " in chart.said(Term(first, after)) and not chart.conventions.groups_with_space
            # But "100 000" and "1 234 567" are no lists.
            spaced = spaced and " 0" not in written and (after - first < 3 or written.index(" ") == 3)
            chart.add("digits", Term(first, after, reading[0], reading[1] or spaced))
        following = chart.tokens[after]
        if following.start - chart.tokens[after - 1].end != 1 or not _NEXT_GROUP.fullmatch(following.word):
            return
        written += " " + following.word


def _read_digits(written: str, decimal_mark: str) -> tuple[Decimal, bool] | None:
    """The value, and whether it is in doubt. Where "1,234" has two readings, the locale chooses."""
    if written.isdecimal():
        return Decimal(written), len(written) > 2 and written[0] == "0"
    if _GROUPED.fullmatch(written) and written.count(decimal_mark) != 1:
        return Decimal(re.sub(r"\D", "", written)), False
    cut = max(written.rfind("."), written.rfind(","))
    whole, mark, fraction = written[:cut], written[cut], written[cut + 1 :]
    if cut < 0 or mark in whole or not fraction.isdecimal():
        return None
    if whole.isdecimal():
        # A foreign decimal point is still a decimal point, but "1,3" in English may be a list.
        return Decimal(f"{whole}.{fraction}"), mark == "," != decimal_mark
    if _GROUPED.fullmatch(whole):
        return Decimal(re.sub(r"\D", "", whole) + "." + fraction), False
    return None


def _add_words(chart: Chart, first: int) -> None:
    words: list[str] = []
    for index in range(first, min(first + _MOST_WORDS, len(chart.tokens))):
        token = chart.tokens[index]
        if token.kind != "word":
            return
        word = unicodedata.normalize("NFC", chart.text[token.start : token.end].lower())
        for typed, proper in chart.language.respellings:
            word = word.replace(typed, proper)
        words.append(word)
        if index > first and chart.starting(index, "and"):
            continue
        reading = _read_words(" ".join(words), chart.language.code)
        if reading is None:
            return
        number, is_ordinal = reading
        if is_ordinal:
            chart.add("ordinal", Term(first, index + 1, number))
            return
        chart.add("words", Term(first, index + 1, Decimal(number)))


@lru_cache(maxsize=4096)
def _read_words(phrase: str, language: str) -> tuple[int, bool] | None:
    """The number that the whole phrase spells, and whether it is an ordinal."""
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    match = _SPELLED.fullmatch(alpha2digit(phrase, language, 0))
    if match is None or " " in match[2] or (match[1][0] == "0" and len(match[1]) > 1):
        return None
    return int(match[1]), bool(match[2])
