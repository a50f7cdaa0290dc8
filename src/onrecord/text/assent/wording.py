"""One language's words for answering a card, made ready for look-up."""

import re
from functools import cache

from onrecord.text.languages import Language, language_of
from onrecord.text.phrasebook import Entry, Phrasebook

# Any other mark is unaccounted for: a question mark, quotes, brackets, a sad face.
PAUSES = frozenset(".,!;-–—¡")


def tag_of(word: str, entry: Entry | None) -> str:
    return entry.tag if entry else "pause" if word in PAUSES else "unknown"


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.answers = Phrasebook(language.answers)
        self.questions = Phrasebook(language.questions)
        self._traps = re.compile(rf"\b(?:{'|'.join(map(re.escape, language.traps))})\b")

    def has_trap(self, answer: str) -> bool:
        return self._traps.search(" ".join(answer.lower().replace("’", "'").split())) is not None

    def stem(self, word: str) -> str:
        for ending in self.language.endings:
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                return word.removesuffix(ending)
        return word


_wording = cache(Wording)


def wording_of(locale: str) -> Wording:
    return _wording(language_of(locale))
