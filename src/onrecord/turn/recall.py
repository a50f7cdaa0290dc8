"""What a look-up was asked and what it found, so that "book it" and "what about Friday?" need not say it again.

A recalled value is a guess, so an act that takes one always gets a card.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from onrecord.records.fields import members
from onrecord.records.registry import Signature
from onrecord.turn.attempt import MAX_OPTIONS, Attempt
from onrecord.turn.desk import Desk
from onrecord.turn.intake import plain_values
from onrecord.turn.state import LookedUp, Request


def remember(attempt: Attempt, result: object) -> None:
    """Of a result's rows, only the fields that some operation requires are kept."""
    state, signatures = attempt.desk.state, attempt.desk.registry.signatures.values()
    required = {name for each in signatures for name, argument in each.arguments.items() if argument.required}
    rows = result[:MAX_OPTIONS] if isinstance(result, list | tuple) else [result]
    found = [
        plain_values({name: value for name, (_, value) in (members(row) or {}).items() if name in required})
        for row in rows
    ]
    if attempt.signature.arguments or any(found):
        values = (state.looked_up.values if state.looked_up else {}) | attempt.request.arguments
        state.looked_up = LookedUp(attempt.signature.name, values, [row for row in found if row])


def laid_under(desk: Desk, request: Request, signature: Signature | None) -> Request:
    """A new request from the user's words, with what it leaves unsaid taken from the last look-up."""
    last = desk.state.looked_up
    # A flow's slots are its own memory, and an act that was submitted says all that it means.
    is_from_talk = desk.progress.words or desk.writes.cards
    if last is None or signature is None or signature.operation.role or desk.stack or not is_from_talk:
        return request
    known = last.values | (_agreed(last.found, request.arguments) if last.operation != signature.name else {})
    recalled = {
        name: value
        for name, value in known.items()
        if name in signature.arguments
        and name not in request.arguments
        and (signature.arguments[name].required or name in last.values)
    }
    guessed = bool(recalled) and signature.operation.changes
    return replace(request, arguments=recalled | request.arguments, wants_card=request.wants_card or guessed)


def _agreed(rows: list[dict[str, Any]], given: Mapping[str, Any]) -> dict[str, Any]:
    """The values shared by the rows that fit best what the user said."""
    fit = [sum(given.get(name) == value for name, value in row.items()) for row in rows]
    best = [row for row, count in zip(rows, fit, strict=True) if count == max(fit)]
    return {
        name: value
        for row in best[:1]
        for name, value in row.items()
        if all(r.get(name) == value for r in best)
    }
