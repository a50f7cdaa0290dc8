"""One language's words for answering a card, made ready for look-up."""

import re
from functools import cache, cached_property

from onrecord.text.assent.slips import Slips
from onrecord.text.languages import Language, language_of
from onrecord.text.phrasebook import Entry, Phrasebook
from onrecord.text.tokens import Token, tokenize

# Any other mark is unaccounted for: a question mark, quotes, brackets, a sad face.
PAUSES = frozenset(".,!;-–—¡")
_WORD = re.compile(r"\w+")


def tag_of(word: str, entry: Entry | None) -> str:
    return entry.tag if entry else "pause" if word in PAUSES else "unknown"


class Wording:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.answers = Phrasebook(language.answers)
        self._slips = Slips(language.easily_mistyped.split())
        self._traps = re.compile(rf"\b(?:{'|'.join(language.traps)})(?!\w)")

    @cached_property
    def questions(self) -> Phrasebook:
        return Phrasebook(self.language.questions)

    def tokens(self, text: str) -> list[Token]:
        """The text's tokens, with slips put right. A listed word is never a slip."""
        return [Token(start, end, self._meant_by(word), kind) for start, end, word, kind in tokenize(text)]

    def _meant_by(self, word: str) -> str:
        return word if self.answers.tags(word) else self._slips.meant_by(word)

    def has_trap(self, answer: str) -> bool:
        mended = _WORD.sub(lambda word: self._meant_by(word[0]), answer.lower().replace("’", "'"))
        return self._traps.search(" ".join(mended.split())) is not None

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
