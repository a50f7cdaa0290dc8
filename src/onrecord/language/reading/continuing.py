"""How a clause relates to the request before it: completes it, corrects it, or repeats it for another case."""

from dataclasses import replace
from decimal import Decimal

from onrecord.language.filling import Attempt, Earlier
from onrecord.language.reading.clauses import Clause
from onrecord.language.reading.request import Request
from onrecord.language.slots import Slot


def is_a_continuation(onward: Attempt, fresh: list[Attempt], clause: Clause) -> bool:
    """`onward` reads the clause as more of the earlier request, and `fresh` as a request of its own."""
    if not (onward.filled or onward.doubted or onward.described or onward.targets):
        return False
    if fresh and fresh[0].lexicon is onward.lexicon:
        return clause.mood != "statement" or not onward.left_over or bool(onward.labelled) or clause.corrects
    if (
        fresh
        and fresh[0].is_named
        and not onward.is_named
        and (onward.left_over or clause.mood != "fragment")
    ):
        return False
    if onward.described and not onward.gives_something:
        return clause.mood != "statement" and not (fresh and fresh[0].is_hinted and not fresh[0].left_over)
    if not onward.left_over:
        return True
    if fresh and len(fresh[0].left_over) <= len(onward.left_over):
        return False
    return bool(onward.labelled) or (bool(onward.filled) and clause.corrects)


def within_message(earlier: Request, onward: Attempt, clause: Clause) -> Request | None:
    """Folds the clause into the earlier request, or returns the further request that it makes."""
    before = earlier.attempt
    moved = any(before.targets.get(name, target) != target for name, target in onward.targets.items())
    overlap = [slot for slot in onward.filled if slot in before.filled and not slot.argument.many]
    if clause.corrects or not (moved or overlap):
        earlier.absorb(onward, corrects=clause.corrects)
        return None
    if (
        not moved
        and not (onward.is_named and clause.mood == "request")
        and (onward.lexicon.runs_unseen or not clause.adds)
    ):
        # Two values for one slot, and no word that says which stands.
        clashing = frozenset(slot for slot in overlap if before.filled[slot] != onward.filled[slot])
        kept = {slot: value for slot, value in onward.filled.items() if slot not in clashing}
        earlier.absorb(replace(onward, filled=kept, doubted=onward.doubted | clashing), corrects=True)
        return None
    # What is elided is taken from the request before: "10 to savings and 20 to the holiday fund".
    whole = onward if clause.mood == "request" and onward.is_named else before.merged(onward)
    if not before.filled and not before.doubted and clause.mood == "fragment":
        earlier.attempt = replace(before, filled=onward.filled)
    further = Request(whole, clause, supposed=earlier.supposed)
    further.check_words(onward)
    return further


def across_turns(earlier: Earlier, onward: Attempt, clause: Clause) -> Request:
    """A correction of the waiting act, unless the clause asks for the same again on another case."""
    moved = earlier.case is not None and onward.target not in (None, earlier.case.id)
    is_further = moved and not clause.corrects and (clause.adds or onward.is_named or bool(onward.filled))
    if clause.adds and any(slot.argument.many for slot in onward.described):
        onward = replace(
            onward, described={slot: each for slot, each in onward.described.items() if slot.argument.many}
        )
    if is_further:
        held = {
            slot: value
            for slot in onward.lexicon.slots
            if (value := slot.value_in(earlier.values)) is not None
        }
        request = Request(
            replace(onward, filled=onward.filled or (held if clause.mood == "fragment" else {})), clause
        )
    else:
        request = Request(
            _joined_to_a_fragment(earlier, onward, clause),
            clause,
            corrects=earlier,
            adds=clause.adds and not clause.corrects,
        )
    request.check_words(onward)
    return request


def _joined_to_a_fragment(earlier: Earlier, onward: Attempt, clause: Clause) -> Attempt:
    """ "Twenty", then "five": words are joined, and the card shows the result. Digits are asked about."""
    if clause.corrects or len(clause.words) != 1 or len(onward.filled) != 1:
        return onward
    [(slot, value)] = onward.filled.items()
    held, said = _number(slot, slot.value_in(earlier.values)), _number(slot, value)
    if held is None or said is None or held < 20 or not 0 < said < _room_after(held):
        return onward
    if clause.words[0][0].isdigit() or onward.lexicon.runs_unseen:
        return replace(onward, filled={})
    return replace(onward, filled={slot: held + said})


def _number(slot: Slot, value: object) -> Decimal | None:
    number = getattr(value, "amount", value)
    return (
        Decimal(str(number)) if slot.kind == "number" and isinstance(number, int | float | Decimal) else None
    )


def _room_after(number: Decimal) -> int:
    return next((room for room in (1000, 100, 10) if number % room == 0), 0)
