"""Which of a message's files a model gets: those that can be read and that fit, in order."""

import asyncio
import mimetypes
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from onrecord.turn.files import MAX_BYTES, MAX_FILES, FileFate
from onrecord.turn.moves import Attachment


async def within_budget(attachments: Sequence[Attachment]) -> tuple[list[Attachment], dict[str, FileFate]]:
    """The files that fit, with their bytes and type, and by id why each of the others does not."""
    taken: list[Attachment] = []
    skipped: dict[str, FileFate] = {}
    room = MAX_BYTES
    for file in attachments:
        data = await _bytes_of(file, room + 1) if len(taken) < MAX_FILES else b""
        media_type = file.media_type or mimetypes.guess_type(file.filename or "")[0]
        if len(taken) == MAX_FILES:
            skipped[file.id] = "count"
        elif not data:
            skipped[file.id] = "gone"
        elif len(data) > room:
            skipped[file.id] = "size"
        elif media_type is None:
            skipped[file.id] = "type"
        else:
            room -= len(data)
            taken.append(replace(file, data=data, media_type=media_type))
    return taken, skipped


async def _bytes_of(file: Attachment, at_most: int) -> bytes | None:
    if file.data is None or isinstance(file.data, bytes):
        return file.data

    def read(path: Path) -> bytes:
        with path.open("rb") as opened:
            return opened.read(at_most)

    try:
        return await asyncio.to_thread(read, Path(file.data))
    except (OSError, ValueError):
        return None
