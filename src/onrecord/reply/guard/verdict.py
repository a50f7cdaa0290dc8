"""What the guard answers: every problem, with where it is and why."""

from typing import Literal

from pydantic import computed_field

from onrecord.facts.kinds import Frozen

Code = Literal[
    "unbacked_claim",
    "unknown_value",
    "false_denial",
    "unseen_file",
    "missing_card",
    "left_unsaid",
    "unreadable_language",
]


class Problem(Frozen):
    """`span` holds the offsets of the words at fault. What is left unsaid has no sentence, and an empty span."""

    code: Code
    sentence: str
    span: tuple[int, int]
    reason: str


class Verdict(Frozen):
    problems: tuple[Problem, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not self.problems
