"""What the driving layer wants said and asked, and the report of where a stack stands."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from onrecord.flow.computed import as_text
from onrecord.flow.guards import Truth
from onrecord.flow.keys import Values, read, reprompt_key, verbatim_key
from onrecord.flow.position import Position
from onrecord.flow.steps import Step, Timing

_T = TypeVar("_T")
_PLACEHOLDER = re.compile(r"\{(?P<key>[^{}?]+)(?:\?(?P<yes>[^{}:]*)(?::(?P<no>[^{}]*))?)?\}")


@dataclass(frozen=True)
class Prompt:
    """What one step wants from the conversation now."""

    step: str
    terminal: bool
    posture: str | None
    ground: str | None  # filled in from the state
    ask: str | None
    collect: tuple[str, ...]
    missing: tuple[str, ...]
    verbatim: str | None  # only until it has been said
    commit: str | None
    reprompt: bool


@dataclass(frozen=True)
class Explanation:
    active: tuple[str, ...]
    allowed_tools: tuple[str, ...]
    blocked_tools: Mapping[str, str]
    missing_requirements: tuple[str, ...]
    active_progress: Mapping[str, Truth]


@dataclass(frozen=True)
class Snapshot(Explanation):
    done: tuple[str, ...]
    complete: bool
    overlay_path: tuple[str, ...]
    terminated: bool


def prompts(position: Position) -> tuple[Prompt, ...]:
    """One for each active step and each terminal step that has just been reached, in declared order."""
    if position.ended:
        return ()
    layer = position.layers[-1]
    speaking = layer.marking.just_ended.union(step.id for step in position.active())
    return tuple(_prompt(position, step) for step in layer.plan.steps_in_order(speaking))


def _prompt(position: Position, step: Step) -> Prompt:
    values, stage = position.values, position.layers[-1].plan.stages.get(step.id)
    collect = tuple(stage.collect) if stage else ()
    return Prompt(
        step=step.id,
        terminal=step.terminal,
        posture=position.postures.get(step.id, step.posture) or None,
        ground=fill(position.grounds.get(step.id, step.ground or ""), values) or None,
        ask=step.ask,
        collect=collect,
        missing=tuple(slot for slot in collect if read(values, slot) is None),
        verbatim=None if values.get(verbatim_key(step.id)) is True else step.verbatim,
        commit=stage.commits.tool if stage and stage.commits else None,
        reprompt=values.get(reprompt_key(step.id)) is True,
    )


def fill(template: str, values: Values) -> str:
    def substitute(match: re.Match[str]) -> str:
        value = read(values, match["key"].strip())
        if match["yes"] is None:
            return as_text(value)
        return (match["no"] or "") if value in (None, False, "") else match["yes"]

    return "\n".join(line for line in _PLACEHOLDER.sub(substitute, template).splitlines() if line.strip())


def merged_timing(steps: Iterable[Step]) -> Timing:
    """Where steps disagree: speak up soonest, wait longest for the user to finish, and protect the speech."""
    timings = [step.timing for step in steps if step.timing]
    return Timing(
        reprompt_after_ms=min(_given(timing.reprompt_after_ms for timing in timings), default=None),
        filler_after_ms=min(_given(timing.filler_after_ms for timing in timings), default=None),
        end_of_speech_ms=max(_given(timing.end_of_speech_ms for timing in timings), default=None),
        interruptible=min(_given(timing.interruptible for timing in timings), default=None),
        reprompt=next(iter(_given(timing.reprompt for timing in timings)), None),
        context_delivery=next(iter(_given(timing.context_delivery for timing in timings)), None),
    )


def _given(settings: Iterable[_T | None]) -> list[_T]:
    return [setting for setting in settings if setting is not None]
