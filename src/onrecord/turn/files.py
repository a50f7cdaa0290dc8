"""A message's files as facts: what a model read in each, or why none saw it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from onrecord.facts import AttachmentNotShown, Knowledge
from onrecord.turn.desk import Desk
from onrecord.turn.moves import Attachment
from onrecord.turn.state import Note

MAX_FILES, MAX_BYTES = 5, 10_000_000
FILE_CHUNK = "file:"

FileFate = Literal["no_model", "gone", "size", "count", "type", "unread"]


@dataclass(frozen=True, slots=True)
class Files:
    """By id, `shown` has a passage of each file that a model saw, and `skipped` why another was not sent."""

    sent: Sequence[Attachment] = ()
    shown: Mapping[str, str] = field(default_factory=dict)
    skipped: Mapping[str, FileFate] = field(default_factory=dict)


def report(desk: Desk, files: Files) -> None:
    for file in files.sent:
        if file.id not in files.shown:
            fate = files.skipped.get(file.id, "unread")
            reason = desk.say(f"attachment.{fate}", count=MAX_FILES, megabytes=MAX_BYTES // 10**6)
            note = Note(AttachmentNotShown(attachment_id=file.id, filename=file.filename, reason=reason))
        elif text := files.shown[file.id]:
            note = Note(
                Knowledge(chunk_id=f"{FILE_CHUNK}{file.id}", source_id=file.id, text=text),
                {"file": file.filename or ""},
            )
        else:
            continue
        desk.progress.asides.append(note)
