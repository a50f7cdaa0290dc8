"""What a flow declares besides its steps: state keys, and questions about the user's latest message."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias

from onrecord.flow.computed import as_text
from onrecord.flow.guards import NONE_OF_THESE
from onrecord.flow.keys import Values, read

KeyType: TypeAlias = Literal["boolean", "number", "string", "object", "array"]
Answer: TypeAlias = bool | str | float | None


@dataclass(frozen=True)
class StateKey:
    type: KeyType | None = None
    _: KW_ONLY
    description: str | None = None
    default: Any = None


@dataclass(frozen=True)
class Question:
    """Answered by the interpreter or the host with yes or no, an option, or a score."""

    type: Literal["boolean", "choice", "score"]
    instructions: str
    _: KW_ONLY
    criteria: Mapping[str, str] | Sequence[str] | None = None
    at_least: float | None = None
    writes: str | None = None
    none: str | None = None
    options_from: str | None = None

    @property
    def certainty_needed(self) -> float:
        if self.at_least is not None:
            return self.at_least
        return 0.85 if self.type == "boolean" else 0.6

    def options(self, values: Values) -> dict[str, Any]:
        """A choice's options as they stand now, each with the value that choosing it writes."""
        if self.type != "choice":
            return {}
        options: dict[str, Any] = {option: option for option in self.criteria or ()}
        return options | {_option_name(item): item for item in self._listed(values) or ()}

    def accepts(self, answer: Answer, values: Values) -> bool:
        """False for an option that the question does not have."""
        if not isinstance(answer, str) or answer == NONE_OF_THESE:
            return True
        options_unknown = self.options_from is not None and self._listed(values) is None
        return options_unknown or answer in self.options(values)

    def _listed(self, values: Values) -> list[Any] | None:
        if self.options_from is None:
            return None
        listed = read(values, self.options_from)
        if listed is None:
            key, _, field = self.options_from.rpartition(".")
            holder = read(values, key)
            listed = holder.get(field) if isinstance(holder, dict) else None
        return listed if isinstance(listed, list) else None


def _option_name(option: Any) -> str:
    if isinstance(option, dict):
        option = next((option[field] for field in ("id", "value", "name") if field in option), option)
    return as_text(option)
