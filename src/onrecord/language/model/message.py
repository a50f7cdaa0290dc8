"""The user's message as code sees it, to hold a model's claims against. A span is a range of characters."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

from onrecord.language.moods import Mood, mood_of
from onrecord.language.passage import Passage, Token, read_passage
from onrecord.language.scene import Scene
from onrecord.language.vocabulary import Lexicon, vocabulary_of
from onrecord.text.sentences import split_sentences
from onrecord.text.tokens import tokenize
from onrecord.text.values import Found, find_values

Finder = Callable[..., Sequence[Found[Any]]]

_JOINS = frozenset({",", "and", "but", "then"})
# Models tidy what they quote. A quote with less than this share of its words in the message is invented.
_FAITHFUL = 0.7


@dataclass(frozen=True, slots=True)
class Clause:
    passage: Passage
    mood: Mood
    sentence_mood: Mood

    @property
    def span(self) -> range:
        return range(self.passage.tokens[0].start, self.passage.tokens[-1].end)


class Message:
    def __init__(self, text: str, scene: Scene) -> None:
        self.text, self.scene = text, scene
        self.passage = read_passage(text, find_values(text, scene.setting), scene.cases)
        self.earlier = [words for words, _ in reversed(scene.history)]
        self._found: dict[tuple[Finder, str, bool], Sequence[Found[Any]]] = {}

    def at(self, span: range) -> str:
        return self.text[span.start : span.stop]

    def found(self, find: Finder, text: str, *, expected: bool = False) -> Sequence[Found[Any]]:
        """Each text is read once for each kind, however many values a model gives."""
        if (key := (find, text, expected)) not in self._found:
            self._found[key] = find(text, self.scene.setting, expected=expected)
        return self._found[key]

    def locate(self, quote: str, taken: Iterable[range] = ()) -> range | None:
        """Where a quote is: for words that were said twice, the first place that is not `taken`."""
        if exact := list(occurrences(quote, self.text)):
            return next((span for span in exact if span not in taken), exact[0])
        tokens = [token for token in tokenize(self.text) if token.kind != "mark"]
        quoted = [token.word for token in tokenize(quote[: 2 * len(self.text)]) if token.kind != "mark"]
        matcher = SequenceMatcher(None, [token.word for token in tokens], quoted)
        *blocks, _ = matcher.get_matching_blocks()
        if not blocks or sum(block.size for block in blocks) < _FAITHFUL * len(quoted):
            return None
        return range(tokens[blocks[0].a].start, tokens[blocks[-1].a + blocks[-1].size - 1].end)

    @cached_property
    def lexicons(self) -> dict[str, Lexicon]:
        """The words that point at each operation."""
        registry = self.scene.registry
        return {name: vocabulary_of(registry).lexicon_of(each) for name, each in registry.signatures.items()}

    @cached_property
    def clauses(self) -> list[Clause]:
        verbs = vocabulary_of(self.scene.registry).verbs
        ends = {sentence.end for sentence in split_sentences(self.text, self.scene.setting.locale)}
        found = []
        for sentence in _cut(self.passage, {";"}, ends):
            sentence_mood = mood_of(sentence, verbs)
            found += [Clause(each, mood_of(each, verbs), sentence_mood) for each in _cut(sentence, _JOINS)]
        return found


def occurrences(words: str, text: str) -> Iterator[range]:
    """Where the text has these words, whatever their case and spacing. Part of a word or an id is no match."""
    if not words.strip() or len(words) > 2 * len(text):
        return
    spelled = r"\s+".join(map(re.escape, words.split()))
    pattern = rf"(?<![A-Za-z0-9])(?<!\d[-.,/:])(?<!\w[-@]){spelled}(?![A-Za-z0-9]|[-.,/:]\d|@\w)"
    yield from (range(*match.span()) for match in re.finditer(pattern, text, re.IGNORECASE))


def overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def is_within(token: Token, spans: Iterable[range]) -> bool:
    return any(overlap(range(token.start, token.end), span) for span in spans)


def _cut(passage: Passage, joins: Iterable[str], ends: Iterable[int] = ()) -> Iterator[Passage]:
    start = 0
    for index, token in enumerate(passage.tokens):
        is_join = token.word in joins
        if is_join or token.end in ends or index == len(passage) - 1:
            if part := range(start, index + (not is_join)):
                yield passage.part(part)
            start = index + 1
