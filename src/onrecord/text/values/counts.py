"""Reads a count that is only implied: "me and my wife", "a double room", "no kids".

Such words are everywhere, so they are a number only as the whole answer to a question about what they count.
"""

from decimal import Decimal

from onrecord.text.tokens import tokenize
from onrecord.text.values.chart import Chart, Term

_PEOPLE = frozenset({"person", "adult", "child"})
_MOST_ADJECTIVES = 3
_LONGEST_ANSWER = 24


def add_implied_count(chart: Chart, label: str) -> None:
    """`label` names what was asked for: "guests", "number of rooms"."""
    words = [token.word for token in tokenize(label)]
    phrases = chart.conventions.phrases
    asked = {
        each.value[0] for at in range(len(words)) for each in phrases.at(words, at) if each.tag == "counted"
    }
    if not asked or len(chart.tokens) > _LONGEST_ANSWER:
        return
    wanted = _PEOPLE if "person" in asked else asked | ({"person"} if "adult" in asked else set())
    first = max((lead.after for lead in chart.starting(0, "count_lead")), default=0)
    index, total, is_sum = first, 0, False
    while group := _group_at(chart, index):
        sort, count = group.value
        if sort not in wanted:
            return
        total += count
        joint = _longest(chart, group.after, "and", "along_with", ",")
        if joint is None or not _group_at(chart, index := _past(chart, joint.after, "and")):
            is_whole = all(_is_aside(chart, at) for at in range(group.after, len(chart.tokens)))
            # A plain "2 adults" is a number already.
            if is_whole and (is_sum or not chart.starting(first, "number")):
                chart.add("number", Term(first, group.after, Decimal(total)))
            return
        is_sum = True


def _group_at(chart: Chart, first: int) -> Term | None:
    """One part of the sum, as what it counts and how many: "me", "my two sons", "a family room"."""
    if speaker := _longest(chart, first, "speaker"):
        return speaker._replace(value=("adult", 1))
    start = _past(chart, first, "article", "possessive")
    number = _longest(chart, start, "numeral", "none")
    start = number.after if number else start
    nouns = (_longest(chart, at, "counted") for at in range(start, start + _MOST_ADJECTIVES + 1))
    noun = next((each for each in nouns if each and not chart.starting(each.after, "counted")), None)
    if noun is None or any(_ends_a_phrase(chart, at) for at in range(start, noun.first)):
        return None
    sort, size = noun.value
    if number is None:
        # "My kids" does not say how many.
        return Term(first, noun.after, (sort, size)) if size else None
    count = number.value or 0
    is_plain = not number.doubt and count == int(count) and size in (None, 1)
    return Term(first, noun.after, (sort, int(count))) if is_plain else None


def _ends_a_phrase(chart: Chart, index: int) -> bool:
    tags = ("stop", "numeral", "article", "none", "speaker", "of", "unit", "multiplies")
    return chart.tokens[index].kind != "word" or bool(chart.starting(index, *tags))


def _is_aside(chart: Chart, index: int) -> bool:
    return chart.tokens[index].word in ".,!" or bool(chart.starting(index, "count_aside"))


def _longest(chart: Chart, index: int, *tags: str) -> Term | None:
    return max(chart.starting(index, *tags), key=lambda term: term.after, default=None)


def _past(chart: Chart, index: int, *tags: str) -> int:
    term = _longest(chart, index, *tags)
    return term.after if term else index
