"""A model's names and values as the arguments of one operation. What cannot be traced is left out, to be asked for."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from onrecord.language.model.answer import MOST_VALUES, Pair
from onrecord.language.model.tracing import Sources, Traced, as_members
from onrecord.records.arguments import NUMBERS, Argument
from onrecord.turn.moves import Described


def traced_arguments(
    pairs: Sequence[Pair], arguments: Mapping[str, Argument], sources: Sources, listed: Sequence[str] = ()
) -> dict[str, Traced]:
    """`listed` names the arguments whose options only the engine knows."""
    found = {}
    for name, argument in arguments.items():
        given = [pair.value for pair in pairs if pair.name == name]
        if argument.parts and name not in listed:
            traced = _model(argument, [*_parts_in(name, pairs)], sources)
        elif given:
            traced = _whole(argument, given, sources, is_listed=name in listed)
        else:
            continue
        if traced:
            found[name] = traced
    return found


def _whole(
    argument: Argument, given: list[str | None], sources: Sources, *, is_listed: bool
) -> Traced | None:
    if given[-1] is None:
        with suppress(ValueError, TypeError):
            return Traced(argument.adapter.validate_python(None))
        return None
    items = [item for each in given if each for item in _items(each)] if argument.many else given[-1:]
    read = _option if is_listed and argument.type not in NUMBERS else _plain
    traced = [each for item in items[:MOST_VALUES] if item and (each := read(argument, item, sources))]
    # Half a list would pass for the whole of it.
    if not traced or len(traced) != len(items):
        return None
    if not argument.many:
        return traced[0]
    return Traced([each.value for each in traced], tuple(span for each in traced for span in each.spans))


def _plain(argument: Argument, given: str, sources: Sources) -> Traced | None:
    return sources.trace(argument, given)


def _option(argument: Argument, given: str, sources: Sources) -> Traced:
    """The engine picks among its own options by these words, and asks if they single out none."""
    traced = sources.trace(argument, given)
    if traced and not isinstance(traced.value, str):
        return traced
    if traced:
        return replace(traced, value=Described(traced.value), exact=False)
    cards = (each.card for each in sources.message.scene.waiting if each.card)
    shown = any(option.label == given for card in cards for option in card.options)
    return Traced(Described(given if shown else sources.message.at(sources.span)))


def _model(argument: Argument, pairs: list[Pair], sources: Sources) -> Traced | None:
    parts = {part.name: part for part in argument.parts if not part.look.internal}
    found = traced_arguments(pairs, parts, sources)
    spans = tuple(span for each in found.values() for span in each.spans)
    return Traced({name: each.value for name, each in found.items()}, spans) if found else None


def _parts_in(name: str, pairs: Sequence[Pair]) -> Iterator[Pair]:
    """A model's fields come as "address.city", or together as a JSON object."""
    for pair in pairs:
        whole, _, part = pair.name.partition(".")
        if whole == name and part:
            yield Pair(name=part, value=pair.value)
        elif whole == name and isinstance(members := as_members(pair.value or ""), dict):
            yield from (Pair(name=key, value=value) for key, value in members.items())


def _items(given: str) -> list[str | None]:
    members = as_members(given)
    if not isinstance(members, list):
        return [given]
    return [item if isinstance(item, str) else json.dumps(item) for item in members]
