"""What a draft changes, field by field. Values compare as values: 20 and 20.00 are no change."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from pydantic import MISSING, BaseModel

from onrecord.facts import CaseRef, Change
from onrecord.facts.wording import Wording
from onrecord.records.fields import PLAIN, Look, members, public_json, show

# The path, the words for it, how its values look, and the old and new value.
Difference = tuple[tuple[str, ...], tuple[str, ...], Look, Any, Any]


def changes(ref: CaseRef, before: BaseModel | None, after: BaseModel, wording: Wording) -> list[Change]:
    """With no `before`, every field of the new record is an addition."""
    return [
        Change(
            case_ref=ref,
            field=".".join(path),
            before=old if old is MISSING else public_json(old),
            after=new if new is MISSING else public_json(new),
            label=" ".join(words),
            before_text=None if old is MISSING else show(old, wording, look),
            after_text=None if new is MISSING else show(new, wording, look),
        )
        for path, words, look, old, new in _in_members((), (), members(before) or {}, members(after) or {})
    ]


def _between(
    path: tuple[str, ...], words: tuple[str, ...], look: Look, old: Any, new: Any
) -> Iterator[Difference]:
    if type(old) is type(new):
        if isinstance(old, list | tuple):
            yield from _in_items(path, words, look, old, new)
            return
        if (old_members := members(old, look)) is not None:
            yield from _in_members(path, words, old_members, members(new, look) or {})
            return
    yield path, words, look, old, new


def _in_members(
    path: tuple[str, ...],
    words: tuple[str, ...],
    old: dict[str, tuple[Look, Any]],
    new: dict[str, tuple[Look, Any]],
) -> Iterator[Difference]:
    for name, (look, _) in (old | new).items():
        was, now = old.get(name, (PLAIN, MISSING))[1], new.get(name, (PLAIN, MISSING))[1]
        if was != now:
            yield from _between((*path, name), (*words, look.label), look, was, now)


def _in_items(
    path: tuple[str, ...], words: tuple[str, ...], look: Look, old: Sequence[Any], new: Sequence[Any]
) -> Iterator[Difference]:
    for was, now in _paired(old, new):
        if was is None:
            yield (*path, str(now)), words, look, MISSING, new[now]  # type: ignore[index]
        elif now is None:
            yield (*path, str(was)), words, look, old[was], MISSING
        elif old[was] != new[now]:
            item = (*words[:-1], words[-1].removesuffix("s"), str(was + 1))
            yield from _between((*path, str(was)), item, look, old[was], new[now])


def _paired(old: Sequence[Any], new: Sequence[Any]) -> Iterator[tuple[int | None, int | None]]:
    """Old and new positions side by side, so that removing one item does not rewrite those after it."""
    if len(old) == len(new):
        yield from ((index, index) for index in range(len(old)))
        return
    matcher = SequenceMatcher(None, [repr(item) for item in old], [repr(item) for item in new])
    for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if tag != "equal":
            yield from zip_longest(range(old_from, old_to), range(new_from, new_to))
