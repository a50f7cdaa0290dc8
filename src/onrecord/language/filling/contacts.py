"""Emails and phone numbers."""

from collections.abc import Iterator
from typing import Any

from onrecord.language.filling.sheet import DOUBTFUL, Sheet
from onrecord.language.slots import Slot
from onrecord.text.values import Found


def fill_contacts(sheet: Sheet) -> None:
    _spelled_out_phone(sheet)
    sheet.offer_values(("email", "phone"), _contact)
    # Nothing else looks like these, so they need no label.
    sheet.labelled.update(slot for slot in sheet.filled if slot.kind in ("email", "phone"))


def _contact(sheet: Sheet, index: int, found: Found[Any]) -> Iterator[tuple[Slot, Any]]:
    for slot in sheet.open_slots([found.kind]):
        yield slot, DOUBTFUL if found.doubt else found.value


def _spelled_out_phone(sheet: Sheet) -> None:
    """Digits that no numbering plan knows go to the app as they were typed, and it has the last word."""
    passage = sheet.passage
    digits = [
        at
        for at, token in passage.free()
        if token.word.strip("+()-. ").replace("-", "").replace(" ", "").isdecimal()
    ]
    slots = sheet.open_slots(["phone"])
    if (
        len(slots) != 1
        or not digits
        or any(
            (found := passage.tokens[at].found) and found.kind == "phone" and not found.doubt for at in digits
        )
    ):
        return
    span = range(digits[0] - (passage.word(digits[0] - 1) in ("+", "(")), digits[-1] + 1)
    together = all(at in digits or passage.words[at] in "+()-." for at in span)
    if together and (
        slots[0] is sheet.asked
        or sheet.pull(slots[0], span)
        or (len(passage.quote(span)) > 6 and not sheet.open_slots(["number"]))
    ):
        sheet.put(slots[0], passage.quote(span), span)
