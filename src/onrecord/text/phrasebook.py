"""Looks up listed phrases in a run of words. It is exact, apart from case and accents."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from onrecord.text.tokens import tokenize

# Under each tag: phrases separated by commas, or a mapping from such phrases to what they mean.
Listing = Mapping[str, str | Mapping[str, Any]]


class Entry(NamedTuple):
    words: tuple[str, ...]
    tag: str
    value: Any


class Phrasebook:
    def __init__(self, *listings: Listing) -> None:
        self._by_first_word: dict[str, list[Entry]] = {}
        for listing in listings:
            for tag, listed in listing.items():
                meanings = {listed: None} if isinstance(listed, str) else listed
                for phrases, value in meanings.items():
                    self._add(phrases, tag, value)
        for entries in self._by_first_word.values():
            entries.sort(key=lambda entry: -len(entry.words))

    def _add(self, phrases: str, tag: str, value: Any) -> None:
        for phrase in phrases.split(","):
            if words := tuple(token.word for token in tokenize(phrase)):
                self._by_first_word.setdefault(words[0], []).append(Entry(words, tag, value))

    def at(self, words: Sequence[str], index: int) -> Iterator[Entry]:
        """The phrases that start at `index`: longest first, then in the order listed."""
        for entry in self._by_first_word.get(words[index], ()):
            size = len(entry.words)
            if size == 1 or tuple(words[index : index + size]) == entry.words:
                yield entry

    def longest(self, words: Sequence[str], index: int) -> Entry | None:
        return next(self.at(words, index), None)

    def scan(self, words: Sequence[str]) -> Iterator[tuple[int, Entry | None]]:
        """Cuts `words` into longest phrases from the left; a word that starts none comes with `None`."""
        index = 0
        while index < len(words):
            entry = self.longest(words, index)
            yield index, entry
            index += len(entry.words) if entry else 1

    def tags(self, word: str) -> set[str]:
        return {entry.tag for entry in self.at((word,), 0)}
