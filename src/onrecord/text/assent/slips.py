"""Mends slips of the thumb in a few listed words of agreement: "corect", "prefect", "yesss".

Only a held key, a swap or a lost letter is mended, and never at the start of a word. A wrong letter is not,
since it makes other words: "sounds" and "pounds", "right" and "eight".
"""

import re
from collections.abc import Iterable, Iterator

_HELD_KEY = re.compile(r"(.)\1+")
_SHORTEST_WITH_LOST_LETTER = 5


class Slips:
    def __init__(self, words: Iterable[str]) -> None:
        self._meant = {_released(slip): word for word in words for slip in _slips_of(word)}

    def meant_by(self, word: str) -> str:
        return self._meant.get(_released(word), word)


def _released(word: str) -> str:
    return _HELD_KEY.sub(r"\1", word)


def _slips_of(word: str) -> Iterator[str]:
    yield word
    if len(word) >= _SHORTEST_WITH_LOST_LETTER:
        for index in range(1, len(word) - 1):
            yield word[:index] + word[index + 1 :]
            yield word[:index] + word[index + 1] + word[index] + word[index + 2 :]
