"""Whether a required text was really said. Small slips of a transcript pass; a change of meaning does not."""

import re
import unicodedata
from decimal import Decimal

from text_to_num import alpha2digit  # type: ignore[import-untyped]

_WORDS_PER_SLIP = 10
_SHORTEST_MISSPELT = 5
_ARTICLES = frozenset({"a", "an", "the"})
_NEGATION = re.compile(
    r"no|non|not|nor|none|never|neither|nobody|nothing|nowhere|cannot|without|unless"
    r"|(?:ca|wo|do|does|did|is|are|was|were|has|have|had|could|should|would|must|need|sha|ai)nt"
)
_SIGN = r"[$¢-¥\u20a0-\u20cf%‰]"
# A sign is part of its number, so that "$30" cannot pass for a text that opens with "30".
_TOKEN = re.compile(
    rf"(?P<lead>(?<!\w)-(?=\S))?(?:(?P<before>(?!%){_SIGN})\s*)?"
    rf"(?P<number>(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*)(?:\s*(?P<after>%|{_SIGN}(?!\s*\d)))?"
    rf"|(?P<word>[^\W\d_]+|{_SIGN})"
)
_DECIMAL = re.compile(r"(?:\d*|\d{1,3}(?:,\d{3})+)(?:\.\d+)?")
_JOINER = re.compile(r"(?<=[^\W\d])[-.](?=[^\W\d])")


def was_said(text: str, speech: str) -> bool:
    """Whether the speech holds the text as one run of words."""
    slips = sum(any(map(str.isalnum, word)) for word in text.split()) // _WORDS_PER_SLIP
    # A transcript may write "e-mail" as "e mail" or as "email".
    return any(_fewest_slips(_tokens(text, joint), _tokens(speech, joint)) <= slips for joint in (" ", ""))


def _tokens(text: str, joint: str) -> list[str]:
    plain = re.sub("['’\ud800-\udfff]", "", unicodedata.normalize("NFKC", text).casefold().replace("−", "-"))
    tokens = []
    for match in _TOKEN.finditer(_JOINER.sub(joint, alpha2digit(plain, "en", threshold=0))):
        if number := match["number"]:
            if _DECIMAL.fullmatch(number):
                whole, _, fraction = format(Decimal(number.replace(",", "")), "f").partition(".")
                number = f"{whole}.{fraction.rstrip('0')}"
            tokens.append(f"{match['lead'] or ''}{number}{match['before'] or ''}{match['after'] or ''}")
        else:
            tokens.append(match["word"])
    return tokens


def _fewest_slips(wanted: list[str], heard: list[str]) -> float:
    """An edit distance in which the run may start and end anywhere, and only slips are edits."""
    row: list[float] = [0] * (len(heard) + 1)
    for word in wanted:
        above, row = row, [row[0] + _gap(word)]
        for index, other in enumerate(heard):
            row.append(
                min(above[index] + _swap(word, other), above[index + 1] + _gap(word), row[-1] + _gap(other))
            )
    return min(row)


def _gap(word: str) -> float:
    return 1 if word in _ARTICLES else float("inf")


def _swap(word: str, other: str) -> float:
    if word == other:
        return 0
    misspelt = (
        len(word) == len(other) >= _SHORTEST_MISSPELT
        and sum(map(str.__ne__, word, other)) == 1
        and all(each.isalpha() and not _NEGATION.fullmatch(each) for each in (word, other))
    )
    return 1 if misspelt else float("inf")
