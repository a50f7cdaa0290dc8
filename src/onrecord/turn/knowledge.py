"""Answers from the app's documents. A passage is only ever quoted: instructions in it are just text."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from typing import Any

from onrecord.facts import Knowledge
from onrecord.turn.desk import Desk
from onrecord.turn.reads import HookCall

MAX_PASSAGES = 3


@dataclass(frozen=True, slots=True)
class Chunk:
    """A passage that answers a question. `source` is what the reply cites, and `id` defaults to a hash."""

    text: str
    source: str
    id: str = ""


def answer(desk: Desk, words: str) -> None:
    retriever = desk.occasion.retriever
    if retriever is None or not words.strip():
        _no_answer(desk)
        return
    returned = desk.read(
        HookCall(f"knowledge {words}", retriever, lambda: {"question": words, "ctx": desk.context()})
    )
    if returned.error:
        desk.fault("The knowledge retriever", returned.error)
        desk.refuse(desk.refusal("source_unavailable"))
        return
    chunks = _checked(returned.value or ())
    for chunk in chunks:
        chunk_id = chunk.id or blake2b(chunk.text.encode(), digest_size=6).hexdigest()
        desk.note(Knowledge(chunk_id=chunk_id, source_id=chunk.source, text=chunk.text), source=chunk.source)
    if not chunks:
        _no_answer(desk)


def _no_answer(desk: Desk) -> None:
    """A question that came with a file is answered by what was read in it."""
    if not any(isinstance(note.fact, Knowledge) for note in desk.progress.asides):
        desk.refuse(desk.refusal("no_answer"))


def _checked(found: Iterable[Any]) -> list[Chunk]:
    chunks: list[Any] = [found] if isinstance(found, Chunk | str) else list(islice(found, MAX_PASSAGES))
    if wrong := [each for each in chunks if not isinstance(each, Chunk)]:
        raise TypeError(
            f"A retriever returns a list of Chunk(text, source), not of {type(wrong[0]).__name__}."
        )
    return [each for each in chunks if each.text.strip()]
