"""A claim that passed the checks: its move, and the words of the message that stand behind it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from onrecord.language.model.tracing import Traced
from onrecord.turn.moves import Move


@dataclass(frozen=True, slots=True)
class Finding:
    """`given` has the move's values and targets by parameter. `operations` are those that it answers for."""

    move: Move
    span: range
    given: Mapping[str, Traced] = field(default_factory=dict)
    operations: tuple[str, ...] = ()

    @property
    def used(self) -> list[range]:
        return [span for each in self.given.values() for span in each.spans]
