"""One language's words for answering a card, made ready for look-up."""

import re
from functools import cache

from onrecord.text.languages import Language, language_of
from onrecord.text.phrasebook import Entry, Phrasebook
from onrecord.text.tokens import tokenize

# Any other mark is unaccounted for: a question mark, quotes, brackets, a sad face.
PAUSES = frozenset(".,!;-–—¡")


def tag_of(word: str, entry: Entry | None) -> str:
    return entry.tag if entry else "pause" if word in PAUSES else "unknown"


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.answers = Phrasebook(language.answers)
        self.questions = Phrasebook(language.questions)
        self._traps = re.compile(rf"\b(?:{'|'.join(language.traps)})(?!\w)")

    def has_trap(self, answer: str) -> bool:
        return self._traps.search(" ".join(answer.lower().replace("’", "'").split())) is not None

    def without_opening(self, question: str) -> str:
        """A card's question from its verb on: "Shall I" is nothing that an answer repeats."""
        tokens = list(tokenize(question))
        words = [token.word for token in tokens]
        index = 0
        while index < len(words):
            sizes = [len(entry.words) for entry in self.questions.at(words, index) if entry.tag == "asking"]
            if not sizes and words[index] not in ".,:¿":
                break
            index += max(sizes, default=1)
        return question[tokens[index].start :] if index < len(words) else ""

    def stem(self, word: str) -> str:
        for ending in self.language.endings:
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                return word.removesuffix(ending)
        return word


_wording = cache(Wording)


def wording_of(locale: str) -> Wording:
    return _wording(language_of(locale))
