"""Compares a stack with an expectation and, where they differ, works out why."""

import json
from collections.abc import Iterator
from typing import Any

from onrecord.flow import Stack
from onrecord.flow.documents import Expectation
from onrecord.flow.faults import suggest
from onrecord.flow.guards import AllOf, Guard
from onrecord.flow.keys import same_json
from onrecord.verify.results import Unmet

_FLAGS = ("repair:", "correction:", "verbatim:", "confirmed:")


def unmet_expectations(stack: Stack, expected: Expectation) -> Iterator[Unmet]:
    for status, steps, actual in (
        ("done", expected.done, stack.done),
        ("active", expected.active, stack.active),
    ):
        for step in steps:
            if step not in actual:
                yield Unmet(f"{step} is {status}", _position(stack), _why_not(stack, step))
    for tool in expected.allowed:
        if refusal := stack.refusal(tool):
            yield Unmet(f"{tool} is admitted", f"it is refused ({refusal.code})", refusal.reason)
    for tool in expected.blocked:
        if stack.admits(tool):
            yield Unmet(f"{tool} is refused", "it is admitted", _position(stack))
    for key, value in expected.state.items():
        if not _matches(key, value, stack.get(key)):
            yield Unmet(
                f"{key} is {_shown(stack, key, value)}", f"it is {_shown(stack, key, stack.get(key))}"
            )
    if expected.complete not in (None, stack.complete):
        why = f"still required: {', '.join(stack.unmet_requirements)}" if stack.unmet_requirements else ""
        yield Unmet(f"the flow is {'' if expected.complete else 'not '}complete", _position(stack), why)
    if expected.terminated not in (None, stack.terminated):
        yield Unmet(f"the conversation has {'' if expected.terminated else 'not '}ended", _position(stack))
    if expected.overlay_path not in (None, list(stack.overlay_path)):
        yield Unmet(
            f"the open digressions are {expected.overlay_path}", f"they are {list(stack.overlay_path)}"
        )


def _matches(key: str, expected: Any, found: Any) -> bool:
    if key.startswith(_FLAGS) and (expected is None or expected is False):
        return found is None or found is False  # a flag that never rose is down
    return same_json(expected, found)


def _shown(stack: Stack, key: str, value: Any) -> str:
    return "absent" if value is None else json.dumps(stack.flow.masked({key: value})[key], ensure_ascii=False)


def _position(stack: Stack) -> str:
    if stack.terminated:
        return "the conversation has ended"
    where = f"in digression {stack.digression.name}, " if stack.digression else ""
    return f"{where}active: {', '.join(stack.active) or 'none'}; done: {', '.join(stack.done) or 'none'}"


def _why_not(stack: Stack, step_id: str) -> str:
    flow = stack.flow
    plan = flow.plans[stack.digression.name] if stack.digression else flow.main
    if step_id not in flow.all_steps:
        return f"There is no such step. {suggest(step_id, flow.all_steps)}"
    if step_id in stack.done:
        return f"{step_id} is done already"
    if stack.terminated or step_id not in plan.steps:
        return f"the layer of {step_id} is not driving"
    settled = stack.copy()
    settled.settle()
    if (step_id in settled.active) != (step_id in stack.active) or step_id in settled.done:
        return 'a write latches nothing by itself; add a "turn" after it'
    step = plan.steps[step_id]
    if step_id in stack.active:
        return f"it waits until {' and '.join(_false_parts(stack, step.done))}"
    ways_in = [
        _false_parts(stack, e.when) if e.step in stack.done else [f"{e.step} is done"] for e in step.edges
    ]
    waits = [" and ".join(way) for way in ways_in if way]
    if step.join == "any":
        waits = [" or ".join(waits)] if waits and all(ways_in) else []
    waits += (f"{first} is done" for first in plan.before.get(step_id, ()) if first not in stack.done)
    return f"it waits until {' and '.join([*waits, *_false_parts(stack, step.gate)])}"


def _false_parts(stack: Stack, guard: Guard | None) -> list[str]:
    if isinstance(guard, AllOf):
        return [text for part in guard.parts for text in _false_parts(stack, part)]
    return [] if guard is None or guard.holds(stack.values, stack.marking) else [guard.describe()]
