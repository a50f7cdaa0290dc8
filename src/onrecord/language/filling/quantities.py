"""Numbers, money and lengths of time. A number that counts something else, or is only a step, is no value."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Any

from onrecord.language import english
from onrecord.language.filling.sheet import DOUBTFUL, Sheet
from onrecord.language.passage import words_of
from onrecord.language.phrases import stems
from onrecord.language.slots import Slot
from onrecord.language.vocabulary import vocabulary_of
from onrecord.text.money import Money
from onrecord.text.values import Found


def fill_quantities(sheet: Sheet) -> None:
    sheet.offer_values(("number", "money"), _quantity)


def _quantity(sheet: Sheet, index: int, found: Found[Any]) -> Iterator[tuple[Slot, Any]]:
    passage = sheet.passage
    if index in passage.placed or _is_a_pronoun(sheet, index):
        return
    unit = passage.tokens[index + 1].stem if index + 1 < len(passage) else ""
    for slot in sheet.open_slots(["number", "duration"]):
        number = _in_unit(slot, found.value, unit) if isinstance(found.value, Decimal) else found.value
        if number is not found.value:
            passage.place([index + 1])
        elif (
            slot.kind == "duration"
            or _counts_something_else(sheet, slot, index + 1)
            or (
                found.kind == "money"
                and not slot.is_amount
                and slot.cues & {*english.SECONDS_IN, *english.PEOPLE}
            )
        ):
            continue
        yield slot, DOUBTFUL if found.doubt or _is_unsafe(sheet, slot, index) else _typed(slot, number)


def _is_a_pronoun(sheet: Sheet, index: int) -> bool:
    """The "one" of "a small one" or "can you find one" counts nothing."""
    passage = sheet.passage
    if passage.words[index] != "one" or any(sheet.is_cue(slot, index + 1) for slot in sheet.lexicon.slots):
        return False
    if passage.word(index + 1) in ("way", "-") or passage.word(index - 1) in english.WHICH:
        return True
    counts_a_thing = index + 1 < len(passage) and passage.tokens[index + 1].is_content
    if index == 0 or passage.word(index - 1) in english.BEFORE_A_COUNT:
        return False
    is_described = any(word in english.DETERMINERS for word in passage.words[max(0, index - 3) : index])
    is_an_answer = sheet.asked is not None and any(
        s.required and sheet.held(s) is None for s in sheet.open_slots(["number"])
    )
    return is_described or not (counts_a_thing or is_an_answer)


def _in_unit(slot: Slot, number: Decimal, unit: str) -> Decimal | timedelta:
    """Two weeks are 14 to a slot of days. The number itself comes back when there is nothing to convert."""
    if unit not in english.SECONDS_IN or unit in slot.cues or abs(number) > 10**6:
        return number
    seconds = number * english.SECONDS_IN[unit]
    if slot.kind == "duration":
        return timedelta(seconds=float(seconds))
    own = next((english.SECONDS_IN[cue] for cue in slot.cues if cue in english.SECONDS_IN), None)
    # A stay of three days is not three nights.
    return seconds / own if own and own != english.SECONDS_IN[unit] else number


def _counts_something_else(sheet: Sheet, slot: Slot, after: int) -> bool:
    if after >= len(sheet.passage) or after in sheet.passage.placed:
        return False
    token = sheet.passage.tokens[after]
    if sheet.is_cue(slot, after) or not token.is_content:
        return False
    counts = (
        each for lexicon in vocabulary_of(sheet.scene.registry).operations.values() for each in lexicon.slots
    )
    if token.stem not in english.PEOPLE and any(
        each.kind == "number" and sheet.is_cue(each, after) for each in counts
    ):
        return True
    if token.stem in english.SECONDS_IN or token.stem in english.UNITS or token.stem in english.PEOPLE:
        # People may be what tickets or seats are counted in, where nothing else is counted.
        is_the_count = token.stem in english.PEOPLE and len(sheet.open_slots(["number"])) == 1
        is_the_count &= not sheet.lexicon.runs_unseen and not slot.cues & english.COUNTED
        return slot.is_amount or not (token.stem in sheet.lexicon.known or is_the_count)
    is_a_plural = token.word.endswith("s") and token.word not in english.TO
    return slot.is_amount and is_a_plural and not sheet.knows(after)


def _is_unsafe(sheet: Sheet, slot: Slot, index: int) -> bool:
    """A range or a bound is no value. "By 2" is not "to 2", so the words must be of the operation's kind."""
    passage = sheet.passage
    before, after = passage.word(index - 1), passage.words[index + 1 : index + 3]
    if before in english.INEXACT or after[:1] == ["or"]:
        passage.place([index - 1] if before in english.INEXACT else [])
        return True
    step = [index + 1 + at for at, word in enumerate(after) if word in english.RELATIVE_AFTER]
    step += [at for at in (index - 1, index) if passage.word(at) in english.RELATIVE_BEFORE]
    adjusts = [at for at, word in enumerate(passage.words[:index]) if word in english.ADJUSTS]
    passage.place([*step, *adjusts])
    if sheet.held(slot) is not None:
        return bool(step)
    if _takes_a_step(sheet, slot):
        # A bare "6 nights" may as well be the total.
        is_called_a_step = (
            step or adjusts or slot is sheet.asked or sheet.lexicon.naming & stems(passage.words[:index])
        )
        return before == "to" or (sheet.lexicon.runs_unseen and not is_called_a_step)
    is_a_step = bool(step) or (bool(adjusts) and before != "to")
    return is_a_step and (not slot.is_amount or _sets_a_field(sheet, slot))


def _takes_a_step(sheet: Sheet, slot: Slot) -> bool:
    """Whether the app's own words say that this value is added to something, and does not replace it."""
    operation = sheet.lexicon.signature.operation
    if not stems(slot.argument.label).isdisjoint(english.STEP_NAMES):
        return True
    if slot.argument.label.startswith("new ") or "total" in operation.summary:
        return False
    said = {*words_of(operation.summary), *sheet.lexicon.exemplified}
    verb = operation.name.partition("_")[0]
    adjusts = verb in english.ADJUSTS and ("by" in said or not _sets_a_field(sheet, slot))
    return adjusts or verb in english.STEP_VERBS


def _sets_a_field(sheet: Sheet, slot: Slot) -> bool:
    workflow = sheet.lexicon.signature.operation.workflow
    return workflow is not None and slot.argument.name in workflow.record.model_fields


def _typed(slot: Slot, number: Decimal | Money | timedelta) -> Any:
    if not isinstance(number, Decimal):
        return number
    if slot.argument.choices:
        return next((c.value for c in slot.argument.choices if Decimal(c.value) == number), number)
    if slot.argument.type is str:
        return str(number)
    if slot.argument.type is int and number == number.to_integral_value() and number.adjusted() < 30:
        return int(number)
    return float(number) if slot.argument.type is float else number
