"""Counts a step's stalls, interruptions and tool failures, and raises its reprompt and escalate flags."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from onrecord.flow.keys import escalate_key, reprompt_key
from onrecord.flow.layer import Layer, lower_flags
from onrecord.flow.marking import Trouble
from onrecord.flow.steps import Step

Setback: TypeAlias = Literal["stalls", "interruptions", "failures"]


def count(layer: Layer, steps: Iterable[Step], setback: Setback, values: dict[str, Any]) -> bool:
    """Counts one setback for each step that has a policy, and tells whether a flag rose."""
    rose = False
    for step in steps:
        if (policy := step.repair) is None:
            continue
        give_up_at = {
            "stalls": policy.escalate_after,
            "interruptions": policy.escalate_after_interruptions,
            "failures": policy.escalate_after_tool_failures,
        }[setback]
        flags = {} if give_up_at is None else {escalate_key(step.id): give_up_at}
        if setback == "stalls":
            flags[reprompt_key(step.id)] = policy.reprompt_after
        trouble = layer.marking.trouble.get(step.id, Trouble())
        total = getattr(trouble, setback) + 1
        # Counting stops at the last limit, so a flow has finitely many states.
        if flags and total <= max(1, *flags.values()):
            layer.marking.trouble[step.id] = trouble._replace(**{setback: total})
        for flag, limit in flags.items():
            if total >= limit and values.get(flag) is not True:
                values[flag] = rose = True
    return rose


def clear(layer: Layer, steps: Iterable[str], values: dict[str, Any]) -> bool:
    """Forgets the trouble of steps that are no longer active, and tells whether a flag fell."""
    flags = []
    for step in steps:
        del layer.marking.trouble[step]
        # The edges out of a done step still need to know how it ended.
        flags += (
            [reprompt_key(step)] if step in layer.marking.done else [reprompt_key(step), escalate_key(step)]
        )
    return lower_flags(values, flags)
