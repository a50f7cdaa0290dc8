"""Dates, times and datetimes, in the user's zone. An hour that could be morning or evening is not guessed unseen."""

from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from onrecord.language import english
from onrecord.language.filling.sheet import DOUBTFUL, MOST_VALUES, Offer, Sheet
from onrecord.language.slots import MOMENTS, Slot
from onrecord.records.fields import leaves
from onrecord.text.values import Found, find_dates, find_times

_BRIEF = 4
_MIDDLE_OF_THE_DAY = time(14, 30)


def fill_moments(sheet: Sheet) -> None:
    said = [(at, token.found) for at, token in sheet.passage.free() if token.found]
    if len(said) > MOST_VALUES:
        return
    # In a sentence, "now" is nearly always only impatience or "for now".
    sheet.passage.place(
        at for at, _ in said if sheet.passage.words[at] == "now" and len(sheet.passage) > _BRIEF
    )
    said = [(at, found) for at, found in said if at not in sheet.passage.placed]
    values = [(at, _as_an_hour(sheet, found)) for at, found in said]
    sheet.offer_values(("date", "datetime"), _day)
    # One datetime may fill both a date and a time, so it is offered again although it is placed.
    clocks = [(at, found) for at, found in values if found.kind in ("time", "datetime")]
    sheet.assign([Offer(range(at, at + 1), dict(_clock(sheet, at, found))) for at, found in clocks])
    _join_day_and_clock(sheet, values)
    passage = sheet.passage
    passage.place(
        [
            at - 1
            for at, _ in values
            if at in passage.placed and passage.word(at - 1) in english.BEFORE_A_MOMENT
        ]
    )


def _as_an_hour(sheet: Sheet, found: Found[Any]) -> Found[Any]:
    """The 3 of "make it 3" is a time, to an operation that has a time and counts nothing."""
    if (
        found.kind != "number"
        or sheet.open_slots(["number", "duration"])
        or not sheet.open_slots(["time", "datetime"])
    ):
        return found
    said = sheet.passage.source[found.start : found.end]
    return next(iter(find_times(said, sheet.scene.setting, expected=True) if len(said) < 7 else ()), found)


def _day(sheet: Sheet, index: int, found: Found[Any]) -> Iterator[tuple[Slot, Any]]:
    for slot in sheet.open_slots(["date"]):
        day = found if found.kind == "date" else _part(sheet, index, "date")
        yield slot, DOUBTFUL if day is None or day.doubt else _as_declared(slot, day.value)
    for slot in sheet.open_slots(["datetime"]) if found.kind == "datetime" else ():
        yield slot, _settled(sheet, slot, found)


def _clock(sheet: Sheet, index: int, found: Found[Any]) -> Iterator[tuple[Slot, Any]]:
    for slot in sheet.open_slots(["time"]):
        clock = found if found.kind == "time" else _part(sheet, index, "time")
        yield slot, _as_declared(slot, _settled(sheet, slot, clock)) if clock else DOUBTFUL


def _part(sheet: Sheet, index: int, kind: str) -> Found[Any] | None:
    find = find_dates if kind == "date" else find_times
    words = sheet.passage.quote(range(max(0, index - 1), index + 1))
    return next(reversed(find(words, sheet.scene.setting, expected=True)), None)


def _join_day_and_clock(sheet: Sheet, values: list[tuple[int, Found[Any]]]) -> None:
    """A datetime said in two places, or half of one where the act or the record has the other half."""
    halves = {
        found.kind: (at, found)
        for at, found in values
        if at not in sheet.passage.placed and found.kind in MOMENTS
    }
    slots = sheet.open_slots(["datetime"])
    said = [at for at, found in values if at not in sheet.passage.placed and found.kind in MOMENTS]
    if len(slots) != 1 or not halves or "datetime" in halves:
        return
    [slot] = slots
    zone = sheet.scene.setting.now.tzinfo
    standing = sheet.held(slot) or (None if sheet.asked or "date" in halves else _on_record(sheet))
    known = standing.astimezone(zone) if isinstance(standing, datetime) and standing.tzinfo else standing
    day = known and known.date()
    clock = known and known.time()
    if "date" in halves:
        day = None if halves["date"][1].doubt else halves["date"][1].value
    if "time" in halves:
        clock = _settled(sheet, slot, halves["time"][1])
    if len(said) != len(halves):
        sheet.put(slot, DOUBTFUL, said)
    elif isinstance(day, date) and isinstance(clock, time):
        sheet.put(slot, datetime.combine(day, clock, zone), said)
    else:
        # The engine keeps one half, and asks for the other.
        half = day if "date" in halves else clock
        sheet.put(slot, half if isinstance(half, date | time) and not known else DOUBTFUL, said)


def _on_record(sheet: Sheet) -> datetime | None:
    if sheet.lexicon.runs_unseen or not (case := sheet.case_in_hand()):
        return None
    moments = [value for _, value in leaves(case.record) if isinstance(value, datetime)]
    return moments[0] if len(moments) == 1 else None


def _settled(sheet: Sheet, slot: Slot, found: Found[Any]) -> Any:
    """Morning or evening: the slot's limits may tell. If a card will show it, so may the talk so far."""
    if not found.doubt:
        return found.value
    readings = [found.value, *found.others]
    if (
        len({each.date() if isinstance(each, datetime) else None for each in readings}) > 1
        or not found.others
    ):
        return DOUBTFUL
    allowed = [each for each in readings if slot.accepts(each)]
    if len(allowed) == 1:
        return allowed[0]
    held = sheet.held(slot)
    # "11:30" for an act that is under way is hardly near midnight.
    is_exact = sheet.earlier is not None and ":" in sheet.passage.source[found.start : found.end]
    if sheet.lexicon.runs_unseen or not (
        isinstance(held, time | datetime) or slot is sheet.asked or is_exact
    ):
        return DOUBTFUL
    near = held if isinstance(held, time | datetime) else _MIDDLE_OF_THE_DAY
    return min(readings, key=lambda each: abs(each.hour * 60 + each.minute - near.hour * 60 - near.minute))


def _as_declared(slot: Slot, value: Any) -> Any:
    if slot.argument.type is not str or value is DOUBTFUL:
        return value
    return value.isoformat("minutes") if isinstance(value, time) else value.isoformat()
