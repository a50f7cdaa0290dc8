"""What the store hands out and takes in. Importing this does not load SQLAlchemy."""

from dataclasses import dataclass
from typing import NamedTuple

from onrecord.facts import Turn
from onrecord.turn.state import State


class Conflict(Exception):
    """A compare-and-set lost. Nothing was written: read again and decide again."""


class Exchange(NamedTuple):
    """A stored turn with the words that it answered, which are empty for a click or acts."""

    words: str
    turn: Turn


@dataclass(slots=True)
class StoredTurn:
    fingerprint: str
    turn: Turn


@dataclass(slots=True)
class Snapshot:
    """A conversation as it was read; revision 0 is one that has no row yet. `resent` is the turn asked for."""

    id: str
    opened_by: str | None
    revision: int
    state: State
    resent: StoredTurn | None = None
