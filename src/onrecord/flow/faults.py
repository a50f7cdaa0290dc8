"""How a wrong definition is reported: every fault at once, each with its place and a likely mend."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import TypeAlias

from onrecord.errors import DefinitionError

Place: TypeAlias = tuple[str | int, ...]

MAX_FAULTS = 100  # past this, looking for more takes long and helps nobody
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Fault:
    place: Place
    message: str

    def __str__(self) -> str:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.place)
        text = f"{path.removeprefix('.')}: {self.message}" if path else self.message
        return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)  # always one line


class InvalidFlow(DefinitionError):
    """A flow or a document cannot be used. `source` is the flow's name or the file."""

    def __init__(self, source: str, faults: Iterable[Fault]) -> None:
        self.source = source
        self.faults: Sequence[Fault] = tuple(dict.fromkeys(islice(faults, MAX_FAULTS)))
        super().__init__(source, self.faults)

    def __str__(self) -> str:
        if len(self.faults) == 1:
            return f"{self.source}: {self.faults[0]}"
        listed = " ".join(f"({number}) {fault}" for number, fault in enumerate(self.faults, 1))
        at_least = "at least " if len(self.faults) == MAX_FAULTS else ""
        return f"{self.source}: {at_least}{len(self.faults)} faults. {listed}"


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the right one."""
    names = sorted(known)
    if close := get_close_matches(name, names, n=1):
        return f"Did you mean {close[0]!r}?"
    if not names:
        return "None is declared."
    return f"Use one of: {', '.join(names[:_NAMES_SHOWN])}{', …' if len(names) > _NAMES_SHOWN else '.'}"
