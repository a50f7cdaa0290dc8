"""One layer's progress, as data. The rules that move it are in `layer`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Trouble(NamedTuple):
    """What a step's repair policy has counted."""

    stalls: int = 0
    interruptions: int = 0
    failures: int = 0


@dataclass(slots=True)
class Marking:
    done: set[str] = field(default_factory=set)
    successes: dict[str, int] = field(default_factory=dict)
    trouble: dict[str, Trouble] = field(default_factory=dict)
    # The answers that opened a way into a step, by (step, source). A gate's source is "".
    held: dict[tuple[str, str], Mapping[str, Any]] = field(default_factory=dict)
    entered: set[str] = field(default_factory=set)
    just_ended: set[str] = field(default_factory=set)  # terminal steps whose words are still to be heard
    raised_resets: set[str] = field(default_factory=set)

    def copy(self) -> "Marking":
        return Marking(
            self.done.copy(),
            self.successes.copy(),
            self.trouble.copy(),
            self.held.copy(),
            self.entered.copy(),
            self.just_ended.copy(),
            self.raised_resets.copy(),
        )

    def dump(self) -> dict[str, Any]:
        saved = {
            "done": sorted(self.done),
            "successes": self.successes.copy(),
            "trouble": {step: list(counts) for step, counts in self.trouble.items()},
            "held": [[*way, dict(self.held[way])] for way in sorted(self.held)],
            "entered": sorted(self.entered),
            "just_ended": sorted(self.just_ended),
            "raised_resets": sorted(self.raised_resets),
        }
        return {name: part for name, part in saved.items() if part}

    @classmethod
    def load(cls, saved: Mapping[str, Any], steps: Collection[str]) -> "Marking":
        """Drops whatever is about a step that no longer exists. Successes always stay."""
        return cls(
            {step for step in saved.get("done", ()) if step in steps},
            dict(saved.get("successes", ())),
            {step: Trouble(*counts) for step, counts in saved.get("trouble", {}).items() if step in steps},
            {(step, source): answers for step, source, answers in saved.get("held", ()) if step in steps},
            {step for step in saved.get("entered", ()) if step in steps},
            {step for step in saved.get("just_ended", ()) if step in steps},
            set(saved.get("raised_resets", ())),
        )
