"""Names, places, codes and list items: short runs of words that the operation does not know, where a cue points."""

from collections.abc import Iterator

from onrecord.language import english
from onrecord.language.filling.sheet import Offer, Sheet
from onrecord.language.filling.texts import describes_a_case
from onrecord.language.slots import SHORT_TEXT, TEXT, Slot

_LONGEST_NAME, _SHORTEST_BARE_CODE = 5, 4


def fill_names(sheet: Sheet) -> None:
    passage, offers = sheet.passage, []
    slots = sheet.open_slots(SHORT_TEXT)
    for span in _unknown_runs(sheet) if slots else ():
        fitting = [slot for slot in slots if _fits(sheet, slot, span)]
        specific = [slot for slot in fitting if slot.kind != "word" or sheet.pull(slot, span)]
        sheet.runs_on |= any(slot.argument.many for slot in fitting) and span.stop >= len(passage) - 1
        offers.append(Offer(span, dict.fromkeys(specific or fitting, passage.quote(span))))
    sheet.assign(offers)


def _unknown_runs(sheet: Sheet) -> Iterator[range]:
    passage = sheet.passage
    start = None
    for index in range(len(passage) + 1):
        if index < len(passage) and _may_be_in_a_name(sheet, index, inside=start is not None):
            start = index if start is None else start
        elif start is not None:
            span = passage.trimmed(range(start, index))
            if 0 < len(span) <= _LONGEST_NAME:
                yield span
            start = None


def _may_be_in_a_name(sheet: Sheet, index: int, *, inside: bool) -> bool:
    passage = sheet.passage
    token = passage.tokens[index]
    if index in passage.placed or index in sheet.polite or token.word in english.WARY:
        return False
    if token.cases and sheet.lexicon.naming.isdisjoint(
        each.stem for each in passage.tokens[max(0, index - _LONGEST_NAME) : index]
    ):
        return False
    if token.kind == "mark":
        abbreviates = token.word == "." and len(passage.word(index - 1)) <= 3
        return inside and index + 1 < len(passage) and (abbreviates or token.word in "-&")
    if token.found:
        return token.word.isdecimal()
    # A capital in mid-sentence marks a name, even one made of ordinary words: "to New York".
    if index > 0 and passage.written(index).istitle() and token.word not in english.SPEAKERS:
        return token.stem not in sheet.lexicon.nouns
    return token.kind == "code" or (token.is_content and token.stem not in sheet.lexicon.defined)


def _fits(sheet: Sheet, slot: Slot, span: range) -> bool:
    passage, lexicon = sheet.passage, sheet.lexicon
    lead = passage.lead(span.start)
    before = passage.tokens[lead - 1].stem if lead else ""
    has_digits = any(token.kind == "code" or token.found for token in passage.tokens[span.start : span.stop])
    if slot.kind in ("code", "postcode"):
        return _is_a_code(sheet, span, is_labelled=before in slot.cues, has_digits=has_digits)
    is_proper = passage.written(span.start)[0].isupper()
    has_an_article = lead < span.start
    # "Pay a friend" names nobody.
    if (has_digits and slot.kind != "word") or (slot.kind == "name" and has_an_article and not is_proper):
        return False
    is_safe = is_proper or not lexicon.runs_unseen
    if before in slot.cues and before not in lexicon.nouns:
        return is_safe or slot.kind == "word"
    if _follows_a_preposition(sheet, slot, span) and (is_proper or (slot.required and not has_an_article)):
        return is_safe
    if slot.argument.many and (before in (",", "and") or (sheet.held(slot) and not lead)):
        return True
    is_the_object = before in lexicon.naming or passage.follows(english.OBTAINS, span.start)
    is_the_only_text = [each for each in lexicon.slots if each.kind in TEXT and each.required] == [slot]
    takes_an_object = is_the_only_text and slot.kind in ("word", "name")
    return is_the_object and takes_an_object and not describes_a_case(sheet, span[-1])


def _is_a_code(sheet: Sheet, span: range, *, is_labelled: bool, has_digits: bool) -> bool:
    written = sheet.passage.quote(span)
    if not has_digits:
        return is_labelled and len(span) == 1 and (written.isupper() or not sheet.lexicon.runs_unseen)
    return len(span) <= 2 and (is_labelled or not written.isdecimal() or len(written) >= _SHORTEST_BARE_CODE)


def _follows_a_preposition(sheet: Sheet, slot: Slot, span: range) -> bool:
    lead = sheet.passage.lead(span.start)
    # The "to" of "I need to see" leads to a verb.
    if slot.kind not in english.NAME_LEADS or (
        sheet.passage.word(lead - 1) == "to" and lead - 2 in sheet.polite
    ):
        return False
    return sheet.passage.follows(english.NAME_LEADS[slot.kind], span.start)
