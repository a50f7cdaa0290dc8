"""What running a scenario or a test found. Redacted values are masked before they get here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unmet:
    expected: str
    found: str
    why: str = ""


@dataclass(frozen=True)
class Failure:
    index: int  # of the step or event, from 0
    step: str
    unmet: Unmet

    def __str__(self) -> str:
        parts = {"expected": self.unmet.expected, "found": self.unmet.found, "why": self.unmet.why}
        lines = (f"  {label + ':':<9} {text}" for label, text in parts.items() if text)
        return "\n".join([f"step {self.index} ({self.step})", *lines])


@dataclass(frozen=True)
class Result:
    name: str
    failures: tuple[Failure, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.failures

    def __str__(self) -> str:
        details = (f"     {line}" for failure in self.failures for line in str(failure).splitlines())
        return "\n".join([f"{'ok  ' if self.passed else 'FAIL'} {self.name}", *details])
