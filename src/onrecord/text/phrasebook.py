"""Looks up listed phrases in a run of words. It is exact, apart from case and accents."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from onrecord.text.tokens import tokenize

# Under each tag: phrases separated by commas, or a mapping from such phrases to what they mean.
# Braces hold alternatives, one of which may be empty: "what {i|we} {really|} want" is four phrases.
Listing = Mapping[str, str | Mapping[str, Any]]

_PLAIN = re.compile(r"[a-z\s]*")
_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


class Entry(NamedTuple):
    words: tuple[str, ...]
    tag: str
    value: Any


class Phrasebook:
    def __init__(self, *listings: Listing) -> None:
        # Every opening of a phrase is a key, so a look-up stops at the first word that leads nowhere.
        self._entries: dict[tuple[str, ...], list[Entry]] = {}
        for listing in listings:
            for tag, listed in listing.items():
                meanings = {listed: None} if isinstance(listed, str) else listed
                for phrases, value in meanings.items():
                    for words in (each for phrase in phrases.split(",") for each in _spell_out(phrase)):
                        self._add(Entry(words, tag, value))

    def _add(self, entry: Entry) -> None:
        for size in range(len(entry.words), 0, -1):
            if entry.words[:size] in self._entries:
                break
            self._entries[entry.words[:size]] = []
        if entry.words:
            self._entries[entry.words].append(entry)

    def at(self, words: Sequence[str], index: int) -> list[Entry]:
        """The phrases that start at `index`: longest first, then in the order listed."""
        found: list[Entry] = []
        for after in range(index + 1, len(words) + 1):
            entries = self._entries.get(tuple(words[index:after]))
            if entries is None:
                break
            found[:0] = entries
        return found

    def longest(self, words: Sequence[str], index: int) -> Entry | None:
        """The longest phrase, unless it strands the end of another: "that / will work", not "that will"."""
        entries = self.at(words, index)
        if len(entries) < 2 or self.at(words, end := index + len(entries[0].words)):
            return entries[0] if entries else None
        for entry in entries[1:]:
            after = index + len(entry.words)
            if any(after + len(following.words) > end for following in self.at(words, after)):
                return entry
        return entries[0]

    def scan(self, words: Sequence[str]) -> Iterator[tuple[int, Entry | None]]:
        """Cuts `words` into longest phrases from the left; a word that starts none comes with `None`."""
        index = 0
        while index < len(words):
            entry = self.longest(words, index)
            yield index, entry
            index += len(entry.words) if entry else 1

    def tags(self, word: str) -> set[str]:
        return {entry.tag for entry in self.at((word,), 0)}


def _spell_out(phrase: str) -> list[tuple[str, ...]]:
    spellings = [""]
    for index, part in enumerate(_ALTERNATIVES.split(phrase)):
        choices = part.split("|") if index % 2 else [part]
        spellings = [start + choice for start in spellings for choice in choices]
    # Most phrases need no tokenizer, and thousands are read when the first message arrives.
    return [
        tuple(each.split() if _PLAIN.fullmatch(each) else (token.word for token in tokenize(each)))
        for each in spellings
    ]
