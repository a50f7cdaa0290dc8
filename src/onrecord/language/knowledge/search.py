"""Finding the passages that answer a question, with the local encoder. No passage is better than a poor one."""

import threading
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from onrecord.language.knowledge.documents import Section, read_folder
from onrecord.language.local import encoder_folder
from onrecord.text.names import end_sentence
from onrecord.turn.knowledge import MAX_PASSAGES, Chunk

if TYPE_CHECKING:
    from onrecord.language.encoder import Encoder, Vectors

# Cosines of this encoder: below the first, a passage is about something else; within the second, it is as good.
GOOD_ENOUGH, AS_GOOD = 0.42, 0.03


class FolderSearch:
    """The files are read at once, so that a bad one fails early. They are encoded for the first question."""

    def __init__(self, folder: Path, encoder: str | Path | None) -> None:
        self._sections, self._encoder_folder = read_folder(folder), encoder_folder(encoder)
        self._views = [(place, view) for place, each in enumerate(self._sections) for view in _views(each)]
        self._index: tuple[Encoder, Vectors] | None = None
        self._indexing = threading.Lock()

    def find(self, question: str) -> list[Chunk]:
        encoder, vectors = self._indexed()
        scores = vectors @ encoder.encode([question])[0]
        floor = max(GOOD_ENOUGH, float(scores.max()) - AS_GOOD)
        best = dict.fromkeys(self._views[row][0] for row in (-scores).argsort()[:50] if scores[row] >= floor)
        return [self._chunk(place) for place in sorted(list(best)[:MAX_PASSAGES])]

    def _indexed(self) -> "tuple[Encoder, Vectors]":
        from onrecord.language.encoder import open_encoder

        with self._indexing:
            if self._index is None:
                encoder = open_encoder(self._encoder_folder)
                self._index = encoder, encoder.encode([view for _, view in self._views])
            return self._index

    def _chunk(self, place: int) -> Chunk:
        section = self._sections[place]
        text = " ".join(section.sentences)
        return Chunk(
            text, section.file, f"{section.file}#{blake2b(text.encode(), digest_size=4).hexdigest()}"
        )


def _views(section: Section) -> list[str]:
    """The encoder reads only a text's start, so a passage is also known by each sentence and by its heading."""
    under = f"{end_sentence(section.heading)} " if section.heading else ""
    asked = [section.heading] if section.heading.endswith("?") else []
    return list(
        dict.fromkeys(
            [under + " ".join(section.sentences), *(under + each for each in section.sentences), *asked]
        )
    )
