""" "All of it" and "half", worked out from the record. The card shows the sum, so a wrong one goes no further."""

from decimal import Decimal

from onrecord.language import english
from onrecord.language.filling.sheet import Sheet
from onrecord.language.phrases import stems
from onrecord.records.fields import members
from onrecord.text.money import Money

_ANY_SUM = stems("amount total sum money value so far already")


def fill_share(sheet: Sheet) -> None:
    slots = [slot for slot in sheet.open_slots(["number"]) if slot.is_amount and slot not in sheet.doubted]
    if len(slots) != 1 or sheet.lexicon.runs_unseen:
        return
    words = sheet.passage.free_words()
    half = english.HALF.find(words)
    span = half or english.THE_WHOLE.find(words)
    # "All my orders" is no amount.
    if (
        span is None
        or (any(words[span.stop : span.stop + 1]) and not sheet.knows(span.stop))
        or _is_of_cases(sheet, span)
    ):
        return
    if whole := _what_is_left(sheet):
        sheet.put(slots[0], (whole / 2).quantize(Decimal("0.01")) if half else whole, span)


def _is_of_cases(sheet: Sheet, span: range) -> bool:
    following = sheet.passage.tokens[span.stop : span.stop + 3]
    return any(token.stem in sheet.lexicon.nouns and token.word.endswith("s") for token in following)


def _what_is_left(sheet: Sheet) -> Decimal | None:
    """The record's one sum, less the field in which this operation keeps count: `paid` less `refunded`."""
    case = sheet.case_in_hand()
    fields = (members(case.record) or {}) if case else {}
    sums = {
        stems(look.label): value.amount if isinstance(value, Money) else value
        for look, value in fields.values()
        if isinstance(value, Decimal | Money)
    }
    # "Amount refunded" is `refunded` by another name. A bare "total" is nobody's count.
    counts = [label for label in sums if (label - _ANY_SUM or label) <= sheet.lexicon.naming]
    wholes = [value for label, value in sums.items() if label not in counts]
    taken = [sums[label] for label in counts]
    if len(wholes) + (not wholes) * len(taken) != 1:
        return None
    left = wholes[0] - sum(taken) if wholes else taken[0]
    return left if left > 0 else None
