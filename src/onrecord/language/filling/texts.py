"""Free text, names, codes and lists of them, verbatim. Words become a value only where a cue sets them apart."""

import re
from collections.abc import Iterator

from onrecord.language import english
from onrecord.language.filling.addresses import fill_address
from onrecord.language.filling.sheet import DOUBTFUL, Offer, Sheet
from onrecord.language.passage import Passage
from onrecord.language.slots import LONG_TEXT, SHORT_TEXT, TEXT, Slot

_BETWEEN_ITEMS = re.compile(r"\s*+(?:,\s*+(?:and\s)?|\band\s|&)\s*+", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:an?|the|some)\s+", re.IGNORECASE)
_LONGEST_NAME, _INTRODUCTION_REACH = 5, 7


def fill_introduced_text(sheet: Sheet) -> None:
    """Quotations, and what follows a label or "because". This comes first: nothing inside a text is a cue."""
    passage = sheet.passage
    quoted = [index for index, token in passage.free() if token.kind == "quotation"]
    slots = sheet.open_slots(TEXT)
    sheet.assign(
        [
            Offer(range(at, at + 1), dict.fromkeys(slots, passage.quote(range(at, at + 1))[1:-1]))
            for at in quoted
        ]
    )
    sheet.text_words.update(at for at in quoted if at in passage.placed)
    fill_address(sheet)
    for slot in sheet.open_slots(TEXT):
        start = _after_label(sheet, slot)
        if (
            start is None
            and slot.kind == "reason"
            and (because := english.EXPLAINS.find(passage.free_words()))
        ):
            start = because.start + (2 if passage.words[because.start] == "due" else 1)
            passage.place(range(because.start, start))
        if start is not None and (span := _extent(sheet, slot, start)):
            put_text(sheet, slot, span)
            sheet.labelled.add(slot)


def fill_short_text(sheet: Sheet) -> None:
    """Words that the operation does not know, where a label, a preposition or its verb points at them."""
    passage, offers = sheet.passage, []
    slots = sheet.open_slots(SHORT_TEXT)
    for span in _unknown_runs(sheet) if slots else ():
        fitting = [slot for slot in slots if _fits(sheet, slot, span)]
        specific = [slot for slot in fitting if slot.kind != "word" or sheet.pull(slot, span)]
        sheet.runs_on |= any(slot.argument.many for slot in fitting) and span.stop >= len(passage) - 1
        offers.append(Offer(span, dict.fromkeys(specific or fitting, passage.quote(span))))
    sheet.assign(offers)


def put_text(sheet: Sheet, slot: Slot, span: range) -> None:
    passage = sheet.passage
    text, words = passage.quote(span), passage.words[span.start : span.stop]
    sheet.text_words.update(span)
    sheet.runs_on |= (slot.kind in LONG_TEXT or slot.argument.many) and span.stop >= len(passage) - 1
    if english.NOTHING.covers(words) and slot.accepts(None):
        sheet.put(slot, None, span)
    elif english.COMPLAINTS.covers(words) or all(
        not t.is_content or t.word in english.WARY for t in passage.tokens[span.start : span.stop]
    ):
        sheet.put(slot, DOUBTFUL, span)
    elif (
        sheet.lexicon.runs_unseen
        and not sheet.asked
        and english.CONDITIONS.find(words)
        and passage.word(span.start - 1) != ":"
    ):
        # "Set the note to urgent if it's free": the condition may be ours to keep, or part of the note.
        sheet.put(slot, DOUBTFUL, span)
    elif slot.argument.many:
        sheet.put(slot, items_of(text), span)
    else:
        sheet.put(slot, text, span)


def items_of(text: str) -> list[str]:
    return [_ARTICLE.sub("", item) for item in _BETWEEN_ITEMS.split(text) if item]


def _after_label(sheet: Sheet, slot: Slot) -> int | None:
    """Where the text starts in "the note on R-41 to …", "a note saying …" or "rename it to …"."""
    passage, lexicon = sheet.passage, sheet.lexicon
    alone = len([each for each in lexicon.slots if each.kind in TEXT]) == 1
    words = passage.free_words()
    for index, token in passage.free():
        by_verb = len(lexicon.slots) == 1 and token.stem in lexicon.naming and slot.kind != "reason"
        if token.stem not in slot.cues and not by_verb:
            continue
        for at in range(index + 1, min(len(passage), index + _INTRODUCTION_REACH)):
            length = english.INTRODUCES_TEXT.at(words, at)
            if (
                length
                and not _names_the_case(sheet, at + length, leading=True)
                and (words[at] not in ("that", "with") or at == index + 1 or passage.tokens[at - 1].cases)
            ):
                passage.place(range(at, at + length))
                return at + length
            if not (length or sheet.knows(at) or _names_the_case(sheet, at) or _describes_a_case(sheet, at)):
                break
    named = english.NAMES_A_THING.find(words) if alone or slot.kind == "name" else None
    if named and not _names_the_case(sheet, named.stop):
        passage.place(named)
        return named.stop
    return None


def _names_the_case(sheet: Sheet, index: int, *, leading: bool = False) -> bool:
    passage = sheet.passage
    if not sheet.lexicon.signature.targets or index >= len(passage):
        return False
    if leading and any(token.cases or token.kind == "code" for token in passage.tokens[:index]):
        return False
    token = passage.tokens[index + (passage.words[index] in english.OWNED and index + 1 < len(passage))]
    is_number = token.word.isdecimal() and index > 0 and passage.tokens[index - 1].stem in sheet.lexicon.nouns
    return (
        bool(token.cases)
        or token.stem in sheet.lexicon.nouns
        or is_number
        or (token.kind == "code" and not leading)
    )


def _describes_a_case(sheet: Sheet, index: int) -> bool:
    return sheet.passage.word(index + 1) == "one" or (
        index + 1 < len(sheet.passage) and sheet.passage.tokens[index + 1].stem in sheet.lexicon.nouns
    )


def _extent(sheet: Sheet, slot: Slot, start: int) -> range:
    passage = sheet.passage
    stop = next((at for at in range(start, len(passage)) if at in passage.placed), len(passage))
    span = passage.trimmed(range(start, stop))
    if slot.kind in SHORT_TEXT and not slot.argument.many and len(sheet.lexicon.slots) > 1:
        ends = (
            at
            for at in span[1:]
            if passage.words[at] in english.PREPOSITIONS
            or passage.tokens[at].found
            or passage.words[at] in english.JOINS
            or passage.words[at] == ","
        )
        return range(span.start, next(ends, span.stop))
    return _without_trailing_case(passage, span)


def _without_trailing_case(passage: Passage, span: range) -> range:
    """ "Set the note to fragile on R-41" names its case last."""
    if not span or any(token.cases or token.kind == "code" for token in passage.tokens[: span.start]):
        return span
    last = passage.tokens[span[-1]]
    for at in reversed(span[1:][-4:-1]) if last.cases or last.kind == "code" else ():
        if passage.words[at] in english.ATTACHES:
            return range(span.start, at)
    return span


def _unknown_runs(sheet: Sheet) -> Iterator[range]:
    passage = sheet.passage
    start = None
    for index in range(len(passage) + 1):
        if index < len(passage) and _may_be_a_name(sheet, index, inside=start is not None):
            start = index if start is None else start
        elif start is not None:
            span = passage.trimmed(range(start, index))
            if 0 < len(span) <= _LONGEST_NAME:
                yield span
            start = None


def _may_be_a_name(sheet: Sheet, index: int, *, inside: bool) -> bool:
    passage = sheet.passage
    token = passage.tokens[index]
    if index in passage.placed or index in sheet.polite or token.word in english.WARY:
        return False
    if token.kind == "mark":
        return (
            inside
            and token.word in "-.&"
            and index + 1 < len(passage)
            and (token.word != "." or len(passage.words[index - 1]) <= 3)
        )
    if token.found:
        return token.word.isdecimal()
    # A capital in mid-sentence marks a name, even one that an example has taught us: "to New York".
    written = passage.quote(range(index, index + 1))
    is_proper = (
        index > 0
        and written.istitle()
        and token.word not in english.SPEAKERS
        and token.stem not in sheet.lexicon.nouns
    )
    is_own = not token.is_content or token.stem in sheet.lexicon.defined
    return is_proper or token.kind == "code" or not is_own


def _fits(sheet: Sheet, slot: Slot, span: range) -> bool:
    passage, lexicon = sheet.passage, sheet.lexicon
    tokens = passage.tokens[span.start : span.stop]
    has_digits = any(token.kind == "code" or token.found for token in tokens)
    lead = passage.lead(span.start)
    before = passage.tokens[lead - 1].stem if lead else ""
    if slot.kind in ("code", "postcode"):
        labelled = (
            before in slot.cues
            and len(span) == 1
            and (passage.quote(span).isupper() or not lexicon.runs_unseen)
        )
        is_a_count = all(token.found and len(token.word) < 4 for token in tokens) and before not in slot.cues
        return labelled or (has_digits and len(span) <= 2 and not is_a_count)
    if (has_digits and slot.kind != "word") or (
        slot.kind == "name" and lead < span.start and passage.quote(span).islower()
    ):
        return False
    if before in slot.cues and before not in lexicon.nouns:
        return passage.quote(span)[0].isupper() or not lexicon.runs_unseen or slot.kind == "word"
    is_proper = passage.quote(span)[0].isupper()
    # The "to" of "I need to see" leads to a verb.
    leads = None if before == "to" and lead - 2 in sheet.polite else english.NAME_LEADS.get(slot.kind)
    if (
        leads
        and passage.follows(leads, span.start)
        and (slot.required or is_proper)
        and (is_proper or lead == span.start)
    ):
        return is_proper or not lexicon.runs_unseen
    if slot.argument.many and (passage.word(lead - 1) in (",", "and") or (sheet.held(slot) and not lead)):
        return True
    only_text = len([each for each in lexicon.slots if each.kind in TEXT and each.required]) == 1
    return (
        slot.required
        and only_text
        and slot.kind in ("word", "name")
        and (before in lexicon.naming or passage.follows(english.OBTAINS, span.start))
        and not _describes_a_case(sheet, span[-1])
    )
