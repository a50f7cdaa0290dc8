"""Values that the last look-up found, said by name ("I like Dumbo") or by place ("the second one")."""

from onrecord.language.filling.sheet import Sheet
from onrecord.language.passage import words_of
from onrecord.language.slots import SHORT_TEXT


def fill_from_results(sheet: Sheet) -> None:
    if sheet.scene.found and not sheet.lexicon.runs_unseen:
        _by_name(sheet)
        _by_place(sheet)


def _by_name(sheet: Sheet) -> None:
    passage = sheet.passage
    words = [(at, word) for at, _ in passage.free() for word in words_of(passage.written(at))]
    said = [word for _, word in words]
    slots = {slot.path: slot for slot in sheet.lexicon.slots}
    texts = [
        (field, value) for row in sheet.scene.found for field, value in row.items() if isinstance(value, str)
    ]
    for field, value in sorted(set(texts), key=lambda each: (-len(each[1]), each)):
        name, slot = words_of(value), slots.get((field,))
        start = next((at for at in range(len(said)) if name and said[at : at + len(name)] == name), None)
        if start is None or (slot and slot.kind not in SHORT_TEXT):
            continue
        span = range(words[start][0], words[start + len(name) - 1][0] + 1)
        if not passage.placed.isdisjoint(span) or any(
            passage.tokens[at].found for at in span[: len(span) == 1]
        ):
            continue
        # Even with no slot for it, the name of what was found is no value of another kind.
        sheet.results.update(span)
        if slot:
            sheet.put(slot, value, span)


def _by_place(sheet: Sheet) -> None:
    passage, rows = sheet.passage, sheet.scene.found
    for index, token in list(passage.free()) if len(rows) > 1 else ():
        place = token.found.value if token.found and token.found.kind == "ordinal" else 0
        is_a_pick = (
            passage.word(index + 1) == "one"
            or token.word.endswith(" one")
            or sheet.knows_as_defined(index + 1)
        )
        if is_a_pick and 0 < abs(place) <= len(rows):
            for slot in sheet.lexicon.slots:
                if slot.required and (value := slot.value_in(rows[place - (place > 0)])) is not None:
                    sheet.put(slot, value, [index])
