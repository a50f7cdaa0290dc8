"""A text as the guard reads it: sentences, each with its words, statements and figures."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from onrecord.reply.guard.clauses import Clause, split_clauses
from onrecord.reply.guard.figures import Figure, find_figures
from onrecord.reply.guard.statements import Statement, find_statements
from onrecord.reply.guard.verdict import Code, Problem
from onrecord.reply.guard.words import Word, read_words, tags_in
from onrecord.text.sentences import split_sentences
from onrecord.text.setting import Setting

_BULLET = re.compile(r"^[ \t]*(?:#+ )?(?:\*\*)?(?:\d\d?[.)]|[-*•])(?=\s)", re.MULTILINE)
_QUESTION = re.compile(r"\?[\W_]*$")


@dataclass(frozen=True, slots=True)
class Sense:
    """What one sentence says. Offsets count from its start."""

    words: Sequence[Word]
    tags: Set[str]
    clauses: Sequence[Clause]
    statements: Sequence[Statement]
    figures: Sequence[Figure]
    is_question: bool
    is_readable: bool


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence where it stands. `is_item` says that it is part of a list."""

    start: int
    text: str
    says: Sense
    is_item: bool

    def problem(self, code: Code, span: tuple[int, int] | None, reason: str) -> Problem:
        start, end = span or (0, len(self.text))
        return Problem(
            code=code, sentence=self.text, span=(self.start + start, self.start + end), reason=reason
        )

    def figures_in(self, words: Sequence[Word]) -> list[Figure]:
        return [
            figure
            for figure in self.says.figures
            if any(word.start < figure.end and figure.start < word.end for word in words)
        ]


def read(text: str, setting: Setting, original: str | None = None) -> list[Line]:
    """`original` is the text before parts of it were blanked out, and is what a problem quotes."""
    items = {match.start() for match in _BULLET.finditer(text)}
    plain = _BULLET.sub(lambda match: " " * len(match[0]), text)
    return [
        Line(
            each.start,
            (original or text)[each.start : each.end],
            _understand(each.text, setting),
            text.rfind("\n", 0, each.start) + 1 in items,
        )
        for each in split_sentences(plain, setting.locale)
    ]


@lru_cache(maxsize=2048)
def _understand(sentence: str, setting: Setting) -> Sense:
    lexicon, words, is_readable = read_words(sentence, setting.locale)
    is_question = bool(_QUESTION.search(sentence[-12:]))
    clauses = split_clauses(words, is_question=is_question)
    if not setting.locale.startswith(lexicon.speech.code):
        figures = _in_either(sentence, setting, Setting(setting.now, lexicon.speech.code))
    else:
        figures = find_figures(sentence, setting)
    statements = find_statements(clauses, lexicon.speech)
    return Sense(words, tags_in(words), clauses, statements, figures, is_question, is_readable)


def _in_either(sentence: str, expected: Setting, found: Setting) -> list[Figure]:
    """An app's untranslated sentence still has its values in the conversation's format."""
    rivals = (find_figures(sentence, expected), find_figures(sentence, found))
    return max(rivals, key=lambda figures: sum(figure.end - figure.start for figure in figures))
